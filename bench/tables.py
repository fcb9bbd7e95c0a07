"""Times `grundy table` beside ogsolve and beside C++ loops (tables.cpp), and compares checksums.

Usage: python3 bench/tables.py [octal | kernels | general | shapes | NAME ...]
It prints the figures on tables in docs/performance.md. All of them take up to half an hour, most of it for
the tables of ten times the size.
"""

import json
import os
import platform
import re
import statistics
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from harness import Command, Run, compile_peer, grundy, in_turn, need, run

GROWTH = 10
"""How many times the positions the larger table has."""


@dataclass(frozen=True)
class Case:
    name: str
    game: str
    last: int
    """The last heap, or the last of each number of a tuple."""
    arity: int = 1
    method: str = ""
    """ogsolve's fastest method for this game. Without one, the peer is the C++ loop."""

    def scaled(self, times: float) -> int:
        """The corner of a table with so many times the positions."""
        return round(self.last * float(times ** (1 / self.arity)))


def octal(code: str, last: int, method: str) -> Case:
    return Case(code, code, last, method=method)


CUTTING = "(w, h) -> [(a, h), (w - a, h)] for a in 1..w/2; (w, h) -> [(w, a), (w, h - a)] for a in 2..h/2"
CUBOID = """(x, y, z) -> [
    (if p & 1 then i else x-1-i, if p & 2 then j else y-1-j, if p & 4 then k else z-1-k) for p in 0..7
] for i in 0..x-1 for j in 0..y-1 for k in 0..z-1"""
COLOURS = "param A = [3, 1, 4, 1, 5, 9, 2]; take k for k in 1..n/2 if A[k % 7] != A[n % 7]"
TOLLS = "(a, b) -> (a - k, b - k/3) for k in 1..min(a, 3*b); (a, b) -> (a, b - k*k) for k in 1..isqrt(b)"
GROUPS = {
    # Every table stops short of a period that could be proved.
    "octal": [
        octal("0.6", 500_000, "rc2"),
        octal("0.007", 100_000, "rc2s"),
        octal("0.014", 500_000, "rc2s"),
        octal("0.161", 1_000_000, "rcs"),
        octal("0.376", 300_000, "rc2s"),
        octal("0.354", 3_000_000, "rc"),
        octal("0.104", 5_000_000, "rc2s"),
        octal("0.106", 5_000_000, "rc2s"),
    ],
    "kernels": [
        Case("window", "take n/7+1..n/2", 100_000),
        Case("wythoff", "wythoff", 1000, arity=2),
        Case("primes", "take primes", 200_000),
        Case("squares", "take squares", 1_000_000),
    ],
    "general": [
        Case("uneven", "n -> [n - 2*b, n - b] for b in 1..n/2", 60_000),
        Case("guarded", "take k for k in 1..n if (n xor k) % 5 == 1", 50_000),
        Case("short", "n -> m for m in {n - 1, n/2, n*2/3} if n > 0", 100_000_000),
        Case("cutting", CUTTING, 1200, arity=2),
        Case("euclid", "euclid", 4000, arity=2),
        Case("coprime", "take k for k in 1..n if gcd(n, k) == 1", 8000),
        Case("shares", "n -> [n / m] * (m - n % m) + [n / m + 1] * (n % m) for m in 2..n", 20_000),
        Case("cuboid", CUBOID, 28, arity=3),
    ],
    # Each has something that those lack: a list, a set, a rare guard, nested loops, or a slanting line.
    "shapes": [
        Case("colours", COLOURS, 40_000),
        Case("digits", "take d for d in digits(n) if d > 0", 20_000_000),
        Case("factors", "take 1; n -> [d, n - n/d] for d in 2..isqrt(n) if n % d == 0", 500_000),
        Case("thirds", "n -> [a, b + 1, n - a - 2*b] for a in 1..n/3 for b in a..(n-a)/2", 2000),
        Case("tolls", TOLLS, 1000, arity=2),
    ],
}


def table(case: Case, last: int, *flags: str) -> Command:
    return [grundy(), "table", case.game, "--to", str(last), "--summary", "--json", *flags]


def peer(case: Case, folder: Path) -> Command:
    if case.method:
        ogsolve = need("ogsolve", "run `cargo install ogsolve --version 0.0.7`")
        return [ogsolve, case.game, "-n", str(case.last), "-m", case.method]
    built = folder / "tables"
    return [built if built.exists() else compile_peer("tables", folder), case.name, str(case.last)]


def computed_checksum(case: Case, ours: Run) -> str:
    summary = json.loads(ours.output)
    if summary["status"] != "computed":
        sys.exit(f"{case.name}: the table is filled from a law, so it times no kernel")
    return str(summary["checksum"])


def compare(case: Case, ours: Run, theirs: Run) -> None:
    checksum = computed_checksum(case, ours)
    printed = re.search(r"(?:^|checksum: )([0-9A-F]+)\s", theirs.output)
    if not printed or int(printed[1], 16) != int(checksum, 16):
        sys.exit(f"{case.name}: the checksum {checksum} is not the peer's: {theirs.output}")


def row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def times(ratio: float) -> str:
    return f"{ratio:.0f}×" if ratio >= 10 else f"{ratio:.1f}×"


def measure(group: str, cases: list[Case], folder: Path) -> None:
    name = "ogsolve" if group == "octal" else "C++"
    columns = ["game", "to", name, "grundy", "one thread", "all threads", f"{name}'s memory", "peak memory"]
    columns.append(f"at {GROWTH}× the size")
    row(*columns)
    row("---", *["---:"] * (len(columns) - 1))
    ratios = []
    for case in cases:
        commands = [peer(case, folder), table(case, case.last, "--threads", "1"), table(case, case.last)]
        theirs, one, every = in_turn(commands)
        compare(case, one, theirs)
        compare(case, every, theirs)
        large = run(table(case, case.scaled(GROWTH)))
        computed_checksum(case, large)
        ratios.append([theirs.seconds / one.seconds, theirs.seconds / every.seconds])
        row(
            f"`{case.game}`" if len(case.game) < 50 else case.name,
            " × ".join([f"{case.last:,}"] * case.arity),
            f"{theirs.seconds:.2f} s",
            f"{every.seconds:.3f} s",
            *map(times, ratios[-1]),
            f"{theirs.megabytes:.0f} MB",
            f"{every.megabytes:.0f} MB",
            f"{times(large.seconds / every.seconds)}, {large.megabytes:.0f} MB",
        )
    if group != "kernels" and len(cases) > 1:
        means = [times(statistics.geometric_mean(column)) for column in zip(*ratios, strict=True)]
        row("geometric mean", "", "", "", *means, "", "", "")
    print()


def hardware() -> str:
    info = Path("/proc/cpuinfo")
    text = info.read_text() if info.exists() else ""
    model = re.search(r"model name\s*: (.*)", text)
    vectors = ", AVX-512" if "avx512_vbmi2" in text else ", AVX2" if "avx2" in text else ""
    return (
        f"{model[1] if model else platform.machine()}, {os.cpu_count()} cores{vectors}, {platform.system()}"
    )


def main(chosen: set[str], folder: Path) -> None:
    if unknown := chosen - {*GROUPS, *(case.name for cases in GROUPS.values() for case in cases)}:
        sys.exit(f"no such benchmark: {', '.join(sorted(unknown))}\n{__doc__}")
    print(f"Hardware: {hardware()}\n")
    for group, cases in GROUPS.items():
        if wanted := [case for case in cases if not chosen or {group, case.name} & chosen]:
            measure(group, wanted, folder)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(set(sys.argv[1:]), Path(scratch))
