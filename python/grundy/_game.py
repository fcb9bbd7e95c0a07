"""A game, and the questions about it."""

from __future__ import annotations

import itertools
import math
import os
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from . import _native
from ._function import Function
from ._graph import Graph, is_graph
from ._limits import Budget, Limits
from ._results import Check, Code, Count, Judgement, Pattern, Picture, Quotient, Summary, need_certainty
from ._spelling import Kind, number, spell, whole, with_vertices
from ._sums import Board, NativeSum, Position
from .errors import InputError, MemoryLimitError

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._table import Table

Corner = int | float | str | Iterable[int] | Mapping[str, int]
File = str | os.PathLike[str]

# What a position of a function's table takes, from its first object to its value.
CELL_BYTES = 1000


def catalogue() -> dict[str, str]:
    """The names of the known games, each with a line on what it is."""
    return {name: description for name, description, _ in _native.catalogue()}


def _in_order(entries: Iterable[Any]) -> list[Any]:
    if isinstance(entries, set | frozenset):
        raise TypeError(f"{entries!r} has no order: give a tuple")
    return list(entries)


def _corner(corner: Corner, over: Iterable[str] = ()) -> str:
    if isinstance(corner, Mapping):
        for name in corner.keys() - set(over):
            raise InputError(f"`{name}` is no number that the table is over", "name it in `to`")
        return ",".join(number(corner.get(name, 0)) for name in over)
    return (
        ",".join(map(number, _in_order(corner)))
        if isinstance(corner, Iterable) and not isinstance(corner, str)
        else number(corner)
    )


