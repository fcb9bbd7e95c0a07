#!/usr/bin/env python3
"""Times `grundy solve` on positions that only a pattern can answer, and checks the answers.

The games are in patterns.toml, and each answer there comes from the game's known formula.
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


def solve(rule: str, words: list[str], threads: int) -> tuple[float, dict[str, object]]:
    """The seconds taken, and the answer, which is empty if there is none."""
    command = [harness.grundy(), "solve", "--json", "--threads", str(threads), rule, *words]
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


def main() -> int:
    games = tomllib.loads((harness.BENCH / "patterns.toml").read_text())
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", help=f"any of {', '.join(games)}; all by default")
    parser.add_argument("--threads", type=int, default=1)
    args = parser.parse_args()
    wrong = 0
    for group in args.groups or games:
        times, right = [], 0
        for name, game in games[group].items():
            runs = [(solve(game["rule"], query.split(), args.threads), known) for query, known in game["answers"].items()]
            verdicts = {verdict(answer, known) for (_, answer), known in runs}
            times.append(max(seconds for (seconds, _), _ in runs))
            right += verdicts.isdisjoint({"no answer", "WRONG"})
            wrong += "WRONG" in verdicts
            print(f"  {name:24}{times[-1]:6.2f} s  {', '.join(sorted(verdicts))}", flush=True)
        print(f"{group}: {right} of {len(times)} right, median {statistics.median(times):.2f} s, most {max(times):.2f} s")
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
