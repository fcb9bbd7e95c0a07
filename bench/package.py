"""Times large tables from the Python package beside the command, and compares their losing positions.

Usage: python3 bench/package.py, with the package installed
It prints the table on Python in docs/performance.md.
"""

import json
import sys
from statistics import median

from harness import grundy, run
from tables import hardware, row

TABLES = [("0.6", 10**7), ("squares", 5 * 10**6), ("take n/7+1..n/2", 3 * 10**8), ("wythoff", 6_000)]
# The call alone is timed: a notebook has started Python and NumPy long before.
SCRIPT = """
import sys, time, numpy, grundy
started = time.perf_counter()
table = grundy.Game(sys.argv[1]).table(int(sys.argv[2]))
print(time.perf_counter() - started, table.size - numpy.count_nonzero(table))
"""


def main() -> None:
    print(hardware(), end="\n\n")
    row("game", "to", "command", "Python", "ratio", "peak memory")
    row("---", "---:", "---:", "---:", "---:", "---:")
    for game, last in TABLES:
        command = [grundy(), "table", game, "--to", str(last), "--summary", "--json"]
        pairs = [(run(command), run([sys.executable, "-c", SCRIPT, game, str(last)])) for _ in range(3)]
        theirs, ours = pairs[0]
        if ours.output.split()[1] != json.loads(theirs.output)["losing"]:
            sys.exit(f"{game}: the package and the command differ")
        whole = median(own.seconds for own, _ in pairs)
        call = median(float(own.output.split()[0]) for _, own in pairs)
        peaks = f"{theirs.megabytes:.0f} and {ours.megabytes:.0f} MB"
        row(f"`{game}`", f"{last:,}", f"{whole:.2f} s", f"{call:.2f} s", f"{whole / call:.2f}×", peaks)


if __name__ == "__main__":
    main()
