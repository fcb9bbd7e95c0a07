"""Times `grundy solve` on one-line rules for boards beside igsolve, and compares the values.

Usage: python3 bench/boards.py [NAME ...]
It prints the figures on boards in docs/performance.md, in about five minutes. The large boards, which have no
peer here, run only if they are named, and take minutes each.
"""

import json
import statistics
import sys
from dataclasses import dataclass

from harness import Command, grundy, in_turn, need, run


@dataclass(frozen=True)
class Board:
    game: str
    rows: int
    columns: int
    method: str = "br-asp-set"
    """igsolve's fastest method for this game."""

    @property
    def name(self) -> str:
        return f"{self.game}-{self.rows}x{self.columns}"

    def ours(self, *flags: str) -> Command:
        sides = [f"r={self.rows}", f"c={self.columns}"]
        return [grundy(), "solve", self.game, *sides, "--json", "--timeout", "3600", *flags]

    def theirs(self) -> Command:
        igsolve = need("igsolve", "run `cargo install igsolve --version 0.1.2`")
        sides = ["-r", str(self.rows), "-c", str(self.columns)]
        return [igsolve, "--tt", "hash-map", "-m", self.method, self.game, *sides]


BESIDE_A_PEER = [
    Board("cram", 5, 7),
    Board("cram", 5, 8),
    Board("cram", 3, 13),
    Board("cram", 4, 11),
    Board("chomp", 12, 12, "def"),
]
LARGE = [Board("cram", 5, 9), Board("cram", 6, 7)]


def row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def compare(boards: list[Board]) -> None:
    row("board", "value", "igsolve", "grundy", "one thread", "all threads", "igsolve's memory", "peak memory")
    row("---", *["---:"] * 7)
    ratios = []
    for board in boards:
        theirs, one, every = in_turn([board.theirs(), board.ours("--threads", "1"), board.ours()])
        value = theirs.output.split("initial position:")[1].split()[0]
        if {json.loads(ours.output)["value"] for ours in (one, every)} != {value}:
            sys.exit(f"{board.name}: igsolve has the value {value}, and grundy has not")
        ratios.append([theirs.seconds / one.seconds, theirs.seconds / every.seconds])
        times = [f"{theirs.seconds:.2f} s", f"{every.seconds:.2f} s"]
        memory = [f"{theirs.megabytes:.0f} MB", f"{every.megabytes:.0f} MB"]
        row(board.name, value, *times, *(f"{ratio:.1f}×" for ratio in ratios[-1]), *memory)
    means = [f"{statistics.geometric_mean(column):.1f}×" for column in zip(*ratios, strict=True)]
    row("geometric mean", "", "", "", *means, "", "")


def main(chosen: set[str]) -> None:
    if unknown := chosen - {board.name for board in BESIDE_A_PEER + LARGE}:
        sys.exit(f"no such benchmark: {', '.join(sorted(unknown))}\n{__doc__}")
    if boards := [board for board in BESIDE_A_PEER if not chosen or board.name in chosen]:
        compare(boards)
    for board in (board for board in LARGE if board.name in chosen):
        ours = run(board.ours())
        row(board.name, json.loads(ours.output)["value"], f"{ours.seconds:.0f} s", f"{ours.megabytes:.0f} MB")


if __name__ == "__main__":
    main(set(sys.argv[1:]))
