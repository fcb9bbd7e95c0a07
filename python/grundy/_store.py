"""The rows of surveys, in an SQLite file."""

import json
import os
import sqlite3
from dataclasses import astuple, dataclass, fields, replace
from typing import Any

from ._results import Conjectured
from .errors import InputError

# The letters GRND, and the version of the format.
APPLICATION_ID = 0x47524E44
VERSION = 1
SCHEMA = f"""
    BEGIN IMMEDIATE;
    CREATE TABLE IF NOT EXISTS results (
        question TEXT NOT NULL, key TEXT NOT NULL, game TEXT NOT NULL,
        status TEXT, answer TEXT NOT NULL, error TEXT, outcome TEXT NOT NULL,
        seconds REAL NOT NULL, timeout REAL NOT NULL, memory INTEGER NOT NULL,
        PRIMARY KEY (question, key)
    );
    PRAGMA application_id = {APPLICATION_ID};
    PRAGMA user_version = {VERSION};
    COMMIT;
"""
# Seconds to wait for another program that has the file open.
PATIENCE = 60
# Python's own JSON refuses integers of 4,300 digits, so those of more bits than this are written in hexadecimal.
MAX_BITS = 10_000


@dataclass(frozen=True)
class Record:
    """What became of one question about one game."""

    game: str
    status: str | None
    answer: dict[str, Any]
    error: str | None
    outcome: str
    """It is "settled" for good, "open" to a larger budget, or "failed" for a cause that may pass."""
    seconds: float
    timeout: float
    memory: int


def plain(value: Any) -> Any:
    """A value as JSON can hold it. What it has no form for becomes its text."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, int) and not isinstance(value, bool):
        return int(value) if value.bit_length() <= MAX_BITS else {"hexadecimal": hex(value)}
    if isinstance(value, list | tuple | set | frozenset):
        return [plain(item) for item in value]
    if isinstance(value, dict):
        return {str(name): plain(item) for name, item in value.items()}
    return value if isinstance(value, str | float | bool | None) else repr(value)


def marked(value: Any, status: str | None) -> Any:
    """The inverse of `plain`, with the numbers of a conjecture marked as such."""
    if isinstance(value, dict) and value.keys() == {"hexadecimal"}:
        value = int(value["hexadecimal"], 16)
    if isinstance(value, list):
        return [marked(item, status) for item in value]
    if isinstance(value, dict):
        return {name: marked(item, status) for name, item in value.items()}
    return Conjectured(value) if type(value) is int and status == "conjectured" else value


class Store:
    """Each record is on the disk when `put` returns."""

    def __init__(self, path: str | os.PathLike[str] | None, question: str) -> None:
        self._path, self._question = path, question
        try:
            self._file = sqlite3.connect(":memory:" if path is None else path, PATIENCE, isolation_level=None)
        except sqlite3.Error as error:
            raise InputError(f"`{path}` cannot be opened: {error}", "choose another path") from None
        try:
            self._prepare()
        except BaseException:
            self.close()
            raise

    def _prepare(self) -> None:
        queries = "PRAGMA application_id", "PRAGMA user_version", "SELECT count(*) FROM sqlite_master"
        try:
            application, version, tables = (self._file.execute(query).fetchone()[0] for query in queries)
            if (application, version, tables) == (0, 0, 0):
                self._file.executescript(SCHEMA)
                return
        except sqlite3.Error as error:
            raise InputError(f"`{self._path}` cannot hold a survey: {error}", "choose another path") from None
        if application != APPLICATION_ID:
            raise InputError(f"`{self._path}` is a database, but not of surveys", "choose another path")
        if version > VERSION:
            raise InputError(
                f"`{self._path}` has the format {version}, and this release knows {VERSION}", "upgrade grundy"
            )

    def records(self) -> dict[str, Record]:
        names = ", ".join(field.name for field in fields(Record))
        rows = self._file.execute(f"SELECT key, {names} FROM results WHERE question = ?", [self._question])
        return {key: replace(Record(*row), answer=json.loads(row[2])) for key, *row in rows}

    def put(self, key: str, record: Record) -> None:
        game, status, answer, *others = astuple(record)
        row = [self._question, key, game, status, json.dumps(answer), *others]
        self._file.execute(f"INSERT OR REPLACE INTO results VALUES ({', '.join('?' * len(row))})", row)

    def close(self) -> None:
        self._file.close()
