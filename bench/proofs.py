"""Times answers that need a proof, from the start of the process, and checks each answer and its status.

Usage: python3 bench/proofs.py
It prints the table on proofs in docs/performance.md, and fails if a run passes its limit of time or memory.
"""

import json
import sys
from dataclasses import dataclass

from harness import grundy, in_turn
from tables import hardware, row

MEGABYTES = 1024


@dataclass(frozen=True)
class Case:
    name: str
    game: str
    position: str
    value: int | None
    """By the game's published formula. `None` is a win of unknown value."""
    status: str = "proved"
    seconds: float = 1
    """A law of the winner comes after the search for the values, and a sentence that blows up holds up a conjecture."""


ZERO_MOVE = "require p <= 1; (n, p) -> (m, p) for m in 0..n-1; (n, p) -> (n, 0) if p == 1 and n > 0"
COWS = "take 1; n -> [n/2] * 3 if n > 0 and n % 2 == 0"
THREE_WAYS = "take 1..n; n -> [a, b, n - a - b] for a in 1..n for b in 1..n-a-1"


def wide(slope: int) -> str:
    """Fraenkel's (s, t)-Wythoff with s = t."""
    straight = "(a, b) -> (a - k, b), (a, b - k) for k in 1..max(a, b)"
    guard = f"k < {slope} * (l + 1) and l < {slope} * (k + 1)"
    return f"{straight}; (a, b) -> (a - k, b - l) for k in 1..a for l in 1..b if {guard}"


CASES = [
    Case("Lasker's Nim", "lasker", "10^18", 10**18 - 1),
    Case("Nim with splits in three", THREE_WAYS, "10^18", 10**18 - 1),
    Case("Mock Turtles", "mock-turtles", "10^8", 2 * 10**8 + 1 - (10**8).bit_count() % 2),
    Case("Nim with one pass", ZERO_MOVE, "10^9,1", 10**9 - 1),
    Case("take 1, or make 3 halves", COWS, "10^18", 2),
    Case("`take 1234..987654321`", "take 1234..987654321", "10^12-1", (10**12 - 1) % 987655555 // 1234),
    Case("`take 1.. except {3, 6}`", "take 1.. except {3, 6}", "10^18+7", (10**18 + 7) // 9 * 3 + 2),
    Case("`take 1, primes`", "take 1, primes", "10^18+3", 3),
    Case("`take 1, 2, 1000000008`", "take 1, 2, 1000000008", "2000000017", 3),
    Case("Wythoff's game", "wythoff", "1618033988749894848,2618033988749894848", 0, seconds=2),
    Case("Fibonacci Nim", "fibonacci-nim", "420196140995403969,267914295", 0, seconds=4),
    Case("(2,2)-Wythoff", wide(2), "640389,2280780", 0, seconds=4),
    Case("`octal 0.3F`", "octal 0.3F", "6*10^17", 3 * 10**17, seconds=2),
    Case("(5,5)-Wythoff, whose automata blow up", wide(5), "10^17,10^17", None, "conjectured", 10),
]


def main() -> None:
    print(f"Hardware: {hardware()}\n")
    row("game", "position", "status", "time", "peak memory")
    row("---", "---", "---", "---:", "---:")
    slow = []
    for case in CASES:
        (run,) = in_turn([[grundy(), "solve", case.game, case.position, "--json"]])
        answer = json.loads(run.output)
        if (str(answer["value"]), answer["status"]) != (str(case.value), case.status):
            sys.exit(f"{case.name}: expected {case.value}, {case.status}, and got {run.output}")
        row(case.name, case.position, case.status, f"{run.seconds:.3f} s", f"{run.megabytes:.0f} MB")
        if run.seconds >= case.seconds or run.megabytes >= MEGABYTES:
            slow.append(case.name)
    if slow:
        sys.exit(f"over the limit: {'; '.join(slow)}")


if __name__ == "__main__":
    main()
