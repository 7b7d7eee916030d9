// Direct solvers for more games whose moves are linear, or take listed amounts. Included by direct.cpp.

// Take at least 2 from one heap and add 1 to the other. The total falls, so positions go by their total.
Summary yama(int top) {
    const size_t w = 2 * top + 1;
    std::vector<uint16_t> g(w * w);
    Summary s;
    Mex mex;
    for (int total = 0; total <= 2 * top; total++)
        for (int x = 0; x <= total; x++) {
            const int y = total - x;
            for (int k = 2; k <= x; k++) mex.add(g[(x - k) * w + y + 1]);
            for (int k = 2; k <= y; k++) mex.add(g[(x + 1) * w + y - k]);
            g[x * w + y] = mex.take();
            if (x <= top && y <= top) s.value(g[x * w + y]);
        }
    return s;
}

Summary take_half(int top) {
    std::vector<uint16_t> g(top + 1);
    Summary s;
    Mex mex;
    for (int n = 0; n <= top; n++) {
        for (int k = 1; k <= n / 2; k++) mex.add(g[n - k]);
        s.value(g[n] = mex.take());
    }
    return s;
}

// Three heaps and one pass. The summary covers the positions where the pass is still there.
Summary three_heaps(int top) {
    const size_t w = top + 1;
    std::vector<uint8_t> without(w * w * w), with(w * w * w);
    Summary s;
    for (const bool pass : {false, true}) {
        auto& win = pass ? with : without;
        for (size_t a = 0, at = 0; a < w; a++)
            for (size_t b = 0; b < w; b++)
                for (size_t c = 0; c < w; c++, at++) {
                    bool found = pass && at > 0 && !without[at];
                    for (size_t k = 1; k <= c && !found; k++) found = !win[at - k];
                    for (size_t k = 1; k <= b && !found; k++) found = !win[at - k * w];
                    for (size_t k = 1; k <= a && !found; k++) found = !win[at - k * w * w];
                    win[at] = found;
                    if (pass) s.outcome(found);
                }
    }
    return s;
}

Summary prime_values(int top) {
    std::vector<int> primes;
    std::vector<bool> composite(top + 1);
    std::vector<uint16_t> g(top + 1);
    Summary s;
    Mex mex;
    for (int n = 0; n <= top; n++) {
        if (n >= 2 && !composite[n]) {
            primes.push_back(n);
            for (long multiple = 1L * n * n; multiple <= top; multiple += n) composite[multiple] = true;
        }
        for (const int p : primes) mex.add(g[n - p]);
        s.value(g[n] = mex.take());
    }
    return s;
}
