"""Answers. Each has its `status`, prints as the command's does, and can be pickled."""

from __future__ import annotations

import html
import json
import os
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from ._limits import hand_out
from ._spelling import number, whole
from .errors import InputError, NoAnswerError

Winner = Literal["first", "second", "draw"]
Said = tuple[str, str, list[str]]

COLOURS = {"conjectured": "#7a5200", "refuted": "#b3261e"}


class Conjectured(int):
    """A number that rests on a conjecture. It counts as an `int`, and says what it is wherever it is shown."""

    status = "conjectured"

    def __repr__(self) -> str:
        return f"{number(self)} (conjectured)"

    def __format__(self, spec: str) -> str:
        return f"{int(self):{spec}} (conjectured)" if spec else repr(self)


@dataclass(frozen=True)
class Infinite:
    """The value of a token from which play can go round. `options` are the finite values that it can move to."""

    options: frozenset[int]

    def __repr__(self) -> str:
        return f"inf{{{' '.join(map(str, sorted(self.options)))}}}"


def integer(digits: str, status: str) -> int:
    return Conjectured(whole(digits)) if status == "conjectured" else whole(digits)


def optional(digits: str | None, status: str = "") -> int | None:
    return None if digits is None else integer(digits, status)


def value_of(text: str | None, status: str) -> int | Infinite | None:
    if text and text.startswith("inf"):
        return Infinite(frozenset(map(int, text[4:-1].split())))
    return optional(text, status)


def need_certainty(status: str, what: str) -> None:
    if status == "conjectured":
        raise NoAnswerError(
            f"{what} is only conjectured", "with `certain=False` it is given, with that status"
        )


def badge(status: str) -> str:
    style = f"background:{COLOURS.get(status, '#17692f')};color:#fff;border-radius:1em;padding:0.1em 0.7em"
    return f'<b style="{style}">{html.escape(status)}</b>'


def block(text: str) -> str:
    return f'<pre style="white-space:pre-wrap">{html.escape(text)}</pre>'


def read(said: Said) -> tuple[dict[str, Any], str]:
    """The fields of a report, and its text with its notes."""
    return json.loads(said[0]), "\n".join([said[1].rstrip(), *(f"note: {note}" for note in said[2])])


@dataclass(frozen=True, repr=False)
class Answer:
    status: str
    """One of "computed", "proved" and "conjectured"."""
    text: str
    """What the command prints."""

    def __post_init__(self) -> None:
        hand_out(self.status)

    @property
    def is_certain(self) -> bool:
        return self.status != "conjectured"

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return badge(self.status) + block(self.text)


@dataclass(frozen=True, repr=False)
class Evaluation(Answer):
    """What one position is worth. `int()` gives its value, but only if that is certain."""

    value: int | Infinite | None
    """`None` if only the winner is known, or a move wins at once."""
    winner: Winner
    wins_at_once: bool
    reason: str

    @classmethod
    def _of(cls, part: dict[str, Any]) -> Evaluation:
        status, value, is_hot = part["status"], value_of(part["value"], part["status"]), "win" in part
        is_drawn = isinstance(value, Infinite) and 0 not in value.options
        winner: Winner = "second" if value == 0 else "draw" if is_drawn else "first"
        verdict = "a draw" if winner == "draw" else f"the {winner} player wins"
        text = f"{part['value'] or ('win' if is_hot else 'not 0')}: {verdict} ({status})"
        return cls(status, text, value, winner, is_hot, part["reason"])

    def __int__(self) -> int:
        if not self.is_certain or not isinstance(self.value, int):
            raise NoAnswerError(f"this is no certain number: {self.text}", "look at its `value` and `status`")
        return self.value

    def __bool__(self) -> bool:
        raise TypeError("an evaluation is neither true nor false: look at its `winner` or its `value`")


@dataclass(frozen=True, repr=False)
class Pattern(Answer):
    """The law of the values, or of the winner."""

    kind: str
    formula: str | None
    """In the rule language. `None` for an automaton, and for a period that is too long to print."""
    condition: str | None
    preperiod: int | None
    period: int | None
    saltus: int | None
    reason: str
    explanation: tuple[str, ...]

    @classmethod
    def _of(cls, said: Said, steps: list[str]) -> Pattern:
        own, text = read(said)
        preperiod, period, saltus = (
            optional(own.get(name), own["status"]) for name in ("preperiod", "period", "saltus")
        )
        law = own["kind"], own["formula"], own["condition"]
        return cls(own["status"], text, *law, preperiod, period, saltus, own["reason"], tuple(steps))


