"""One question about many games."""

from __future__ import annotations

import inspect
import os
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Executor, Future, ThreadPoolExecutor, as_completed
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, fields, replace
from typing import TYPE_CHECKING, Any

from ._game import Game
from ._identity import digest, identity
from ._limits import Budget, Scope, Stopped, within
from ._results import Answer, Conjectured, Quotient
from ._store import Record, Store, marked, plain
from .errors import InputError, NoAnswerError

if TYPE_CHECKING:
    import pandas

Question = str | Callable[..., object]

METHODS = "pattern", "quotient", "value", "solve", "count", "check", "summary", "table", "judge", "export"
# The columns that every row has.
COLUMNS = "game", "status", "error", "seconds"
# Fields of answers that only repeat others.
LEFT_OUT = "status", "text", "explanation", "positions", "parts"
# Seconds between two lines of progress, on a terminal or in a notebook, and in a log.
PACE = 0.2
PACE_IN_LOG = 10.0


class Survey(list[dict[str, Any]]):
    """A dictionary for each game, in the order of the games. `pandas.DataFrame` takes it as it is."""

    def to_pandas(self) -> pandas.DataFrame:
        """A frame in which a missing number does not turn its column into floats."""
        import pandas

        return pandas.DataFrame(self, dtype=object).convert_dtypes()

    def __repr__(self) -> str:
        kinds = [row["status"] or ("answered" if row["error"] is None else "with no answer") for row in self]
        return f"<Survey of {len(self)} games: {', '.join(f'{kinds.count(own)} {own}' for own in sorted(set(kinds)))}>"


def _status(value: object, seen: set[str]) -> str | None:
    """That of the answer, or for a function's own result the weakest of all that it has seen."""
    own = getattr(value, "status", None)
    seen = {own} | (seen & {Conjectured.status}) if isinstance(own, str) else seen
    return next((own for own in ("conjectured", "refuted", "proved", "computed") if own in seen), None)


def _columns(value: object) -> dict[str, Any]:
    if isinstance(value, Answer):
        value = {own.name: getattr(value, own.name) for own in fields(value) if own.name not in LEFT_OUT}
    named = value if isinstance(value, Mapping) else {"answer": value}
    return {f"{name}_" if name in COLUMNS else str(name): plain(own) for name, own in named.items()}


@dataclass(frozen=True)
class _Task:
    question: Question
    arguments: tuple[Any, ...]
    keywords: dict[str, Any]
    timeout: float
    memory: int
    stop: threading.Event | None = None

    def failure(self, name: str, error: BaseException, seconds: float = 0.0) -> Record:
        outcome = (
            "settled"
            if isinstance(error, InputError)
            else "open"
            if isinstance(error, NoAnswerError)
            else "failed"
        )
        text = error.message if isinstance(error, InputError | NoAnswerError) else str(error)
        return Record(
            name, None, {}, f"{type(error).__name__}: {text}", outcome, seconds, self.timeout, self.memory
        )

    def run(self, name: str, given: Any) -> Record:
        started, seen = time.monotonic(), set[str]()
        scope = Scope(
            {"timeout": self.timeout, "memory": self.memory, "threads": 1},
            started + self.timeout,
            self.stop,
            seen,
        )
        try:
            with within(scope):
                game = given if isinstance(given, Game) else Game(given)
                ask = getattr(Game, self.question) if isinstance(self.question, str) else self.question
                value = ask(game, *self.arguments, **self.keywords)
            status, answer = _status(value, seen), _columns(value)
        except (KeyboardInterrupt, SystemExit, Stopped):
            raise
        # A panic of the library is no `Exception`, and is one game's failure like any other.
        except BaseException as error:  # noqa: BLE001
            return self.failure(name, error, time.monotonic() - started)
        is_bounded = (
            isinstance(self.question, str) and (*self.arguments, self.keywords.get("to"))[0] is not None
        )
        is_partial = isinstance(value, Quotient) and not value.complete and not is_bounded
        outcome = "open" if status == Conjectured.status or is_partial else "settled"
        return Record(
            name, status, answer, None, outcome, time.monotonic() - started, self.timeout, self.memory
        )

    def is_due(self, record: Record | None) -> bool:
        if record is None or record.outcome == "failed":
            return True
        return record.outcome == "open" and (self.timeout > record.timeout or self.memory > record.memory)


