"""Surveys on local cores and on a real cluster, and what they survive."""

import functools
import os
import signal
import sqlite3
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np
import pandas
import pytest
from distributed import Client

import grundy
from grundy import Game, survey

# With their published preperiods and periods.
PERIODS = {"0.77": (71, 12), "0.07": (53, 34), "0.137": (52, 34), "0.4": (54, 34), "0.15": (1, 10)}
SUBTRACTIONS = [f"take 1, {k}" for k in range(2, 42)]


def periods(rows: grundy.Survey) -> dict[str, tuple[int, int]]:
    return {row["game"]: (row["preperiod"], row["period"]) for row in rows if row["status"] == "proved"}


def asked(games: Any, *arguments: Any, **keywords: Any) -> tuple[int, grundy.Survey]:
    """How many games a survey has had to ask about, and its rows."""
    steps: list[int] = []
    rows = survey(games, *arguments, progress=lambda done, _: steps.append(done), **keywords)
    return len(steps) - 1, rows


def test_rows_load_into_pandas_and_a_failure_is_a_row(capsys: pytest.CaptureFixture[str]) -> None:
    rows = survey([*PERIODS, "take 1..", "take ((", "0.007"], timeout=1)
    assert periods(rows).items() >= PERIODS.items() and "8 of 8 games" in capsys.readouterr().err
    assert [row["error"].split(":")[0] for row in rows[-2:]] == ["InputError", "TimeLimitError"]
    frame = rows.to_pandas().set_index("game")
    assert (frame.period["0.77"], str(frame.period.dtype), len(pandas.DataFrame(rows))) == (12, "Int64", 8)


def test_questions_are_methods_or_functions(tmp_path: Path) -> None:
    games = {"six": Game("osho", b=6), "two": Game("osho", b=2), "nim": "nim", "own": lambda n: range(n)}
    for expected in (4, 0):
        count, rows = asked(games, "value", 13, store=tmp_path / "s")
        assert (count, [row["value"] for row in rows]) == (expected, [2, 1, 13, 13])
    for size in (10**5000, 7):
        for expected in (1, 0):
            count, rows = asked(
                ["nim"], lambda game, own=size: {"far": game.value(own).value}, store=tmp_path / "s"
            )
            assert (count, rows[0]["far"]) == (expected, size)
    assert survey(["nim"], lambda _: 1 // 0)[0]["error"].startswith("ZeroDivisionError")
    with pytest.raises(TypeError):
        survey(["nim"], "count")


def test_a_larger_budget_retries_only_what_is_not_settled(tmp_path: Path) -> None:
    games, store = ["0.77", "take ((", "0.007", "'); DROP TABLE results; --"], tmp_path / "s"
    assert [asked(games, store=store, timeout=seconds)[0] for seconds in (0.5, 0.5, 0.2, 0.6)] == [4, 0, 0, 1]
    few, many = (
        asked(["nim", "squares"], "summary", 10**6, store=store, memory=size) for size in ("1M", "1G")
    )
    assert few[1][1]["error"].startswith("MemoryLimitError") and many[1][1]["count"] == 10**6 + 1
    guessed = ["require n >= 1; take d for d in divisors(n) if d < n"]
    runs = [asked(guessed, "value", 2**200, store=store, timeout=seconds) for seconds in (60, 60, 61)]
    assert [(count, repr(rows[0]["value"])) for count, rows in runs] == [
        (own, "200 (conjectured)") for own in (1, 0, 1)
    ]


def test_a_survey_that_is_killed_goes_on_and_loses_no_row(tmp_path: Path) -> None:
    kill = "lambda done, _: done == 17 and os.kill(os.getpid(), 9)"
    script = f"import os, grundy; grundy.survey({SUBTRACTIONS}, store='s', progress={kill})"
    assert subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=False).returncode != 0
    count, rows = asked(SUBTRACTIONS, store=tmp_path / "s")
    assert (count, periods(rows)) == (len(SUBTRACTIONS) - 17, periods(survey(SUBTRACTIONS)))


def test_ctrl_c_stops_the_games_that_are_running(tmp_path: Path) -> None:
    def interrupt(done: int, _: int) -> None:
        if done:
            signal.raise_signal(signal.SIGINT)

    with pytest.raises(KeyboardInterrupt):
        survey(
            ["0.007", "0.77", "0.6", "0.06"],
            store=tmp_path / "s",
            timeout=10**6,
            workers=2,
            progress=interrupt,
        )
    assert asked(["0.77"], store=tmp_path / "s")[0] == 0


