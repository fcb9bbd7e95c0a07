#!/usr/bin/env python3
"""Times `grundy judge` beside C++ with the known formulas, and a window table at two sizes.

It prints the figures on judging in docs/performance.md.
"""

import random
import sys
import tempfile
from pathlib import Path

from harness import compile_peer, grundy, in_turn

# game: (cases, components in a case, numbers in a component)
INPUTS = {"halving": (100, 1000, 1), "osho": (1000, 100, 2)}


def write_input(path: Path, cases: int, components: int, numbers: int) -> None:
    rng = random.Random(1)
    lines = [str(cases)]
    for _ in range(cases):
        lines += [str(components), " ".join(str(rng.randint(1, 10**9)) for _ in range(components * numbers))]
    path.write_text("\n".join(lines) + "\n")


def main() -> None:
    print("| input | grundy | C++ with `cin` | C++ time over grundy's | grundy's peak memory |")
    print("| --- | --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder:
        peer, path = compile_peer("judge", Path(folder)), Path(folder) / "input"
        for game, (cases, components, numbers) in INPUTS.items():
            write_input(path, cases, components, numbers)
            ours, theirs = in_turn([[grundy(), "judge", game], [peer, game]], rounds=21, stdin=path)
            if ours.output != theirs.output:
                sys.exit(f"{game}: the outputs differ")
            print(
                f"| `{game}`, {cases} cases of {components} | {ours.seconds * 1e3:.1f} ms "
                f"| {theirs.seconds * 1e3:.1f} ms | {theirs.seconds / ours.seconds:.2f}× | {ours.megabytes:.0f} MB |"
            )
    small, large = in_turn([[grundy(), "table", "halving", "--to", to, "--summary"] for to in ("1e7", "1e8")])
    print(
        f"\n`table halving --summary` takes {small.seconds:.2f} s to 10^7, and {large.seconds / small.seconds:.1f} "
        f"times as long to 10^8, in {large.megabytes:.0f} MB."
    )


if __name__ == "__main__":
    main()
