"""Solves impartial games by Sprague–Grundy theory. Every answer is computed, proved or conjectured, and says which.

>>> import grundy
>>> game = grundy.Game("take 1..n/2")
>>> game.value(10**30)
500000000000000000000000000000: the first player wins (proved)
"""

import importlib
from typing import TYPE_CHECKING

from . import _native
from .errors import GrundyError, InputError, MemoryLimitError, NoAnswerError, TimeLimitError

if TYPE_CHECKING:
    from ._game import Game, catalogue
    from ._graph import Graph
    from ._limits import Progress, limits
    from ._results import (
        Check,
        Code,
        Conjectured,
        Count,
        Evaluation,
        Infinite,
        Judgement,
        Pattern,
        Picture,
        Quotient,
        Summary,
    )
    from ._sums import Move, Position, Solution, play, solve
    from ._survey import Survey, survey
    from ._table import Table
else:
    # The command starts from this package too, and should not wait for what it does not use.
    _HOMES = {
        "_game": "Game catalogue",
        "_graph": "Graph",
        "_limits": "Progress limits",
        "_results": "Check Code Conjectured Count Evaluation Infinite Judgement Pattern Picture Quotient Summary",
        "_sums": "Move Position Solution play solve",
        "_survey": "Survey survey",
        "_table": "Table",
    }

    def __getattr__(name: str) -> object:
        for module, names in _HOMES.items():
            if name in names.split():
                return globals().setdefault(
                    name, getattr(importlib.import_module(f".{module}", __name__), name)
                )
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


__version__ = _native.version()
__all__ = [
    "Check", "Code", "Conjectured", "Count", "Evaluation", "Game", "Graph", "GrundyError", "Infinite", "InputError",
    "Judgement", "MemoryLimitError", "Move", "NoAnswerError", "Pattern", "Picture", "Position", "Progress", "Quotient",
    "Solution", "Summary", "Survey", "Table", "TimeLimitError", "catalogue", "limits", "play", "solve", "survey",
]  # fmt: skip
