"""The rejects file: a line of JSON for each record or file that was not taken."""

import itertools
import json
from pathlib import Path
from typing import Self, TextIO

from esbench.errors import InputError
from esbench.formats.items import Rejected

# Each line starts so, which lets a later run over the same folder tell this file from an export.
SIGNATURE = b'{"rejects_format": '
_FORMAT_VERSION = 1


class RejectsFile:
    """Made at the first `add`. A file already at `wanted` is kept, and this one is numbered: `rejects-2.jsonl`.

    `path` is where it was written, or None if nothing was rejected.
    """

    def __init__(self, wanted: Path) -> None:
        if not wanted.parent.is_dir():
            raise InputError(f"The folder {wanted.parent} does not exist; create it or give another --rejects.")
        self._wanted = wanted
        self._stream: TextIO | None = None
        self.path: Path | None = None
        self.count = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._stream:
            self._stream.close()

    def add(self, rejected: Rejected) -> None:
        self._stream = self._stream or self._create()
        line = {"rejects_format": _FORMAT_VERSION, **vars(rejected)}
        self._stream.write(json.dumps(line, ensure_ascii=False, default=str) + "\n")
        self._stream.flush()
        self.count += 1

    def _create(self) -> TextIO:
        path, ordinals = self._wanted, itertools.count(2)
        while True:
            try:
                # A lone surrogate is then written as the JSON escape that it came from.
                stream = path.open("x", encoding="utf-8", errors="backslashreplace", newline="\n")
            except FileExistsError:
                path = self._wanted.with_stem(f"{self._wanted.stem}-{next(ordinals)}")
            else:
                self.path = path
                return stream
