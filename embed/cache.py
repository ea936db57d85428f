"""Vectors kept on disk, so that no text is embedded twice."""

import hashlib
import sqlite3
import threading
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from esbench.errors import SetupError

Vectors = NDArray[np.float32]


class VectorCache:
    """Maps a hash of (model, prompt, text) to a vector. It holds no text, and deleting it loses only time."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._lock = threading.Lock()
        path.parent.mkdir(parents=True, exist_ok=True)
        self._database = sqlite3.connect(path, timeout=120, check_same_thread=False)
        self._execute("PRAGMA journal_mode = WAL")
        self._execute("PRAGMA synchronous = NORMAL")
        self._execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB NOT NULL)")

    def get(self, scope: str, texts: Sequence[str], compute: Callable[[list[str]], Vectors]) -> Vectors:
        """The vector of each text, calling `compute` once for those not yet stored."""
        keys = {text: hashlib.sha256(f"{scope}\0{text}".encode()).digest()[:20] for text in texts}
        stored = {
            text: rows[0][0]
            for text, key in keys.items()
            if (rows := self._execute("SELECT vector FROM vectors WHERE key = ?", [(key,)]))
        }
        if missing := [text for text in keys if text not in stored]:
            # New vectors pass through half precision too, so that a result never depends on what was cached.
            fresh = [vector.tobytes() for vector in compute(missing).astype("<f2")]
            stored.update(zip(missing, fresh, strict=True))
            self._execute("INSERT OR IGNORE INTO vectors VALUES (?, ?)", [(keys[t], stored[t]) for t in missing])
        return np.array([np.frombuffer(stored[text], "<f2") for text in texts], dtype=np.float32)

    def _execute(self, statement: str, rows: Sequence[tuple[bytes, ...]] = ((),)) -> list[tuple[bytes]]:
        try:
            with self._lock, self._database:
                return [found for row in rows for found in self._database.execute(statement, row)]
        except sqlite3.Error as error:
            raise SetupError(
                f"The vector cache {self._path} cannot be used ({error}); free some disk space, or delete that file."
            ) from error
