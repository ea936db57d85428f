"""Uploaded files, ingested one upload at a time while the pages go on answering."""

import itertools
import logging
import queue
import shutil
import tempfile
import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO, Literal

from esbench.errors import EsbenchError
from esbench.index import Index
from esbench.ingestion import IngestReport, ingest_files
from esbench.web.words import Refusal, say

MAX_WAITING = 8


@dataclass
class Upload:
    """With no `names` it only finishes the index's vectors."""

    number: int
    index: Index
    names: list[str]
    folder: Path
    stage: Literal["waiting", "text", "vectors", "done", "failed"] = "waiting"
    done: int = 0
    total: int = 0
    report: IngestReport | None = None
    notes: list[str] = field(default_factory=list)

    @property
    def is_running(self) -> bool:
        return self.stage not in ("done", "failed")

    def advance(self, done: int, total: int = 0) -> None:
        self.done, self.total = done, total


class Uploads:
    """The files are deleted once read. Their rejects stay under the home's `uploads`."""

    def __init__(self, home: Path) -> None:
        self.all: dict[int, Upload] = {}
        self._root = home / "uploads"
        self._numbers = itertools.count(1)
        self._waiting: queue.SimpleQueue[Upload] = queue.SimpleQueue()
        # Ingest is safe to stop at any point, so it need not hold up the server's exit.
        threading.Thread(target=self._work, daemon=True).start()

    def add(self, index: Index, files: Sequence[tuple[str, BinaryIO]]) -> None:
        if self._waiting.qsize() >= MAX_WAITING:
            raise Refusal("too_many_uploads", limit=MAX_WAITING)
        self._root.mkdir(0o700, exist_ok=True)
        upload = Upload(next(self._numbers), index, [], Path(tempfile.mkdtemp(dir=self._root)))
        (upload.folder / "files").mkdir()
        for name, stream in files:
            plain = name.replace("\\", "/").replace("\0", "").rpartition("/")[2].lstrip(".")[-80:] or "file"
            plain = f"{len(upload.names)}-{plain}" if plain in upload.names else plain
            with (upload.folder / "files" / plain).open("xb") as target:
                shutil.copyfileobj(stream, target)
            upload.names.append(plain)
        self.all[upload.number] = upload
        self._waiting.put(upload)

    def _work(self) -> None:
        while upload := self._waiting.get():
            files = upload.folder / "files"
            try:
                self._ingest(upload, files)
            except Exception as error:
                is_known = isinstance(error, EsbenchError | OSError)
                if not is_known:
                    logging.getLogger("esbench").error("An upload failed with %s.", type(error).__name__)
                upload.notes.append(str(error).replace(f"{files}/", "") if is_known else say("fault").en)
                upload.stage = "failed"
            shutil.rmtree(files if upload.report and upload.report.rejected else upload.folder, ignore_errors=True)

    def _ingest(self, upload: Upload, files: Path) -> None:
        index = upload.index
        if upload.names:
            upload.stage = "text"
            rejects = upload.folder / "rejects.jsonl"
            report = ingest_files(files, index.name, rejects=rejects, settings=index.settings, progress=upload.advance)
            upload.report, upload.notes = report, [note.replace(f"{files}/", "") for note in report.notes]
        if not upload.report or upload.report.stored:
            upload.stage, upload.done, upload.total = "vectors", 0, index.status().publications
            index.embed(progress=upload.advance)
        upload.stage = "done"
