"""Times `grundy solve --graph` on large files, beside a C++ program with scanf (graphs.cpp).

It prints the table of graphs in docs/performance.md.

Usage: python3 bench/graphs.py [FOLDER]. The files, about 800 MB, are kept in FOLDER if one is given.
"""

import json
import random
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from harness import Command, Run, compile_peer, grundy, in_turn

Edges = Iterator[tuple[int, int]]
TOKENS = [str(vertex) for vertex in range(1, 41)]


def acyclic(vertices: int, edges: int) -> Edges:
    """Random edges that descend a hidden order, so that neither the names nor the lines are sorted."""
    rng = random.Random(1)
    order = list(range(1, vertices + 1))
    rng.shuffle(order)
    for _ in range(edges):
        one = rng.randrange(vertices)
        other = (one + rng.randrange(1, vertices)) % vertices
        yield order[max(one, other)], order[min(one, other)]


def path(vertices: int) -> Edges:
    return ((vertex, vertex + 1) for vertex in range(1, vertices))


def cyclic(vertices: int, edges: int) -> Edges:
    rng = random.Random(2)
    return ((rng.randint(1, vertices), rng.randint(1, vertices)) for _ in range(edges))


def nim_with_a_way_back(heap: int) -> Edges:
    """Near the worst case: values as large as the edges allow, each needing a round, and no help from order."""
    yield from [(1, heap + 1), (heap + 1, 1), (heap + 1, heap + 2)]
    yield from ((high, low) for high in range(heap, 1, -1) for low in range(1, high))


def write(file: Path, edges: Callable[[], Edges], line: str = "{} {}\n", header: str = "") -> Path:
    if not file.exists():
        partial = file.with_suffix(".partial")
        with partial.open("w") as out:
            out.write(header)
            out.writelines(line.format(*edge) for edge in edges())
        partial.rename(file)
    return file


def solve(file: Path, prefix: str = "") -> Command:
    return [grundy(), "solve", "--json", "--timeout", "600", "--graph", file, *(prefix + t for t in TOKENS)]


def values(run: Run) -> list[str]:
    return [component["value"] for component in json.loads(run.output)["components"]]


def show(name: str, run: Run, peer: Run | None = None) -> None:
    beside = " |"
    if peer:
        if values(run) != peer.output.split():
            sys.exit(f"{name}: the answers differ")
        beside = f" {peer.seconds:.2f} s, {peer.megabytes:.0f} MB | {peer.seconds / run.seconds:.1f}x"
    print(f"| {name} | {run.seconds:.2f} s | {run.megabytes:.0f} MB |{beside} |", flush=True)


def main(folder: Path) -> None:
    peer: Command = [compile_peer("graphs", folder), *TOKENS]
    million = 10**6
    print("| graph | time | memory | C++ | speed-up |\n| --- | --- | --- | --- | --- |")

    small = write(folder / "small.txt", lambda: acyclic(million // 10, million), header="100000 1000000\n")
    show("acyclic, 10^5 vertices, 10^6 edges", *in_turn([solve(small), peer], stdin=small))

    def edges() -> Edges:
        return acyclic(million, 10 * million)

    large = write(folder / "large.txt", edges, header="1000000 10000000\n")
    named = write(folder / "named.txt", edges, "v{} -> v{}\n")
    table = write(folder / "table.csv", edges, "{},{}\r\n", "from,to\r\n")
    *runs, theirs = in_turn([solve(large), solve(named, "v"), solve(table), peer], stdin=large)
    names = ["acyclic, 10^6 vertices, 10^7 edges", "the same as `v1 -> v2`", "the same as CSV"]
    for name, run in zip(names, runs, strict=True):
        show(name, run, theirs)

    long = write(folder / "path.txt", lambda: path(10 * million))
    [run] = in_turn([solve(long)])
    if values(run) != [str(int(token) % 2) for token in TOKENS]:
        sys.exit("the path's values do not alternate")
    show("path, 10^7 vertices", run)

    loopy = write(folder / "cyclic.txt", lambda: cyclic(400_000, million), header="400000 1000000\n")
    show("cycles, random, 10^6 edges", *in_turn([solve(loopy)]))
    worst = write(folder / "worst.txt", lambda: nim_with_a_way_back(1414))
    [run] = in_turn([solve(worst)])
    if values(run) != [str(int(token) - 1) for token in TOKENS]:
        sys.exit("the heaps do not have their sizes for values")
    show("cycles, values up to 1413, 10^6 edges", run)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1] if len(sys.argv) > 1 else scratch))
