"""Matters in SQLite. Each save names the version that it changes, so that two tabs never overwrite each other."""

import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from pydantic import TypeAdapter

from esbench.errors import EsbenchError, SetupError, StoreError
from esbench.web.matter import Matter

SCHEMA_VERSION = 1
_JSON = TypeAdapter(Matter)


class ConflictError(EsbenchError):
    """The matter was saved from elsewhere since this page was loaded."""


@dataclass(frozen=True)
class Listed:
    id: str
    name: str
    saved: str


class Matters:
    def __init__(self, home: Path) -> None:
        self._path = home / "matters.sqlite"
        home.mkdir(parents=True, exist_ok=True)
        self._path.touch(0o600)
        with self._database() as database:
            if (version := database.execute("PRAGMA user_version").fetchone()[0]) > SCHEMA_VERSION:
                raise StoreError(f"{self._path} has schema {version}, from a later esbench; upgrade esbench.")
            database.execute(
                "CREATE TABLE IF NOT EXISTS matters (id TEXT PRIMARY KEY, version INTEGER NOT NULL, "
                "name TEXT NOT NULL, saved TEXT NOT NULL, content BLOB NOT NULL)"
            )
            database.execute(f"PRAGMA user_version = {SCHEMA_VERSION}")

    def listed(self) -> list[Listed]:
        with self._database() as database:
            return [Listed(*row) for row in database.execute("SELECT id, name, saved FROM matters ORDER BY saved DESC")]

    def create(self, matter: Matter) -> str:
        key = secrets.token_hex(6)
        with self._database() as database:
            database.execute("INSERT INTO matters VALUES (?, 1, ?, ?, ?)", (key, *_columns(matter)))
        return key

    def open(self, key: str, version: int | None = None) -> tuple[Matter, int]:
        """The matter and its version, which must be `version` if that is given."""
        with self._database() as database:
            row = database.execute("SELECT content, version FROM matters WHERE id = ?", (key,)).fetchone()
        if not row:
            raise StoreError("There is no such matter; choose one from the list.")
        if version not in (None, row[1]):
            raise ConflictError
        return _JSON.validate_json(row[0]), row[1]

    def save(self, key: str, version: int, matter: Matter) -> int:
        update = (
            "UPDATE matters SET version = version + 1, name = ?, saved = ?, content = ? WHERE id = ? AND version = ?"
        )
        with self._database() as database:
            if not database.execute(update, (*_columns(matter), key, version)).rowcount:
                raise ConflictError
        return version + 1

    def delete(self, key: str, version: int) -> None:
        with self._database() as database:
            database.execute("PRAGMA secure_delete = ON")
            if not database.execute("DELETE FROM matters WHERE id = ? AND version = ?", (key, version)).rowcount:
                raise ConflictError

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self._path, timeout=30)) as database, database:
                yield database
        except sqlite3.Error as error:
            raise SetupError(f"{self._path} cannot be used ({error}); check the disk and the file's rights.") from error


def _columns(matter: Matter) -> tuple[str, str, bytes]:
    return matter.name, datetime.now().isoformat(" ", "seconds"), _JSON.dump_json(matter)
