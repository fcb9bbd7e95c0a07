"""Texts that tell games and questions apart from one run of a program to the next.

Two things with one text share their answers, so whatever cannot be looked into gets a text that nothing else has.
"""

import dis
import hashlib
import site
import sys
import sysconfig
import uuid
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from ._game import Game
from ._graph import Graph
from ._spelling import number

INSTALLED = (
    str(Path(__file__).parent),
    sysconfig.get_path("stdlib"),
    *site.getsitepackages(),
    site.getusersitepackages(),
)
# A longer text gives way to its digest, so that values which share parts stay short.
MAX_TEXT = 200
# What Python itself writes into a class or a module, which may differ between runs.
BOOKKEEPING = (
    "__dict__",
    "__weakref__",
    "__slotnames__",
    "_abc_impl",
    "__firstlineno__",
    "__dataclass_fields__",
)


def digest(data: str | bytes) -> str:
    raw = data.encode(errors="surrogatepass") if isinstance(data, str) else data
    return hashlib.sha256(raw).hexdigest()[:32]


def _is_installed(module: object) -> bool:
    """Such code is known by its name. The user's own may be edited between runs."""
    if module == "__main__" or not isinstance(module, str):
        return False
    file = getattr(sys.modules.get(module), "__file__", None)
    return file.startswith(INSTALLED) if file else module.split(".")[0] in sys.stdlib_module_names


def _globals(code: CodeType) -> Iterator[str]:
    yield from (
        own.argval for own in dis.get_instructions(code) if own.opname in ("LOAD_GLOBAL", "LOAD_NAME")
    )
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _globals(inner)


def _makings(value: Any) -> tuple[Any, ...]:
    """All that decides how a value behaves."""
    if isinstance(value, Game | Graph):
        return value._key()
    if isinstance(value, Path):
        return str(value), value.read_bytes() if value.is_file() else None
    if isinstance(value, CodeType):
        arguments = value.co_argcount, value.co_varnames, getattr(value, "co_exceptiontable", b"")
        return value.co_code, value.co_consts, value.co_names, *arguments
    if isinstance(value, FunctionType):
        cells = [cell.cell_contents for cell in value.__closure__ or ()]
        given = value.__code__, value.__defaults__, value.__kwdefaults__, cells, vars(value)
        if _is_installed(value.__globals__.get("__name__")):
            return value.__module__, value.__qualname__, *given
        return *given, {name: value.__globals__.get(name) for name in _globals(value.__code__)}
    if isinstance(value, MethodType | staticmethod | classmethod):
        return value.__func__, getattr(value, "__self__", None)
    if isinstance(value, property):
        return (value.fget,)
    if isinstance(value, ModuleType):
        names = () if _is_installed(value.__name__) else vars(value).items()
        return value.__name__, {name: own for name, own in names if not name.startswith("__")}
    if isinstance(value, type):
        if _is_installed(value.__module__):
            return value.__module__, value.__qualname__
        return value.__bases__, {name: own for name, own in vars(value).items() if name not in BOOKKEEPING}
    reduced = value.__reduce_ex__(4)
    if isinstance(reduced, str):
        return getattr(value, "__module__", None), reduced, getattr(value, "__wrapped__", None)
    return tuple(list(own) if isinstance(own, Iterator) else own for own in reduced)


def identity(value: object) -> str:
    """Like `repr`, but with no address in it, and of all that the value holds or reads."""
    # The values are kept, so that no other gets their address.
    known: dict[int, tuple[object, str]] = {}

    def text(value: Any, depth: int) -> str:
        kind = type(value)
        if kind in (int, float, str, bool, type(None)):
            return number(value) if kind is int else repr(value)
        if id(value) not in known:
            known[id(value)] = value, f"<cycle to depth {depth}>"
            if kind is bytes:
                items = [digest(value)]
            elif kind in (list, tuple, set, frozenset, dict):
                items = [text(own, depth + 1) for own in (value.items() if kind is dict else value)]
            else:
                items = [text(own, depth + 1) for own in _makings(value)]
            whole = ", ".join(sorted(items) if kind in (set, frozenset) else items)
            known[id(value)] = value, f"{kind.__name__}({whole if len(whole) <= MAX_TEXT else digest(whole)})"
        return known[id(value)][1]

    # An object of any class may refuse in its own way.
    with suppress(Exception):
        return text(value, 0)
    return f"<unknown {uuid.uuid4()}>"