class Game(Board):
    """An impartial game.

    `rules` is a text in the rule language, an octal code such as "0.77", a name of the `catalogue`, the path of a
    .game file, or a function from a position to its options. Keywords give the parameters: numbers, lists, sets,
    texts or graphs. `input` and `output` stand for the statements of those names.

    `game(10)` is a position, and `game()` the start. Every question takes `timeout`, `memory`, `threads` and `progress`.
    """

    def __init__(
        self,
        rules: File | Function,
        /,
        *,
        misere: bool = False,
        input: str | None = None,
        output: tuple[str, str] | None = None,
        **parameters: Any,
    ) -> None:
        self._word = rules if isinstance(rules, str) else None
        if callable(rules):
            if parameters or input or output:
                raise TypeError("a function has no parameters and no formats: use `functools.partial`")
            self._function = rules
            self._build(None, misere, None, None, {})
            return
        if not isinstance(rules, str | os.PathLike):
            raise TypeError(f'{rules!r} is no game: give rules, a name or a code as a text, such as "0.77"')
        budget = Budget({}, math.inf)
        is_file = isinstance(rules, os.PathLike) or (rules.lower().endswith(".game") and "\n" not in rules)
        own = _native.Rules(
            _native.decode(Path(rules).read_bytes()) if is_file else str(rules), is_file, budget
        )
        self._build(own, misere, input, output, parameters)
        for warning in self._rules.warnings(budget):
            warnings.warn(warning, stacklevel=2)

    def _build(
        self,
        own: _native.Rules | None,
        misere: bool,
        input: str | None,
        output: tuple[str, str] | None,
        given: dict[str, Any],
    ) -> None:
        if output is not None and (isinstance(output, str) or len(output) != 2):
            raise TypeError('`output` is a pair of texts, such as ("Yes", "No")')
        budget, self._misere, self._formats = (
            Budget({}, math.inf),
            bool(misere),
            (input, output and (output[0], output[1])),
        )
        self._graph: Graph | None = None
        self._given: dict[str, str | Graph] = {}
        self._entries: list[tuple[str, Kind]] = []
        if own and (input or output):
            own = own.with_formats(*self._formats, budget)
        # Graphs come first, since they name the vertices that the others may be.
        for name, value in sorted(given.items(), key=lambda item: not is_graph(item[1])):
            assert own
            if is_graph(value):
                graph = self._given[name] = value if isinstance(value, Graph) else Graph(value)
                own, self._graph = (
                    own.with_graph(name, graph._own, graph.directed, budget),
                    self._graph or graph,
                )
            else:
                kind = Kind(*dict(own.outline()[1]).get(name, (False, False, False)))
                text = self._given[name] = (
                    value.text if isinstance(value, _Spelt) else spell(value, kind, self._name)
                )
                own = own.with_text(name, text, budget)
        self._own = own and (own.misere() if misere else own)
        if self._own:
            entries, _, self._misere = self._own.outline()
            self._entries = [(name, Kind(*kind)) for name, kind in entries]

    @property
    def _rules(self) -> _native.Rules:
        if not self._own:
            raise InputError("this needs rules, and the game is a function", "state it in the rule language")
        return self._own

    @property
    def rules(self) -> str:
        """The rules, as they were written."""
        return self._rules.text()

    @property
    def parameters(self) -> list[str]:
        """The names of the parameters."""
        return [name for name, _ in self._own.outline()[1]] if self._own else []

    def _name(self, vertex: Any) -> str:
        assert self._graph
        return self._graph._name(vertex)

    def __call__(self, *entries: Any) -> Position:
        value = entries[0] if len(entries) == 1 else entries
        if isinstance(value, Position):
            raise TypeError("this is a position already: give it to `grundy.solve`, or use its `value`")
        if self._function and entries:
            return Position(self, value)
        part = self._part(value) if entries else self._own and self._own.start(Budget({}))
        if not part:
            raise InputError("the game has no position", "give one, or name one in the rules with `start`")
        return Position(self, self._value(part), part.copies())

    def _part(self, value: Any) -> _native.Part:
        kinds = [kind for _, kind in self._entries]
        if isinstance(value, range) and value.step == 1 and [kind.is_number for kind in kinds] == [True]:
            text = f"{number(value.start)}..{number(value.stop - 1)}"
        elif [kind.is_number and not kind.has_vertices for kind in kinds] == [True] and isinstance(
            value, list | tuple
        ):
            raise InputError(
                f"a position of this game is one number, and {value!r} is not",
                "a sum of heaps is `solve(3, 4)`",
            )
        elif len(kinds) == 1 or isinstance(value, str):
            text = spell(value, kinds[0] if len(kinds) == 1 else Kind(False, False, False), self._name)
        else:
            entries = _in_order(value) if isinstance(value, Iterable) else [value]
            if len(entries) != len(kinds):
                names = ", ".join(name for name, _ in self._entries)
                raise InputError(f"a position of this game is ({names}), and {value!r} is not")
            text = ",".join(
                spell(entry, kind, self._name) for entry, kind in zip(entries, kinds, strict=True)
            )
        return self._rules.part(text)

    def _value(self, part: _native.Part) -> Any:
        entries = part.value()
        if isinstance(entries, str):
            first, last = map(whole, entries.split(".."))
            return range(first, last + 1)
        for at, (_, kind) in enumerate(self._entries[: len(entries)]):
            if kind.has_vertices and self._graph:
                entries[at] = with_vertices(entries[at], self._graph.vertices)
        return entries[0] if len(entries) == 1 else tuple(entries)

    def _table(
        self, to: Corner, first: Corner, checkpoint: File | None, certain: bool, budget: Budget
    ) -> _native.Table:
        over = list(to) if isinstance(to, Mapping) else []
        own = self._rules.table(_corner(first, over), _corner(to, over), over, checkpoint, budget)
        if certain:
            need_certainty(own.about()[0], "the table")
        return own

    def table(
        self,
        to: Corner,
        *,
        first: Corner = 0,
        certain: bool = True,
        checkpoint: File | None = None,
        **limits: Unpack[Limits],
    ) -> Table:
        """The values from `first` to `to`, inclusive, as a NumPy array with an axis for each number of a position.

        One number stands for a square. With `to={"r": 3, "c": 5}` it is of the start, over those parameters. A table
        far from 0 may rest on a conjecture, which is refused unless `certain=False`, as its entries are plain numbers.
        """
        from . import _table

        budget = Budget(limits, math.inf)
        if not self._function:
            return _table.from_native(self._table(to, first, checkpoint, certain, budget))
        low, high = ([whole(own) for own in _corner(corner).split(",")] for corner in (first, to))
        sides = [
            range(*ends)
            for ends in zip(low * (len(high) // len(low)), [end + 1 for end in high], strict=True)
        ]
        if not all(sides):
            raise InputError("the table would be empty", "give a `first` that is not beyond `to`")
        if CELL_BYTES * math.prod(side.stop - side.start for side in sides) > budget.memory:
            raise MemoryLimitError(
                "the table of a function would be too large", "give a smaller corner, or more `memory`"
            )
        native = NativeSum([self(*own) for own in itertools.product(*sides)], False, budget)
        values = _table.of_integers(native.own.values(budget)).reshape([len(side) for side in sides])
        return _table.Table._of(values, "computed", tuple(side.start for side in sides))

    def table_text(
        self,
        to: Corner,
        format: str = "grid",
        *,
        first: Corner = 0,
        losing: bool = False,
        columns: int | None = None,
        certain: bool = True,
        **limits: Unpack[Limits],
    ) -> Code:
        """A table as the command prints it: as a "grid", "csv", "bfile", "sequence" or "dot"."""
        budget = Budget(limits, math.inf)
        own = self._table(to, first, None, certain, budget)
        return Code._of(own.text(format, losing, columns, budget), own.about()[0])

    def summary(
        self,
        to: Corner,
        *,
        first: Corner = 0,
        certain: bool = False,
        checkpoint: File | None = None,
        **limits: Unpack[Limits],
    ) -> Summary:
        """The count, the largest value, a checksum and a histogram of a table."""
        budget = Budget(limits, math.inf)
        return Summary._of(self._table(to, first, checkpoint, certain, budget).summary(budget))

    def plot(
        self,
        to: Corner,
        *,
        first: Corner = 0,
        title: str | None = None,
        certain: bool = False,
        **limits: Unpack[Limits],
    ) -> Picture:
        """A scatter plot of a game of one number, or a heat map of a game of two."""
        budget = Budget(limits, math.inf)
        own = self._table(to, first, None, certain, budget)
        return Picture._of(
            own.plot(title or (self._word and " ".join(self._word.split())), budget), own.about()[0]
        )

    def pattern(
        self,
        *,
        explain: bool = False,
        certain: bool = False,
        checkpoint: File | None = None,
        **limits: Unpack[Limits],
    ) -> Pattern:
        """The law of the values, proved if that can be done. Parameters without a value stay in it."""
        own = Pattern._of(*self._rules.pattern(explain, checkpoint, Budget(limits)))
        if certain:
            need_certainty(own.status, "the pattern")
        return own

    def check(
        self,
        formula: str,
        *,
        wins: bool = False,
        explain: bool = False,
        certain: bool = False,
        **limits: Unpack[Limits],
    ) -> Check:
        """Proves or refutes a formula in the rule language. With `wins`, it is the condition for a first-player win."""
        if not isinstance(formula, str):
            raise TypeError('a formula is a text in the rule language, such as "n % 4"')
        own = Check._of(self._rules.check(formula, wins, explain, Budget(limits)))
        if certain:
            need_certainty(own.status, "the formula")
        return own

    def count(
        self,
        family: str,
        *,
        times: int | str = 1,
        sum: str | None = None,
        mod: int | str | None = None,
        explain: bool = False,
        certain: bool = False,
        **limits: Unpack[Limits],
    ) -> Count:
        """How many members of a family, such as "[a, b] for a in 1..9 for b in a..9", the player to move loses."""
        modulus = None if mod is None else number(mod)
        return Count._of(
            self._rules.count(family, number(times), sum, modulus, explain, certain, Budget(limits))
        )

    def quotient(self, to: int | None = None, **limits: Unpack[Limits]) -> Quotient:
        """The misère quotient of the heaps up to `to`, or of as many as the limits allow."""
        return Quotient._of(self._rules.quotient(None if to is None else number(to), Budget(limits)))

    def judge(
        self,
        input: str | bytes | os.PathLike[str] | IO[Any],
        *,
        certain: bool = False,
        **limits: Unpack[Limits],
    ) -> Judgement:
        """Answers a contest's input, given as its text, a `Path` or an open file."""
        data = Path(input).read_bytes() if isinstance(input, os.PathLike) else input
        data = data if isinstance(data, str | bytes) else data.read()
        own = self._rules.judge(
            data.encode() if isinstance(data, str) else data, certain, Budget(limits, math.inf)
        )
        output, cases, status, notes = own
        return Judgement(
            status, "\n".join([output.rstrip("\n"), *(f"note: {note}" for note in notes)]), output, cases
        )

    def export(
        self,
        language: str,
        *,
        program: bool = False,
        file: str | None = None,
        to: Corner | None = None,
        certain: bool = False,
        **limits: Unpack[Limits],
    ) -> Code:
        """The law as a function in "cpp", "python" or "rust", or a whole `program` to submit, which may read a `file`."""
        last = None if to is None else _corner(to)
        code, status, notes = self._rules.export(language, program, file, last, certain, Budget(limits))
        for note in notes:
            warnings.warn(note, stacklevel=2)
        return Code._of(code, status)

    def _key(self) -> tuple[Any, ...]:
        """All that makes the game."""
        given = tuple(
            sorted(
                self._given.items(),
                key=lambda item: (not isinstance(item[1], Graph) or item[1] is not self._graph, item[0]),
            )
        )
        return self._function or self.rules, self.misere, *self._formats, given

    def __eq__(self, other: object) -> bool:
        return other is self or (isinstance(other, Game) and self._key() == other._key())

    def __hash__(self) -> int:
        return hash(self._key())

    def __getstate__(self) -> tuple[Any, ...]:
        return self._word, *self._key()

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._word, rules, misere, input, output, given = state
        self._function = rules if callable(rules) else None
        own = None if callable(rules) else _native.Rules(rules, True, Budget({}, math.inf))
        self._build(
            own,
            misere,
            input,
            output,
            {name: _Spelt(own) if isinstance(own, str) else own for name, own in given},
        )

    def __repr__(self) -> str:
        name = (
            getattr(self._function, "__name__", repr(self._function))
            if self._function
            else repr(self._word or self.rules)
        )
        given = [f"{name}={value}" for name, value in self._given.items()]
        return f"Game({', '.join([name, *given, *['misere=True'] * self.misere])})"


class _Spelt:
    """A parameter's value as it is typed."""

    def __init__(self, text: str) -> None:
        self.text = text
