"""A table as a NumPy array."""

from __future__ import annotations

import itertools
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._limits import hand_out
from ._results import badge
from ._spelling import number, whole

# A notebook shows so many rows and columns, and ten heaps in a row.
SHOWN = 40
ROW = 10


def _has_guess(value: object) -> bool:
    if isinstance(value, list | tuple):
        return any(map(_has_guess, value))
    return getattr(value, "status", None) == "conjectured"


class Table(np.ndarray[Any, np.dtype[Any]]):
    """Values by position, in the narrowest type that holds them. Index 0 is the position `first`.

    A position that is not legal has `Table.ILLEGAL`, and one with a move that wins at once `Table.WIN`.
    """

    ILLEGAL = -1
    WIN = -2

    status: str
    """An array that NumPy computes from a conjectured table is conjectured too."""
    first: tuple[int, ...] | None
    """`None` for a slice, or anything else that is made from a table."""

    @classmethod
    def _of(cls, values: NDArray[Any], status: str, first: tuple[int, ...] | None) -> Table:
        own = values.view(cls)
        own.status, own.first = hand_out(status), first
        return own

    def __array_finalize__(self, source: Any) -> None:
        self.status, self.first = getattr(source, "status", "computed"), None

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        if array.ndim == 0:
            return array[()]
        own = super().__array_wrap__(array, context, return_scalar)
        if context and _has_guess(context[1]):
            own.status = "conjectured"  # type: ignore[attr-defined]
        return own

    def __array_function__(self, function: Any, types: Any, arguments: Any, keywords: Any) -> Any:
        own = super().__array_function__(function, types, arguments, keywords)
        if isinstance(own, np.ndarray) and _has_guess([*arguments, *keywords.values()]):
            return Table._of(own, "conjectured", None)
        return own

    def __setitem__(self, where: Any, values: Any) -> None:
        super().__setitem__(where, values)
        changed: object = self if _has_guess(values) else None
        while isinstance(changed, Table):
            changed.status, changed = "conjectured", changed.base

    def __reduce_ex__(self, _: object) -> tuple[Any, ...]:
        return Table._of, (np.asarray(self), self.status, self.first)

    def __repr__(self) -> str:
        return f"Table({np.array2string(np.asarray(self), separator=', ', prefix='Table(')}, {self.status})"

    def __str__(self) -> str:
        return str(np.asarray(self)) + " (conjectured)" * (self.status == "conjectured")

    def _repr_html_(self) -> str | None:
        if self.first is None or len(self.first) != self.ndim or self.ndim > 2:
            return None
        is_flat = self.ndim == 1
        rows = (
            [self[at : at + ROW] for at in range(0, min(len(self), SHOWN * ROW), ROW)]
            if is_flat
            else self[:SHOWN, :SHOWN]
        )
        heads = [f"+{at}" if is_flat else number(self.first[1] + at) for at in range(len(rows[0]))]
        labels = map(number, itertools.count(self.first[0], ROW if is_flat else 1))
        lines = ["<th></th>" + "".join(f"<th>{head}</th>" for head in heads)]
        lines += [f"<th>{next(labels)}</th>" + "".join(map(_cell, row.tolist())) for row in rows]
        more = f" the first of {self.size:,} values" if sum(map(len, rows)) < self.size else ""
        return f"{badge(self.status)}{more}<table>{''.join(f'<tr>{line}</tr>' for line in lines)}</table>"


def _cell(value: int) -> str:
    marks = {0: '<b style="color:#d9601f">0</b>', Table.ILLEGAL: "·", Table.WIN: "win"}
    return f"<td>{marks.get(value) or number(value)}</td>"


def of_integers(values: list[int]) -> NDArray[Any]:
    return np.array(values, dtype=np.int64 if max(values, default=0) < 2**63 else object)


def from_native(native: _native.Table) -> Table:
    status, _, *corners = native.about()
    first, last = (tuple(map(whole, corner.split(","))) for corner in corners)
    cells, *marks = native.take_cells()
    values = of_integers(cells) if isinstance(cells, list) else np.asarray(cells)
    legal, hot = (np.asarray(own).astype("<u8").view(np.uint8) for own in marks)
    if legal.size:
        is_void = np.unpackbits(~legal, count=values.size, bitorder="little").view(bool)
        if is_void.any() and values.dtype.kind == "u":
            # Mostly the sign fits into the same memory.
            size = values.itemsize
            values = (
                values.view(f"i{size}")
                if values.max() < 1 << (8 * size - 1)
                else values.astype(f"i{2 * size}")
            )
        if is_void.any():
            values[is_void] = Table.ILLEGAL
    if hot.any():
        values[np.unpackbits(hot, count=values.size, bitorder="little").view(bool)] = Table.WIN
    return Table._of(
        values.reshape([high - low + 1 for low, high in zip(first, last, strict=True)]), status, first
    )