@dataclass(frozen=True, repr=False)
class Check(Answer):
    """What became of a formula. If it fails, the status is "refuted". It is true if it is proved, and false if refuted."""

    holds: bool
    reason: str
    condition: str | None
    position: Any
    """Where it fails, with which `parameters`, what it has `claimed` there, and the true `value` if that is certain."""
    parameters: dict[str, int]
    claimed: int | None
    value: int | None

    @classmethod
    def _of(cls, said: Said) -> Check:
        own, text = read(said)
        numbers = tuple(map(whole, own["position"].split(","))) if "position" in own else (None,)
        parameters = {name: whole(value) for name, value in own.get("parameters", {}).items()}
        fault = (
            numbers[0] if len(numbers) == 1 else numbers,
            parameters,
            optional(own.get("claimed")),
            optional(own.get("value")),
        )
        return cls(
            own.get("status", "refuted"), text, own["holds"], own["reason"], own.get("condition"), *fault
        )

    def __bool__(self) -> bool:
        if not self.is_certain:
            raise NoAnswerError("the formula is neither proved nor refuted", "look at `holds` and `status`")
        return self.holds


@dataclass(frozen=True, repr=False)
class Count(Answer):
    """How many members of a family the player to move loses and wins."""

    losing: int
    winning: int
    losing_sum: int | None
    winning_sum: int | None

    @classmethod
    def _of(cls, said: Said) -> Count:
        own, text = read(said)
        losing, winning = (integer(own[name], own["status"]) for name in ("losing", "winning"))
        losing_sum, winning_sum = (
            optional(own.get(name), own["status"]) for name in ("losing_sum", "winning_sum")
        )
        return cls(own["status"], text, losing, winning, losing_sum, winning_sum)


@dataclass(frozen=True, repr=False)
class Quotient(Answer):
    """The misère quotient of the heaps up to `to`, or if it is `complete`, of all."""

    order: int
    losing: int
    to: int
    complete: bool
    preperiod: int | None
    period: int | None
    generators: tuple[str, ...]
    relations: tuple[str, ...]
    losing_elements: tuple[str, ...]
    heaps: tuple[str | None, ...]

    @classmethod
    def _of(cls, said: Said) -> Quotient:
        own, text = read(said)
        sizes = whole(own["order"]), whole(own["losing"]), whole(own["to"])
        repeats = own["complete"], optional(own["preperiod"]), optional(own["period"])
        names = (
            tuple(own["generators"]),
            tuple(own["relations"]),
            tuple(own["losing_elements"]),
            tuple(own["heaps"]),
        )
        return cls(own["status"], text, *sizes, *repeats, *names)


@dataclass(frozen=True, repr=False)
class Summary(Answer):
    """A table in a few numbers."""

    count: int
    losing: int
    max: int | None
    argmax: str | None
    checksum: str
    histogram: tuple[int, ...]

    @classmethod
    def _of(cls, said: Said) -> Summary:
        own, text = read(said)
        figures = (
            whole(own["count"]),
            integer(own["losing"], own["status"]),
            optional(own["max"], own["status"]),
        )
        return cls(
            own["status"], text, *figures, own["argmax"], own["checksum"], tuple(map(int, own["histogram"]))
        )


@dataclass(frozen=True, repr=False)
class Judgement(Answer):
    """The `output` for a contest's input."""

    output: str
    cases: int

    @property
    def lines(self) -> list[str]:
        return self.output.splitlines()


class Code(str):
    """Source code, or a table as text. It is a `str` that knows the `status` of what it holds."""

    status: str

    @classmethod
    def _of(cls, text: str, status: str) -> Code:
        own = cls(text)
        own.status = hand_out(status)
        return own

    def _repr_html_(self) -> str:
        return badge(self.status) + block(self)


@dataclass(frozen=True, repr=False)
class Picture(Answer):
    """A picture of values. A notebook shows it, and a terminal gets `text`."""

    svg: str
    png: bytes

    @classmethod
    def _of(cls, drawn: tuple[str, bytes, str], status: str) -> Picture:
        return cls(status, drawn[2].rstrip(), drawn[0], drawn[1])

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a file that ends in .svg or .png, whole or not at all."""
        path = Path(path)
        data = {".svg": self.svg.encode(), ".png": self.png}.get(path.suffix.lower())
        if data is None:
            raise InputError(f"`{path}` does not end in .svg or .png", "the ending chooses the format")
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            Path(folder, path.name).write_bytes(data)
            Path(folder, path.name).replace(path)

    def _repr_mimebundle_(self, **_: object) -> tuple[dict[str, object], dict[str, object]]:
        # The picture has two pixels to one of the screen, and PNG keeps its width at this place.
        return {"image/png": self.png}, {"image/png": {"width": int.from_bytes(self.png[16:20], "big") // 2}}

    # A notebook would prefer it to the picture.
    _repr_html_ = None  # type: ignore[assignment]