def test_a_file_of_the_first_format_opens_and_others_are_left_alone(tmp_path: Path) -> None:
    with closing(sqlite3.connect(tmp_path / "old")) as file:
        file.executescript(Path(__file__).with_name("survey-1.sql").read_text())
    count, rows = asked(["0.77", "0.6", Game("osho", b=6)], store=tmp_path / "old", timeout=0.5)
    assert (count, [row["period"] for row in rows]) == (0, [12, None, 7])
    (tmp_path / "text").write_text("game,period\n" * 99)
    for name, script in (("old", "PRAGMA user_version = 2"), ("other", "CREATE TABLE t (x)")):
        with closing(sqlite3.connect(tmp_path / name)) as file:
            file.executescript(script)
    for name, cause in (("old", "format 2"), ("other", "not of surveys"), ("text", "not a database")):
        before = (tmp_path / name).read_bytes()
        with pytest.raises(grundy.InputError, match=cause):
            survey(["nim"], store=tmp_path / name)
        assert (tmp_path / name).read_bytes() == before


@pytest.fixture(scope="module")
def client() -> Iterator[Client]:
    with Client(
        n_workers=3, threads_per_worker=1, processes=True, host="127.0.0.1", dashboard_address=None
    ) as own:
        yield own


def test_a_cluster_gives_the_same_periods(client: Client) -> None:
    assert periods(survey(PERIODS.keys(), client=client)) == PERIODS
    rows = survey(
        map(Game, SUBTRACTIONS), lambda game: {"at": os.getpid(), "own": game.pattern().period}, client=client
    )
    assert [row["own"] for row in rows] == [row["period"] for row in survey(SUBTRACTIONS)]
    assert len({row["at"] for row in rows} - {os.getpid()}) > 1


def test_a_lost_worker_loses_no_row(client: Client, tmp_path: Path) -> None:
    def question(game: Game, mark: Path) -> grundy.Pattern:
        if game.rules == "take 1, 9" and not mark.exists():
            mark.touch()
            os.kill(os.getpid(), 9)
        return game.pattern()

    rows = survey(SUBTRACTIONS, question, tmp_path / "mark", client=client, store=tmp_path / "s")
    assert (tmp_path / "mark").exists() and periods(rows) == periods(survey(SUBTRACTIONS))


def taking(amounts: Any) -> Game:
    return Game(lambda n: [n - k for k in amounts if k <= n])


def capped(most: int) -> Game:
    @functools.wraps(taking)
    def options(n: int) -> range:
        return range(max(0, n - most), n)

    return Game(options)


def test_games_that_differ_in_anything_share_no_row(tmp_path: Path) -> None:
    def games() -> list[Game]:
        kinds: list[Callable[[range], object]] = [list, set, lambda own: own, np.array, dict.fromkeys]
        return [
            *(taking(kind(range(1, k + 1))) for kind in kinds for k in (1, 2, 3)),
            *map(capped, (1, 2, 3)),
        ]

    for expected in (18, 0):
        count, rows = asked(games(), "value", 11, store=tmp_path / "s")
        assert (count, [row["value"] for row in rows]) == (expected, [1, 2, 3] * 6)


def test_a_row_is_not_kept_once_what_it_rests_on_has_changed(tmp_path: Path) -> None:
    store, game = tmp_path / "s", Game("nim", input="case(n)")
    for text, winner in (("1", "First\n"), ("0", "Second\n")):
        (tmp_path / "in").write_text(text)
        assert survey([game], "judge", tmp_path / "in", store=store)[0]["output"] == winner
    sources = [
        "size = np.int64(K)\ndef own(game): return game.value(size)",
        "@functools.cache\ndef size(): return K\ndef own(game): return game.value(size())",
        "class Own:\n    def __call__(self, game): return game.value(K)\nown = Own()",
    ]
    for source in sources:
        for size, expected in ((5, 1), (6, 1), (5, 0)):
            names: dict[str, Any] = {"np": np, "functools": functools, "__name__": "notebook"}
            exec(source.replace("K", str(size)), names)  # noqa: S102
            count, rows = asked(["nim"], names["own"], store=store)
            assert (count, rows[0]["value"]) == (expected, size)
    lock = threading.Lock()
    assert [asked(["nim"], lambda _: lock.locked(), store=store)[0] for _ in range(2)] == [1, 1]


def test_one_conjecture_marks_a_functions_whole_row() -> None:
    guessed = "require n >= 1; take d for d in divisors(n) if d < n"
    rows = survey(
        [guessed, "nim"], lambda game: {"a": game.value(3), "w": game.value(2**200).winner}, timeout=60
    )
    assert [row["status"] for row in rows] == ["conjectured", "proved"]
