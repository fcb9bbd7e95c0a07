// What a careful contestant writes: one mex loop for each game, with a time-stamped `seen`.
// Usage: tables GAME N. Prints the checksum of `grundy table --summary`.
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <string>
#include <vector>
using namespace std;

vector<int> g, seen(1 << 22, -1);

template <class Moves> void fill(int count, Moves moves) {
    g.assign(count, 0);
    for (int n = 0; n < count; n++) {
        moves(n);
        while (seen[g[n]] == n) g[n]++;
    }
}

void subtract(int count, const vector<int>& amounts) {
    fill(count, [&](int n) {
        for (int amount : amounts) {
            if (amount > n) break;
            seen[g[n - amount]] = n;
        }
    });
}

int main(int argc, char** argv) {
    if (argc != 3) return 2;
    string game = argv[1];
    int last = atoi(argv[2]), side = last + 1;
    vector<int> amounts;
    if (game == "squares") {
        for (int k = 1; k * k <= last; k++) amounts.push_back(k * k);
        subtract(side, amounts);
    } else if (game == "primes") {
        vector<char> composite(side);
        for (long p = 2; p <= last; p++) {
            if (composite[p]) continue;
            amounts.push_back(p);
            for (long q = p * p; q <= last; q += p) composite[q] = 1;
        }
        subtract(side, amounts);
    } else if (game == "window") {
        fill(side, [](int n) {
            for (int k = n / 7 + 1; k <= n / 2; k++) seen[g[n - k]] = n;
        });
    } else if (game == "wythoff") {
        fill(side * side, [&](int n) {
            int a = n / side, b = n % side;
            for (int k = 1; k <= a; k++) seen[g[n - k * side]] = n;
            for (int k = 1; k <= b; k++) seen[g[n - k]] = n;
            for (int k = 1; k <= a && k <= b; k++) seen[g[n - k * side - k]] = n;
        });
    } else if (game == "uneven") {
        fill(side, [](int n) {
            for (int b = 1; b <= n / 2; b++) seen[g[n - 2 * b] ^ g[n - b]] = n;
        });
    } else if (game == "guarded") {
        fill(side, [](int n) {
            for (int k = 1; k <= n; k++)
                if ((n ^ k) % 5 == 1) seen[g[n - k]] = n;
        });
    } else if (game == "short") {
        fill(side, [](int n) {
            if (n) seen[g[n - 1]] = seen[g[n / 2]] = seen[g[n * 2 / 3]] = n;
        });
    } else if (game == "cutting") {
        fill(side * side, [&](int n) {
            int w = n / side, h = n % side;
            for (int a = 1; a <= w / 2; a++) seen[g[a * side + h] ^ g[(w - a) * side + h]] = n;
            for (int a = 2; a <= h / 2; a++) seen[g[w * side + a] ^ g[w * side + h - a]] = n;
        });
    } else if (game == "euclid") {
        fill(side * side, [&](int n) {
            int a = n / side, b = n % side;
            if (!a || !b) return;
            for (int left = a - b; left >= 0; left -= b) seen[g[left * side + b]] = n;
            for (int left = b - a; left >= 0; left -= a) seen[g[a * side + left]] = n;
        });
    } else if (game == "coprime") {
        fill(side, [](int n) {
            for (int k = 1; k <= n; k++)
                if (gcd(n, k) == 1) seen[g[n - k]] = n;
        });
    } else if (game == "shares") {
        fill(side, [](int n) {
            for (int m = 2; m <= n; m++) {
                int size = n / m, larger = n % m;
                seen[((m - larger) % 2 ? g[size] : 0) ^ (larger % 2 ? g[size + 1] : 0)] = n;
            }
        });
    } else if (game == "cuboid") {
        fill(side * side * side, [&](int n) {
            int x = n / side / side, y = n / side % side, z = n % side;
            for (int i = 0; i < x; i++)
                for (int j = 0; j < y; j++)
                    for (int k = 0; k < z; k++) {
                        int sum = 0;
                        for (int a : {i, x - 1 - i})
                            for (int b : {j, y - 1 - j})
                                for (int c : {k, z - 1 - k}) sum ^= g[(a * side + b) * side + c];
                        seen[sum] = n;
                    }
        });
    } else if (game == "colours") {
        vector<int> colours = {3, 1, 4, 1, 5, 9, 2};
        fill(side, [&](int n) {
            for (int k = 1, own = colours[n % 7]; k <= n / 2; k++)
                if (colours[k % 7] != own) seen[g[n - k]] = n;
        });
    } else if (game == "digits") {
        fill(side, [](int n) {
            for (int rest = n; rest; rest /= 10)
                if (rest % 10) seen[g[n - rest % 10]] = n;
        });
    } else if (game == "factors") {
        fill(side, [](int n) {
            if (n) seen[g[n - 1]] = n;
            for (int d = 2; d * d <= n; d++)
                if (n % d == 0) seen[g[d] ^ g[n - n / d]] = n;
        });
    } else if (game == "thirds") {
        fill(side, [](int n) {
            for (int a = 1; a <= n / 3; a++)
                for (int b = a; b <= (n - a) / 2; b++) seen[g[a] ^ g[b + 1] ^ g[n - a - 2 * b]] = n;
        });
    } else if (game == "tolls") {
        fill(side * side, [&](int n) {
            int a = n / side, b = n % side;
            for (int k = 1; k <= a && k <= 3 * b; k++) seen[g[n - k * side - k / 3]] = n;
            for (int k = 1; k * k <= b; k++) seen[g[n - k * k]] = n;
        });
    } else {
        return 2;
    }
    unsigned short a = 0, b = 0;
    for (int value : g) a += value, b += a;
    printf("%04X%04X\n", b, a);
}
