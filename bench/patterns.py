#!/usr/bin/env python3
"""Times `grundy solve` on positions that only a pattern can answer, and checks the answers.

The games are in patterns.toml, and each answer there comes from the game's known formula.
It prints the table on patterns in docs/performance.md, and a line for each game on stderr.
No other tool finds these formulas, so there is no peer to time.
"""

import argparse
import json
import statistics
import subprocess
import sys
import time
import tomllib

import harness
from tables import hardware, row


def solve(rule: str, words: list[str], threads: int) -> tuple[float, dict[str, object]]:
    """The seconds taken, and the answer, which is empty if there is none."""
    command = [
        harness.grundy(),
        "solve",
        "--json",
        "--timeout",
        "60",
        "--threads",
        str(threads),
        rule,
        *words,
    ]
    start = time.perf_counter()
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode not in (0, 3):
        sys.exit(f"{rule}: {done.stderr}")
    return time.perf_counter() - start, json.loads(done.stdout or "{}")


def verdict(answer: dict[str, object], known: str) -> str:
    """`known` is a value, or the winner where only that is known."""
    given = answer.get("winner" if known in ("first", "second") else "value")
    if given is None:
        return "no answer"
    if given != known:
        return "WRONG"
    return "no move" if answer["winner"] == "first" and not answer["moves"] else str(answer["status"])


def attempt(name: str, rule: str, answers: dict[str, str], threads: int) -> tuple[float, set[str]]:
    """The time of a game's slowest query, and the verdicts on its answers."""
    seconds, verdicts = 0.0, set()
    for query, known in answers.items():
        taken, answer = solve(rule, query.split(), threads)
        seconds = max(seconds, taken)
        verdicts.add(verdict(answer, known))
    print(f"{name:24}{seconds:6.2f} s  {', '.join(sorted(verdicts))}", file=sys.stderr)
    return seconds, verdicts


def main() -> int:
    games = tomllib.loads((harness.BENCH / "patterns.toml").read_text())
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", help=f"any of {', '.join(games)}; all by default")
    parser.add_argument("--threads", type=int, default=1)
    args = parser.parse_args()
    print(f"Hardware: {hardware()}\n")
    row("games", "right", "wrong", "proved", "with no winning move", "median", "slowest")
    row(*["---"] * 7)
    wrong = 0
    for group in args.groups or games:
        results = [
            attempt(name, game["rule"], game["answers"], args.threads) for name, game in games[group].items()
        ]
        times, verdicts = [seconds for seconds, _ in results], [seen for _, seen in results]
        right = sum(seen.isdisjoint({"no answer", "WRONG"}) for seen in verdicts)
        counts = [sum(word in seen for seen in verdicts) for word in ("WRONG", "proved", "no move")]
        wrong += counts[0]
        speed = f"{statistics.median(times):.2f} s", f"{max(times):.2f} s"
        row(group, f"{right} of {len(results)}", *map(str, counts), *speed)
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
