"""Writes records as JSONL or Parquet, in the form that the table reader reads back unchanged."""

import secrets
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any

import orjson

from esbench.errors import InputError
from esbench.patents.claims import count_claims
from esbench.patents.paper import Paper
from esbench.patents.publication import Publication

Record = Publication | Paper

_ROW_GROUP_CHARACTERS = 16_000_000
_ROW_GROUP_RECORDS = 10_000


def write_jsonl(publications: Iterable[Record], path: Path) -> None:
    with path.open("wb", 1 << 20) as stream:
        for publication in publications:
            stream.write(orjson.dumps(_record(publication), option=orjson.OPT_APPEND_NEWLINE))


def write_parquet(publications: Iterable[Record], path: Path) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    types: dict[type, Any] = {list: pa.list_(pa.string()), int: pa.int64(), float: pa.float64()}
    groups = _row_groups(publications)
    first = next(groups, [])
    blank = _record(Paper("", citations=0, impact=0.0) if first and "journal" in first[0] else Publication())
    schema = pa.schema([(name, types.get(type(value), pa.string())) for name, value in blank.items()])
    with pq.ParquetWriter(path, schema, compression="zstd") as writer:
        for records in chain([first], groups):
            writer.write_table(pa.Table.from_pylist(records, schema))


_WRITERS: dict[str, Callable[[Iterable[Record], Path], None]] = {".jsonl": write_jsonl, ".parquet": write_parquet}


def checked_output(output: Path) -> Path:
    target = output.resolve()
    if output.suffix.lower() not in _WRITERS:
        raise InputError(f"The name {output} tells no format; end it in .jsonl or .parquet.")
    if not target.parent.is_dir():
        raise InputError(f"The folder {output.parent} does not exist; create it or give another --output.")
    if target.exists() and not target.is_file():
        raise InputError(f"{output} is not a file; give another --output.")
    return output


@contextmanager
def replacing_file(output: Path) -> Iterator[tuple[Path, Callable[[Iterable[Record]], None]]]:
    """A draft beside `output`, and the function that writes it. It replaces `output` only once it is whole."""
    target = output.resolve()
    draft = target.with_name(f".esbench-{secrets.token_hex(4)}.partial")
    try:
        yield draft, lambda publications: _WRITERS[output.suffix.lower()](publications, draft)
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def is_record_file(path: Path) -> bool:
    """Whether one of these writers made the file, as the last columns of its first line or its footer show."""
    with path.open("rb") as stream:
        if stream.read(4) != b"PAR1":
            return b',"identified_by":' in stream.readline(1 << 27)[-100:]
        stream.seek(max(path.stat().st_size - (1 << 16), 0))
        return b"identified_by" in stream.read()


def _record(publication: Record) -> dict[str, Any]:
    if isinstance(publication, Paper):
        return publication.to_record()
    return publication.to_record() | {"claim_count": count_claims(publication.claims)}


def _row_groups(publications: Iterable[Record]) -> Iterator[list[dict[str, Any]]]:
    records, size = [], 0
    for publication in publications:
        records.append(_record(publication))
        size += sum(len(value) for value in records[-1].values() if isinstance(value, str))
        if size >= _ROW_GROUP_CHARACTERS or len(records) >= _ROW_GROUP_RECORDS:
            yield records
            records, size = [], 0
    if records:
        yield records
