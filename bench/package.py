"""Times large tables from the Python package beside the command, and compares their losing positions.

Usage: python3 bench/package.py, with the package installed
It prints the table on Python in docs/performance.md.
"""

import json
import sys

from harness import grundy, in_turn
from tables import hardware, row

TABLES = [("0.6", 10**7), ("squares", 2 * 10**7), ("take n/7+1..n/2", 3 * 10**8), ("wythoff", 15_000)]
# The call alone is timed: a notebook has started Python and NumPy long before.
SCRIPT = """
import sys, time, numpy, grundy
started = time.perf_counter()
table = grundy.Game(sys.argv[1]).table(int(sys.argv[2]))
print(time.perf_counter() - started, table.size - numpy.count_nonzero(table))
"""


def main() -> None:
    print(hardware(), end="\n\n")
    row("game", "to", "command", "Python's process", "its call", "peak memory")
    row("---", "---:", "---:", "---:", "---:", "---:")
    for game, last in TABLES:
        command, package = in_turn(
            [
                [grundy(), "table", game, "--to", str(last), "--summary", "--json"],
                [sys.executable, "-c", SCRIPT, game, str(last)],
            ]
        )
        seconds, losing = package.output.split()
        if int(losing) != int(json.loads(command.output)["losing"]):
            sys.exit(f"{game}: the package and the command differ")
        times = (f"{own:.2f} s" for own in (command.seconds, package.seconds, float(seconds)))
        row(f"`{game}`", f"{last:,}", *times, f"{command.megabytes:.0f} and {package.megabytes:.0f} MB")


if __name__ == "__main__":
    main()
