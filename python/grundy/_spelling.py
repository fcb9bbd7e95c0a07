"""Python's values as the rule language spells them, and back."""

import numbers
import operator
from collections.abc import Callable, Iterable, Mapping
from collections.abc import Set as AbstractSet
from decimal import Decimal
from typing import Any, NamedTuple

from .errors import InputError

# The language nests no deeper, and a list may hold itself.
MAX_DEPTH = 17
# Every float below this that looks whole is the number that was typed.
EXACT_FLOATS = 2**53


class Kind(NamedTuple):
    """What an entry of a position, or a parameter, holds."""

    is_number: bool
    may_be_text: bool
    has_vertices: bool


def whole(digits: str) -> int:
    """Like `int`, which refuses more than 4,300 digits."""
    return int(Decimal(digits))


def number(value: Any) -> str:
    """An integer, or a text that the language reads as one, such as "1e18"."""
    if isinstance(value, str):
        return value
    if isinstance(value, float) and not (value.is_integer() and abs(value) < EXACT_FLOATS):
        raise InputError(f"{value!r} is a float, which is not exact", "write an integer, such as `10**18`")
    try:
        return f"{Decimal(int(value) if isinstance(value, float) else operator.index(value)):f}"
    except TypeError:
        raise TypeError(f"expected an integer, and got {value!r}") from None


def quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'


def _items(value: Iterable[Any], each: Callable[[Any], str]) -> str:
    return (
        f"{{{','.join(sorted(map(each, value), key=lambda text: (len(text), text)))}}}"
        if isinstance(value, AbstractSet)
        else f"[{','.join(map(each, value))}]"
    )


def _data(value: Any, depth: int = 0) -> str:
    if depth > MAX_DEPTH:
        raise InputError("lists stand too deep", "the limit is 16")
    if isinstance(value, str):
        return quoted(value)
    if isinstance(value, range) and value.step == 1:
        return f"[{number(value.start)}..{number(value.stop - 1)}]"
    if isinstance(value, numbers.Number | Mapping) or not isinstance(value, Iterable):
        return number(value)
    return _items(value, lambda item: _data(item, depth + 1))


def spell(value: Any, kind: Kind, name_of: Callable[[Any], str]) -> str:
    """A text is passed on as it is, unless it is a text or a vertex that is meant."""
    if kind.has_vertices and (kind.is_number or not isinstance(value, str)):
        return quoted(name_of(value)) if kind.is_number else _items(value, lambda own: quoted(name_of(own)))
    return value if isinstance(value, str) and not kind.may_be_text else _data(value)


def with_vertices(value: Any, vertices: tuple[Any, ...]) -> Any:
    """A number that is no vertex stays."""
    if isinstance(value, tuple | frozenset):
        return type(value)(with_vertices(item, vertices) for item in value)
    return vertices[value] if isinstance(value, int) and 0 <= value < len(vertices) else value
