// The two founding problems as a contestant solves them, once the formulas are known.
// Usage: judge halving|osho < INPUT
#include <iostream>
#include <string>

static long long halving(long long n) {
    while (n % 2) n /= 2;
    return n / 2;
}

static long long osho(long long b, long long n) {
    if (b % 2) return n % 2;
    long long r = n % (b + 1);
    return r == b ? 2 : r % 2;
}

int main(int, char** argv) {
    bool is_osho = std::string(argv[1]) == "osho";
    int cases;
    std::cin >> cases;
    for (int number = 1; number <= cases; number++) {
        long long count, b, n, sum = 0;
        for (std::cin >> count; count--;) {
            if (is_osho) std::cin >> b;
            std::cin >> n;
            sum ^= is_osho ? osho(b, n) : halving(n);
        }
        if (is_osho) std::cout << (sum ? "1\n" : "2\n");
        else std::cout << "Case " << number << (sum ? ": Alice\n" : ": Bob\n");
    }
}
