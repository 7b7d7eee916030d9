// Straight trominoes on a board of up to 64 cells, by the published method for Cram: bit boards, regions, the
// eight symmetries, and tests of whether a region has one given value, with the smallest options first.
#include <algorithm>
#include <cstdint>
#include <unordered_map>
#include <vector>

class Trominoes {
    using Cells = uint64_t;  // 8 rows of 8
    struct Known { int value = -1; uint32_t ruled_out = 0; };
    struct Option { int size, rest; std::vector<Cells> parts; };
    static constexpr Cells FIRST_COLUMN = 0x0101010101010101;
    std::unordered_map<Cells, Known> table;

    static Cells across(Cells c) { return c & c >> 1 & c >> 2 & FIRST_COLUMN * 0x3f; }
    static Cells down(Cells c) { return c & c >> 8 & c >> 16; }

    static Cells crop(Cells c) {
        Cells columns = c | c >> 32;
        columns |= columns >> 16, columns |= columns >> 8;
        return c >> ((__builtin_ctzll(c) & 56) + __builtin_ctzll(columns));
    }

    static Cells transpose(Cells c) {
        Cells t = (c ^ c >> 7) & 0x00aa00aa00aa00aa;
        c ^= t ^ t << 7, t = (c ^ c >> 14) & 0x0000cccc0000cccc;
        c ^= t ^ t << 14, t = (c ^ c >> 28) & 0x00000000f0f0f0f0;
        return c ^ t ^ t << 28;
    }

    static Cells canonical(Cells c) {
        Cells least = ~0ull;
        for (int turn = 0; turn < 4; turn++) {
            least = std::min(least, crop(c)), c = __builtin_bswap64(c);
            least = std::min(least, crop(c)), c = transpose(c);
        }
        return least;
    }

    // The regions of unknown value, the largest last, and the xor of the others.
    Option split(Cells c) {
        Option option{0, 0, {}};
        const Cells h = across(c), v = down(c), right = h | h << 1, below = v | v << 8;
        for (Cells left = right | h << 2 | below | v << 16; left;) {
            Cells part = left & -left;
            for (Cells last = 0; part != last;) {
                last = part;
                part |= (part & right) << 1 | (part >> 1 & right) | (part & below) << 8 | (part >> 8 & below);
            }
            left ^= part, part = canonical(part);
            const auto known = table.find(part);
            if (known != table.end() && known->second.value >= 0) {
                option.rest ^= known->second.value;
                continue;
            }
            const int size = __builtin_popcountll(across(part)) + __builtin_popcountll(down(part));
            option.parts.insert(size > option.size ? option.parts.end() : option.parts.begin(), part);
            option.size = std::max(option.size, size);
        }
        return option;
    }

    bool has_value(Cells c, int k) {
        Known& known = table[c];
        if (known.value >= 0 || known.ruled_out >> k & 1) return known.value == k;
        std::vector<Option> options;
        for (const auto& [anchors, shape] : {std::pair{across(c), Cells{7}}, {down(c), Cells{0x10101}}}) {
            for (Cells a = anchors; a; a &= a - 1) {
                Option option = split(c ^ shape << __builtin_ctzll(a));
                if (!option.parts.empty()) options.push_back(std::move(option));
                else if (known.ruled_out |= 1u << option.rest; option.rest == k) return false;
            }
        }
        std::sort(options.begin(), options.end(), [](auto& a, auto& b) { return a.size < b.size; });
        for (Option& option : options) {
            for (size_t i = 0; i + 1 < option.parts.size(); i++) option.rest ^= value(option.parts[i]);
            if (has_value(option.parts.back(), k ^ option.rest)) return known.ruled_out |= 1u << k, false;
        }
        for (int lower = 0; lower < k; lower++)
            if (has_value(c, lower)) return false;
        return known.value = k, true;
    }

    int value(Cells c) {
        int k = 0;
        while (!has_value(c, k)) k++;
        return k;
    }

public:
    int solve(int rows, int columns) { return value((FIRST_COLUMN >> (64 - 8 * rows)) * ((1u << columns) - 1)); }
};
