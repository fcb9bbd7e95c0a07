"""What the benchmarks share: finding the binary, compiling a peer, and measuring a run."""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

BENCH = Path(__file__).resolve().parent
Command = Sequence[str | Path]


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float
    output: str


def need(program: str, advice: str) -> str:
    """The path of a program. Nothing is installed on the user's behalf."""
    return shutil.which(program) or sys.exit(f"{program} was not found: {advice}")


def grundy() -> str:
    """The release build, or the binary that $GRUNDY names."""
    built = BENCH.parent / "target" / "release" / "grundy"
    return need(os.environ.get("GRUNDY", str(built)), "run `cargo build --release` first")


def compile_peer(name: str, folder: Path) -> Path:
    """Builds bench/NAME.cpp as a contestant would."""
    binary = folder / name
    compiler = need("g++", "install a C++ compiler")
    subprocess.run([compiler, "-O2", BENCH / f"{name}.cpp", "-o", binary], check=True)
    return binary


def run(command: Command, stdin: Path | None = None) -> Run:
    """Wall time, peak resident memory and output of a command that must succeed."""
    # A child of this interpreter would start from the interpreter's own peak; one of `time` does not.
    gnu_time = need("time", "install GNU time (the package `time`)")
    with open(stdin or os.devnull, "rb") as source, tempfile.NamedTemporaryFile("r") as peak:
        start = time.perf_counter()
        done = subprocess.run(
            [gnu_time, "-f", "%M", "-o", peak.name, *command], stdin=source, capture_output=True, check=False
        )
        seconds = time.perf_counter() - start
        if done.returncode != 0:
            sys.exit(f"{' '.join(map(str, command))} failed: {done.stderr.decode()}")
        return Run(seconds, int(peak.read()) * 1024 / 1e6, done.stdout.decode())


def in_turn(commands: Sequence[Command], rounds: int = 3, stdin: Path | None = None) -> list[Run]:
    """Runs the commands one after another, several times: each one's median time and highest peak."""
    results = [[run(command, stdin) for command in commands] for _ in range(rounds)]
    return [
        Run(statistics.median(r.seconds for r in runs), max(r.megabytes for r in runs), runs[0].output)
        for runs in zip(*results, strict=True)
    ]
