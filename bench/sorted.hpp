// Direct solvers for games on sorted numbers, by recursion with a hash table of packed positions, as igsolve
// solves Chomp. Included by direct.cpp.
#include <array>
#include <bitset>

template <size_t N>
struct Sorted {
    using Numbers = std::array<int, N>;
    std::unordered_map<uint64_t, int> table;

    // `options(numbers, visit)` calls `visit` with each option, greatest number first.
    template <class Options>
    int value(const Numbers& numbers, Options options) {
        uint64_t key = 0;
        for (int number : numbers) key = key << 64 / N | number;
        if (auto known = table.find(key); known != table.end()) return known->second;
        std::bitset<1024> seen;
        options(numbers, [&](const Numbers& option) { seen[value(option, options)] = true; });
        int mex = 0;
        while (seen[mex]) mex++;
        return table[key] = mex;
    }
};

// Twelve rows of up to 31 squares.
int shorten_rows(int length) {
    Sorted<12>::Numbers start;
    start.fill(length);
    return Sorted<12>().value(start, [](const auto& rows, auto visit) {
        for (int r = 0; r < 12; r++)
            for (auto next = rows; --next[r] >= (r < 11 ? rows[r + 1] : 0);) visit(next);
        for (int c = 0; c < rows[0]; c++) {
            auto next = rows;
            for (int& row : next) row = std::min(row, c);
            visit(next);
        }
    });
}

// Five heaps of up to 100 tokens.
int two_heaps_at_once(int size) {
    Sorted<5>::Numbers start;
    start.fill(size);
    return Sorted<5>().value(start, [](const auto& heaps, auto visit) {
        for (int i = 0; i < 5; i++)
            for (int j = 0; j < i; j++)
                for (int a = 0; a < heaps[i]; a++)
                    for (int b = 0; b < heaps[j]; b++) {
                        auto next = heaps;
                        next[i] = a, next[j] = b;
                        std::sort(next.begin(), next.end(), std::greater<>());
                        visit(next);
                    }
    });
}