def _described(question: Question, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> str:
    """Refuses a question that every game would fail in the same way."""
    if isinstance(question, str) and question not in METHODS:
        raise InputError(
            f"{question!r} is no question", f"give a function of a game, or one of {', '.join(METHODS)}"
        )
    bound = inspect.signature(getattr(Game, question) if isinstance(question, str) else question).bind(
        None, *arguments, **keywords
    )
    if isinstance(question, str):
        Budget(bound.arguments.get("limits", {}))
    words = [
        *map(identity, arguments),
        *(f"{name}={identity(value)}" for name, value in sorted(keywords.items())),
    ]
    return f"{question if isinstance(question, str) else identity(question)}({', '.join(words)})"


def _keyed(games: Iterable[Any]) -> Iterator[tuple[str, str, Any]]:
    """The name of each game, what the store knows it by, and the game."""
    if isinstance(games, str | Game):
        raise TypeError("a survey takes several games: put this one in a list")
    named = (
        games.items()
        if isinstance(games, Mapping)
        else ((own if isinstance(own, str) else repr(own), own) for own in games)
    )
    for name, game in named:
        if isinstance(game, os.PathLike) or (isinstance(game, str) and game.lower().endswith(".game")):
            # A worker may not see the file, and it may change between runs. If it is at fault, its row will say so.
            with suppress(OSError, InputError):
                game = Game(game)
        yield str(name), game if isinstance(game, str) else digest(identity(game)), game


@contextmanager
def _executor(client: Any, workers: int | None, task: _Task) -> Iterator[tuple[Executor, _Task]]:
    if client is not None:
        # Waiting for it would mean waiting for the cluster. What is left is cancelled, one future at a time.
        yield client.get_executor(pure=False), task
        return
    # The library works without the GIL, so threads use all cores, and nothing need be pickled.
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    stop = threading.Event()
    with ThreadPoolExecutor(cores if workers is None else workers) as pool:
        try:
            yield pool, replace(task, stop=stop)
        finally:
            stop.set()


def _line() -> Callable[[int, int], None]:
    """Shows progress on stderr."""
    is_live = sys.stderr.isatty() or "ipykernel" in sys.modules
    started, shown = time.monotonic(), -PACE_IN_LOG

    def show(done: int, total: int) -> None:
        nonlocal shown
        seconds = time.monotonic() - started
        if done == total or seconds - shown >= (PACE if is_live else PACE_IN_LOG):
            shown, end = seconds, "" if is_live and done < total else "\n"
            print(
                "\r" * is_live + f"survey: {done} of {total} games, {seconds:.0f} s",
                end=end,
                file=sys.stderr,
                flush=True,
            )

    return show


def survey(
    games: Iterable[Any],
    question: Question = "pattern",
    *arguments: Any,
    store: str | os.PathLike[str] | None = None,
    timeout: float = 10,
    memory: int | str = "1G",
    workers: int | None = None,
    client: Any = None,
    progress: bool | Callable[[int, int], object] = True,
    **keywords: Any,
) -> Survey:
    """Asks one question of many games, each on one thread within `timeout` and `memory`, and gives a row for each.

    `games` holds what `Game` takes, or games, or is a dictionary of names and those. `question` is the name of a method
    of `Game`, or a function of a game. Other arguments go to it.

    It runs on `workers` local cores, by default all, or on the cluster of a Dask `client`. Rows go into the SQLite file
    `store` as they arrive. A later run asks only about the games that it lacks, and those that a larger budget may settle.
    """
    budget, described = (
        Budget({"timeout": timeout, "memory": memory}),
        _described(question, arguments, keywords),
    )
    task, listed = _Task(question, arguments, keywords, budget.timeout, budget.memory), list(_keyed(games))
    show = progress if callable(progress) else _line() if progress else lambda *_: None
    with closing(Store(store, described)) as file, _executor(client, workers, task) as (executor, task):
        records, distinct = file.records(), {key: (name, game) for name, key, game in listed}
        futures: dict[Future[Record], str] = {}
        try:
            for key, (name, game) in distinct.items():
                if task.is_due(records.get(key)):
                    futures[executor.submit(task.run, name, game)] = key
            show(len(distinct) - len(futures), len(distinct))
            for done, future in enumerate(as_completed(futures), len(distinct) - len(futures) + 1):
                key, error = futures[future], future.exception()
                record, earlier = (
                    task.failure(distinct[key][0], error) if error else future.result(),
                    records.get(key),
                )
                if earlier and earlier.error is None and record.error is not None:
                    # A conjecture is worth more than a failure to better it.
                    record = (
                        earlier
                        if record.outcome == "failed"
                        else replace(earlier, timeout=record.timeout, memory=record.memory)
                    )
                file.put(key, record)
                records[key] = record
                show(done, len(distinct))
        finally:
            for future in futures:
                future.cancel()
    blank = dict.fromkeys(name for _, key, _ in listed for name in records[key].answer)
    rows = ((name, records[key]) for name, key, _ in listed)
    return Survey(
        {
            "game": name,
            "status": own.status,
            **blank,
            **marked(own.answer, own.status),
            "error": own.error,
            "seconds": own.seconds,
        }
        for name, own in rows
    )
