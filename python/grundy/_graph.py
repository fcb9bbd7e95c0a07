"""Graphs with the user's own vertices."""

from __future__ import annotations

import math
import os
import warnings
from collections.abc import Hashable, Iterable, Mapping
from collections.abc import Set as AbstractSet
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from . import _native
from ._limits import Budget, Limits
from ._results import Code, Evaluation, Picture, read
from ._sums import Board, Position
from .errors import InputError

if TYPE_CHECKING:
    from typing_extensions import Unpack


NO_GRAPH = "{!r} is no graph and no edge: give a graph of NetworkX, a dictionary, pairs, or a `pathlib.Path`"


class _Reading(NamedTuple):
    ending: str
    format: str | None
    header: bool | None
    edge_columns: tuple[str, str] | None
    undirected: bool


def _row(pair: Any) -> tuple[Hashable, list[Hashable]]:
    if isinstance(pair, str | bytes) or not isinstance(pair, Iterable):
        raise TypeError(NO_GRAPH.format(pair))
    tail, head = pair
    return tail, [head]


def is_graph(value: object) -> bool:
    return isinstance(value, Graph | Mapping | os.PathLike) or hasattr(value, "is_directed")


class Graph(Board):
    """A graph, to move tokens on or as the parameter of a game.

    It is made from NetworkX, from a dictionary of each vertex's options, from pairs of vertices, or from the `Path`
    of a file. Vertices are anything that can be hashed. `graph(vertex)` is a token.
    """

    vertices: tuple[Hashable, ...]
    directed: bool | None
    """`None` if its source does not say. Its edges then go one way, unless a game's rules require otherwise."""
    _lists: list[list[int]]

    def __init__(self, source: Any, *, misere: bool = False) -> None:
        source = Graph.read(source) if isinstance(source, os.PathLike) else source
        self._misere = bool(misere)
        if isinstance(source, Graph):
            self._misere |= source.misere
            self.vertices, self.directed, self._lists = source.vertices, source.directed, source._lists
            return
        self.directed = source.is_directed() if hasattr(source, "is_directed") else None
        source = getattr(source, "adj", source)
        if isinstance(source, Mapping) and isinstance(source, AbstractSet):
            raise TypeError("this is a view of a graph's edges or nodes: give the graph itself")
        if not isinstance(source, Iterable):
            raise TypeError(NO_GRAPH.format(source))
        rows = list(source.items() if isinstance(source, Mapping) else map(_row, source))
        numbers: dict[Hashable, int] = (
            {own: at for at, own in enumerate(source)} if isinstance(source, Mapping) else {}
        )
        lists: dict[int, list[int]] = {}
        for tail, heads in rows:
            if isinstance(heads, str) or not isinstance(heads, Iterable):
                raise InputError(f"the options of {tail!r} are no list", f"write `{tail!r}: [{heads!r}]`")
            own = lists.setdefault(numbers.setdefault(tail, len(numbers)), [])
            own += [numbers.setdefault(head, len(numbers)) for head in heads]
        self.vertices = tuple(numbers)
        # Rules see vertices as numbers from 0, and those that are such numbers keep them.
        if numbers.keys() == set(range(len(numbers))):
            self.vertices = tuple(sorted(numbers, key=cast(Any, int)))
        place = {numbers[own]: at for at, own in enumerate(self.vertices)}
        self._lists = [[place[head] for head in lists.get(numbers[own], [])] for own in self.vertices]

    @classmethod
    def read(
        cls,
        path: str | os.PathLike[str],
        *,
        format: str | None = None,
        header: bool | None = None,
        edge_columns: tuple[str, str] | None = None,
        undirected: bool = False,
        misere: bool = False,
        **limits: Unpack[Limits],
    ) -> Graph:
        """Reads any graph's file that the command does. Its vertices are texts."""
        reading = _Reading(Path(path).suffix[1:], format, header, edge_columns, undirected)
        names, lists, directed, notes = _native.Graph.read(
            Path(path).read_bytes(), reading, Budget(limits, math.inf)
        )
        for note in notes:
            warnings.warn(f"{path}: {note}", stacklevel=2)
        own = cls({}, misere=misere)
        own.vertices, own._lists, own.directed = tuple(names), lists, directed
        return own

    @cached_property
    def _names(self) -> dict[Hashable, str]:
        """What the library calls each vertex. `1` and `"1"` must not be one."""
        for spell in (str, repr):
            names = {own: spell(own) for own in self.vertices}
            if len({name for name in names.values() if name}) == len(names):
                return names
        return {own: f"{own}#{at}" for at, own in enumerate(self.vertices)}

    @cached_property
    def _by_name(self) -> dict[str, Hashable]:
        return {name: own for own, name in self._names.items()}

    @cached_property
    def _own(self) -> _native.Graph:
        return _native.Graph(list(self._names.values()), self._lists, Budget({}, math.inf))

    def _name(self, vertex: Any) -> str:
        if not isinstance(vertex, Hashable) or vertex not in self._names:
            some = ", ".join(map(repr, self.vertices[:5])) + ", …" * (len(self.vertices) > 5)
            raise InputError(f"the graph has no vertex {vertex!r}", f"its vertices are {some}")
        return self._names[vertex]

    def _board(self) -> _native.Graph:
        if self.directed is False:
            help = "give a directed graph, or use this one as the parameter of a game such as node-kayles"
            raise InputError("the graph is undirected, so a token could always move back", help)
        return self._own

    def __call__(self, *entries: Any) -> Position:
        vertex = entries[0] if len(entries) == 1 else entries
        return Position(self, self._by_name[self._name(vertex)])

    def _part(self, value: Any) -> _native.Part:
        return self._board().token(self._name(value))

    def _value(self, part: _native.Part) -> Any:
        return self._by_name[str(part.value())]

    def values(self, **limits: Unpack[Limits]) -> dict[Hashable, Evaluation]:
        """What a token is worth on each vertex."""
        rows = read(self._board().report(self.misere, "csv", Budget(limits, math.inf)))[0]["rows"]
        known = {"status": "computed", "reason": "from the definition"}
        return {self._by_name[row["position"]]: Evaluation._of(row | known) for row in rows}

    def table_text(self, format: str = "grid", **limits: Unpack[Limits]) -> Code:
        """The values as the command prints them: as a "grid", as "csv" or as "dot"."""
        return Code._of(self._board().report(self.misere, format, Budget(limits, math.inf))[1], "computed")

    def plot(self, *roots: Any, title: str | None = None, **limits: Unpack[Limits]) -> Picture:
        """A drawing of what can be reached from `roots`, or of all, with the values and the winning moves."""
        names = [self._name(root) for root in roots]
        return Picture._of(
            self._board().plot(self.misere, names, title, Budget(limits, math.inf)), "computed"
        )

    def _key(self) -> tuple[object, ...]:
        return self.vertices, self._lists, self.directed, self.misere

    def __eq__(self, other: object) -> bool:
        return other is self or (isinstance(other, Graph) and self._key() == other._key())

    def __hash__(self) -> int:
        return hash(self.vertices[:8])

    def __getstate__(self) -> dict[str, Any]:
        return {name: self.__dict__[name] for name in ("vertices", "_lists", "directed", "_misere")}

    def __repr__(self) -> str:
        return f"<Graph of {len(self.vertices)} vertices>"
