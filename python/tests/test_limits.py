"""Long work. No test measures time: one that is not stopped would run for hours."""

import logging
import math
import signal
import threading

import pytest

import grundy
from grundy import Game

OFFICERS = Game("officers")


def test_time_and_memory_run_out() -> None:
    with pytest.raises(grundy.TimeLimitError):
        OFFICERS.pattern(timeout=0.1)
    with grundy.limits(memory="1M"), pytest.raises(grundy.MemoryLimitError):
        OFFICERS.table(10**8)
    with grundy.limits(memory="1K"):
        assert OFFICERS.table(5, memory=10**9).size == 6
    for wrong in ({"timeout": 0}, {"timeout": math.nan}, {"memory": "lots"}, {"threads": -1}):
        with pytest.raises(grundy.InputError):
            OFFICERS.table(5, **wrong)


def test_other_threads_run_meanwhile_and_ctrl_c_stops_it() -> None:
    working = threading.Event()

    def interrupt() -> None:
        working.wait()
        signal.raise_signal(signal.SIGINT)

    thread = threading.Thread(target=interrupt)
    thread.start()
    with pytest.raises(KeyboardInterrupt):
        Game("0.007").pattern(timeout=math.inf, progress=lambda now: working.set() if now.done else None)
    thread.join()
    assert OFFICERS.value(3).value == 2


def test_the_methods_that_are_tried_are_logged(caplog: pytest.LogCaptureFixture) -> None:
    with caplog.at_level(logging.DEBUG, "grundy"):
        Game("kayles").pattern()
    assert "a periodicity theorem" in caplog.text
