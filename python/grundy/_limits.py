"""What one question may use."""

from __future__ import annotations

import logging
import math
import re
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple, TypedDict

from .errors import InputError

if TYPE_CHECKING:
    from typing_extensions import Unpack

DEFAULT_SECONDS = 10.0
DEFAULT_MEMORY = "4G"
LOG = logging.getLogger("grundy")


class Progress(NamedTuple):
    """How far a long computation has come: `done` of `total`, if that is known, in `unit`."""

    unit: str
    done: int
    total: int | None


class Limits(TypedDict, total=False):
    """The keywords that every question takes. `None` keeps the default."""

    timeout: float | None
    memory: int | str | None
    threads: int | None
    progress: Callable[[Progress], object] | None


class Stopped(BaseException):
    """Ends a question of a survey that is over."""


@dataclass(frozen=True)
class Scope:
    """The defaults of a block. In a survey, all questions about one game also share a deadline, and can be stopped."""

    defaults: Limits
    deadline: float = math.inf
    stop: threading.Event | None = None
    statuses: set[str] | None = None
    """Collects those of all answers that are given in the block."""


_OUTERMOST = Scope({})
_SCOPE: ContextVar[Scope] = ContextVar("grundy.limits")


@contextmanager
def within(scope: Scope) -> Iterator[None]:
    token = _SCOPE.set(scope)
    try:
        yield
    finally:
        _SCOPE.reset(token)


@contextmanager
def limits(**defaults: Unpack[Limits]) -> Iterator[None]:
    """Gives every question in a `with` block these limits, unless it has its own."""
    outer = _SCOPE.get(_OUTERMOST)
    Budget(defaults)
    with within(replace(outer, defaults={**outer.defaults, **defaults})):
        yield


def hand_out(status: str) -> str:
    """Tells a survey what an answer is worth, as its question may pass on a bare part of it."""
    statuses = _SCOPE.get(_OUTERMOST).statuses
    if statuses is not None:
        statuses.add(status)
    return status


def in_bytes(memory: int | str) -> int:
    size = re.fullmatch(r"(\d+\.?\d*) ?([KMGT])(?:I?B)?", memory.upper()) if isinstance(memory, str) else None
    number = float(size[1]) * 1024 ** ("KMGT".index(size[2]) + 1) if size else memory
    if isinstance(number, str) or not number >= 1:
        raise InputError(
            f"{memory!r} is no amount of memory", 'give bytes, or a size with a unit, such as "512M"'
        )
    return int(min(number, 2**63 - 1))


class Budget:
    """Limits as the native module reads them."""

    def __init__(self, given: Limits, seconds: float = DEFAULT_SECONDS) -> None:
        for name in given.keys() - Limits.__annotations__.keys():
            raise TypeError(f"got an unexpected keyword argument {name!r}")
        self._scope = scope = _SCOPE.get(_OUTERMOST)
        timeout, memory = given.get("timeout"), given.get("memory")
        timeout = scope.defaults.get("timeout") if timeout is None else timeout
        memory = scope.defaults.get("memory") if memory is None else memory
        if timeout is not None and not timeout > 0:
            raise InputError(f"the timeout is {timeout}", "give seconds above 0, or `math.inf` for no limit")
        left = max(0.0, round(scope.deadline - time.monotonic(), 2))
        self.timeout = min(float(seconds if timeout is None else timeout), left)
        self.memory = in_bytes(DEFAULT_MEMORY if memory is None else memory)
        self.threads = given.get("threads") or scope.defaults.get("threads")
        if self.threads is not None and not 1 <= self.threads <= 1024:
            raise InputError(f"there cannot be {self.threads} threads", "give a number from 1 to 1024")
        self.is_verbose = LOG.isEnabledFor(logging.DEBUG)
        self._progress = given.get("progress") or scope.defaults.get("progress")

    def tick(self, progress: tuple[str, int, int | None] | None, attempts: list[str]) -> None:
        if self._scope.stop and self._scope.stop.is_set():
            raise Stopped
        for attempt in attempts:
            LOG.debug("%s", attempt)
        if progress and self._progress:
            self._progress(Progress(*progress))
