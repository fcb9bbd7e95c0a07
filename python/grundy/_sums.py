"""Positions on any board, their sums, and play."""

from __future__ import annotations

import operator
from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Literal

from . import _native
from ._function import Function, Numbering
from ._limits import Budget, Limits
from ._results import Answer, Evaluation, Infinite, Winner, read, value_of
from ._spelling import number
from .errors import InputError

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Board(ABC):
    """What games and graphs have in common."""

    _misere: bool
    _function: Function | None = None

    @property
    def misere(self) -> bool:
        """Whether the last player to move loses."""
        return self._misere

    @abstractmethod
    def __call__(self, *entries: Any) -> Position: ...

    @abstractmethod
    def _part(self, value: Any) -> _native.Part:
        """Not for a function."""

    @abstractmethod
    def _value(self, part: _native.Part) -> Any:
        """The inverse of `_part`."""

    def value(self, *entries: Any, certain: bool = False, **limits: Unpack[Limits]) -> Evaluation:
        """What one position is worth. With `certain`, a conjecture will not do."""
        budget = Budget(limits)
        said, _ = NativeSum([self(*entries)], False, budget).own.solve(0, False, certain, budget)
        return Evaluation._of(read(said)[0]["components"][0])

    def solve(
        self,
        *positions: Any,
        all_moves: bool = False,
        explain: bool = False,
        certain: bool = False,
        **limits: Unpack[Limits],
    ) -> Solution:
        """The winner of a sum of this game's positions, or of its start, and a winning move."""
        parts = [self(own) for own in positions] or [self()]
        return solve(parts, all_moves=all_moves, explain=explain, certain=certain, **limits)


@dataclass(frozen=True, repr=False)
class Position:
    """A part of a sum, as a game or a graph gives it when it is called. `position * k` is k copies of it."""

    game: Board
    value: Any
    """A number, a tuple for several entries or a list, a frozen set, a text, a vertex, or a range of heaps."""
    copies: int = 1

    def __mul__(self, copies: int) -> Position:
        return replace(self, copies=self.copies * operator.index(copies))

    __rmul__ = __mul__

    def __repr__(self) -> str:
        shown = (
            number(self.value) if type(self.value) is int else repr(self.value).replace("frozenset", "set")
        )
        return shown if self.copies == 1 else f"{number(self.copies)} copies of {shown}"


@dataclass(frozen=True, repr=False)
class Move:
    """One copy of the part with the index `part` gives way to the parts `to`."""

    part: int
    before: Position
    to: tuple[Position, ...]
    wins_at_once: bool

    def __repr__(self) -> str:
        left = "win" if self.wins_at_once else " + ".join(map(repr, self.to)) or "nothing"
        return f"part {self.part}: {self.before!r} → {left}"


class MisereSum(list[Position]):
    """Positions that stay in misère play when they are solved or played."""


@dataclass(frozen=True, repr=False)
class Solution(Answer):
    """The answer for a sum."""

    winner: Winner
    value: int | Infinite | None
    moves: tuple[Move, ...]
    positions: tuple[Position, ...]
    parts: tuple[Evaluation, ...]
    """What one copy of each position is worth."""
    shortfall: str | None
    """Why `moves` has fewer than were asked for, if it has."""
    misere: bool

    def __bool__(self) -> bool:
        raise TypeError("a solution is neither true nor false: look at its `winner`")

    @property
    def move(self) -> Move | None:
        """A move that keeps the win or the draw, if there is one."""
        return self.moves[0] if self.moves else None

    def after(self, move: Move) -> list[Position]:
        """The sum that a move leaves."""
        moved = self.positions[move.part]
        kept = [replace(moved, copies=moved.copies - 1)] * (moved.copies > 1)
        left = [*self.positions[: move.part], *kept, *move.to, *self.positions[move.part + 1 :]]
        return [] if move.wins_at_once else MisereSum(left) if self.misere else left


class NativeSum:
    def __init__(self, positions: list[Position], misere: bool, budget: Budget) -> None:
        kinds = {own.game.misere for own in positions}
        if len(kinds) > 1 and not misere:
            help = (
                "who wins at the end is a rule of the whole sum: give `misere=True`, or play none of them so"
            )
            raise InputError("only some games of this sum are misère", help)
        functions = list(dict.fromkeys(own.game._function for own in positions if own.game._function))
        self.numberings = {function: Numbering(function, budget) for function in functions}

        def given(own: Position) -> _native.Part | tuple[int, int]:
            if function := own.game._function:
                return functions.index(function), self.numberings[function].number(own.value)
            return own.game._part(own.value)

        parts = [(given(own), number(own.copies)) for own in positions]
        self.misere = misere or True in kinds
        self.own = _native.Sum(parts, list(self.numberings.values()), self.misere)

    def position(self, game: Board, part: _native.Part | int, copies: int) -> Position:
        if isinstance(part, int) and game._function:
            return Position(game, self.numberings[game._function].positions[part], copies)
        assert not isinstance(part, int)
        return Position(game, game._value(part), copies)


def _flat(given: tuple[Position | Iterable[Position], ...], misere: bool) -> tuple[list[Position], bool]:
    positions = [one for own in given for one in (own if isinstance(own, Iterable) else [own])]
    for own in positions:
        if not isinstance(own, Position):
            raise TypeError(f"{own!r} is no position: call a game to get one, as in `game(10)`")
    return positions, misere or any(isinstance(own, MisereSum) for own in given)


def solve(
    *positions: Position | Iterable[Position],
    misere: bool = False,
    all_moves: bool = False,
    explain: bool = False,
    certain: bool = False,
    **limits: Unpack[Limits],
) -> Solution:
    """The winner of a sum of positions of any games, and a winning move, as in `solve(nim(3), kayles(7))`."""
    budget, (parts, misere) = Budget(limits), _flat(positions, misere)
    native = NativeSum(parts, misere, budget)
    said, left = native.own.solve(1 + all_moves, explain, certain, budget)
    own, text = read(said)

    def move(made: dict[str, Any], to: list[tuple[_native.Part | int, int]]) -> Move:
        before = replace(parts[made["component"]], copies=1)
        return Move(
            made["component"], before, tuple(native.position(before.game, *one) for one in to), "win" in made
        )

    moves, worths = tuple(map(move, own["moves"], left)), tuple(map(Evaluation._of, own["components"]))
    is_short = own.get("move_count", "") is None or (own["winner"] != "second" and not moves)
    shortfall = "; ".join(said[2]) if is_short and said[2] else None
    return Solution(
        own["status"],
        text,
        own["winner"],
        value_of(own["value"], own["status"]),
        moves,
        tuple(parts),
        worths,
        shortfall,
        native.misere,
    )


def play(
    *positions: Position | Iterable[Position],
    first: Literal["you", "computer"] = "you",
    misere: bool = False,
    **limits: Unpack[Limits],
) -> None:
    """Plays a sum against you, by `input` and `print`. The limits are those of each move."""
    if first not in ("you", "computer"):
        raise InputError(f"{first!r} is no player", 'give "you" or "computer"')
    native = NativeSum(*_flat(positions, misere), Budget(limits))

    def budget() -> Budget:
        own = Budget(limits)
        for numbering in native.numberings.values():
            numbering.start(own)
        return own

    dialogue = native.own.dialogue(budget())
    lines, awaits = dialogue.open(first == "you", budget())
    while True:
        print(*lines, sep="\n")
        if not awaits:
            return
        try:
            line = input("Your move: ")
        except EOFError:
            line = "quit"
        lines, awaits = dialogue.reply(line, budget())
