"""A game that is a Python function, for the length of one question."""

import time
from collections.abc import Callable, Hashable, Iterable
from typing import Any

from ._limits import Budget
from .errors import InputError, MemoryLimitError, TimeLimitError

Function = Callable[[Any], Iterable[Any] | None]

# About what a small position takes here, and a part of an option.
POSITION_BYTES = 300
PART_BYTES = 80
# A function may yield for ever, so the limits are looked at after so many parts.
BETWEEN_CHECKS = 4096


class Numbering:
    """Gives each position a number, which is all that the library sees of it."""

    def __init__(self, function: Function, budget: Budget) -> None:
        self._function = function
        self.positions: list[Hashable] = []
        self._numbers: dict[Hashable, int] = {}
        self._options: dict[int, list[list[int]]] = {}
        self._parts = 0
        self.start(budget)

    def start(self, budget: Budget) -> None:
        """Starts the clock of a question."""
        self._budget, self._deadline = budget, time.monotonic() + budget.timeout

    def number(self, position: Hashable) -> int:
        try:
            own = self._numbers.setdefault(position, len(self.positions))
        except TypeError:
            help = "use tuples and frozen sets; a list stands for the independent parts that a move leaves"
            raise InputError(f"the position {position!r} cannot be hashed", help) from None
        if own == len(self.positions):
            self.positions.append(position)
        return own

    def _spend(self, parts: int) -> None:
        before, self._parts = self._parts, self._parts + parts
        if before // BETWEEN_CHECKS == self._parts // BETWEEN_CHECKS:
            return
        reached = f"the search reached {len(self.positions)} positions"
        if time.monotonic() > self._deadline:
            raise TimeLimitError(f"no answer within the time limit of {self._budget.timeout:g} s; {reached}")
        if POSITION_BYTES * len(self.positions) + PART_BYTES * self._parts > self._budget.memory:
            raise MemoryLimitError(f"this needs more than {self._budget.memory} bytes of memory; {reached}")

    def options(self, number: int) -> list[list[int]]:
        if number not in self._options:
            # A slow function is asked about few positions, so each counts for much.
            self._spend(BETWEEN_CHECKS if time.monotonic() > self._deadline else 1)
            found, options = self._function(self.positions[number]), []
            for option in () if found is None else found:
                options.append(
                    [self.number(part) for part in (option if isinstance(option, list) else [option])]
                )
                self._spend(1 + len(options[-1]))
            self._options[number] = options
        return self._options[number]

    def label(self, number: int) -> str:
        # Parts are told apart by the spaces between them.
        return repr(self.positions[number]).replace(", ", ",")
