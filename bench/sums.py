"""Times misère quotients and counts, from the start of the process, and checks each answer.

Usage: python3 bench/sums.py
It prints the tables on misère play and on counting in docs/performance.md.
"""

import json
import sys

from harness import grundy, in_turn
from tables import hardware, row

WYTHOFF_IN_THREE = (
    "(a, b, c) -> (a - k, b, c), (a, b - k, c), (a, b, c - k), (a - k, b - k, c), (a - k, b, c - k), "
    "(a, b - k, c - k), (a - k, b - k, c - k) for k in 1..max(a, b, c)"
)
SORTED = "for a in 0..{0} for b in a..{0} for c in b..{0}"

# The orders are Plambeck and Siegel's.
QUOTIENTS = [("0.77", 120, 40), ("0.07", 33, 638), ("0.26", 42, 200), ("4.7", 26, 230)]

# Each with the losing count, from the problem's statement or a formula.
COUNTS = [
    ("Nim, n + 2n + 3n to 2^60", ["nim", "[n, 2 * n, 3 * n] for n in 1..2**60"], 4052739537881),
    (
        "Nim, 10^9 heaps below 2^60",
        ["nim", "n for n in 0..2**60-1", "--times", "1e9", "--mod", "1e9+7"],
        pow(2, 60 * (10**9 - 1), 10**9 + 7),
    ),
    ("Wythoff, pairs to 10^18", ["wythoff", "(a, b) for a in 0..1e18 for b in 0..1e18"], 763932022500210305),
    ("squares, sorted triples to 29", ["squares", "[a, b, c] " + SORTED.format(29)], 1160),
    ("Wythoff in three heaps, to 500", [WYTHOFF_IN_THREE, "(a, b, c) " + SORTED.format(500)], None),
    (
        "misère Kayles, sorted triples to 10^18",
        ["kayles", "[a, b, c] " + SORTED.format("1e18"), "--misere"],
        None,
    ),
]


def timed(words: list[str], field: str, expected: int | None) -> tuple[str, str, str]:
    """The status, the time and the memory of a command whose `field` must be as expected."""
    (run,) = in_turn([[grundy(), *words, "--json"]])
    answer = json.loads(run.output)
    if expected is not None and answer[field] != str(expected):
        sys.exit(f"{words}: expected {expected}, and got {answer[field]}")
    return answer["status"], f"{run.seconds:.3f} s", f"{run.megabytes:.0f} MB"


def main() -> None:
    print(f"Hardware: {hardware()}\n")
    row("game", "to heap", "order", "time", "peak memory")
    row("---", "---:", "---:", "---:", "---:")
    for code, last, order in QUOTIENTS:
        row(
            f"`{code}`",
            str(last),
            str(order),
            *timed(["quotient", code, "--to", str(last)], "order", order)[1:],
        )
    print()
    row("count", "status", "time", "peak memory")
    row("---", "---", "---:", "---:")
    for name, words, losing in COUNTS:
        row(name, *timed(["count", *words], "losing", losing))


if __name__ == "__main__":
    main()
