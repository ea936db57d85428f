"""The rows of a benchmark file, from Parquet, JSON Lines or a Hugging Face dataset."""

import json
import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date, datetime
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from esbench.errors import InputError, SetupError
from esbench.patents.dates import parse_date

DEFAULT_DATASET = "PatSnap/patent-invalidity-search-bench"
_DATASET_FILE = "data/test.parquet"
_FILE_SUFFIXES = (".parquet", ".pq", ".jsonl", ".ndjson", ".json", ".csv", ".tsv", ".txt", ".xlsx", ".gz", ".zip")


@dataclass(frozen=True)
class CaseRow:
    """One case as its file has it. `place` is such as "cases.jsonl, line 3"."""

    id: str
    place: str
    values: Mapping[str, Any]

    def text(self, column: str) -> str:
        value = self.values.get(column)
        return "" if value is None else str(value).strip()

    def items(self, *path: str) -> list[Any]:
        """The list in a column or in its sub-field. Null and absent both mean empty."""
        value: Any = self.values
        for depth, name in enumerate(path):
            if not isinstance(value, Mapping):
                raise InputError(f"{self.place}: {path[depth - 1]} is not an object; give it the sub-field {name}.")
            value = value.get(name)
            if value is None:
                return []
        if not isinstance(value, list):
            raise InputError(f"{self.place}: {'.'.join(path)} is not a list; write it in square brackets.")
        return [item for item in value if item is not None]

    def filing_date(self) -> date:
        value = self.values.get("apdt")
        if isinstance(value, date):
            return value.date() if isinstance(value, datetime) else value
        if value in (None, ""):
            raise InputError("The case has no apdt, so later documents cannot be kept out; add its filing date.")
        return parse_date(str(value).removesuffix(".0"))


def case_id(value: object) -> str:
    """A case's id as text. pandas and Excel turn a whole number into a float, which is still the same id."""
    return re.sub(r"^(\d+)\.0+$", r"\1", unicodedata.normalize("NFKC", str(value)).strip())


def read_rows(source: str | Path, required: tuple[str, ...]) -> list[CaseRow]:
    """Read every case, refusing a repeated id and a `required` column that no row has."""
    path = locate(source)
    records = [(f"{source}, {place}", _named(record)) for place, record in _records(path)]
    if not records:
        raise InputError(f"{source} holds no case; give a Parquet or JSON Lines file with a row a case.")
    columns = dict.fromkeys(name for _, record in records for name in record)
    for name in ("data_id", *required):
        if name not in columns:
            raise InputError(f"{source} has no column {name} (it has {', '.join(columns)[:300]}); add or rename it.")
    rows: dict[str, CaseRow] = {}
    for place, record in records:
        if record.get("data_id") is None or not (identifier := case_id(record["data_id"])):
            raise InputError(f"{place}: the case has no data_id; give it one.")
        if identifier in rows:
            first = rows[identifier].place.rpartition(", ")[2]
            raise InputError(f"{place}: case {identifier} was already given at {first}; keep one of them.")
        rows[identifier] = CaseRow(identifier, place, record)
    return list(rows.values())


def locate(source: str | Path) -> Path:
    """The file that a path, a dataset's folder or a dataset's name stands for."""
    path = Path(source)
    if path.is_dir():
        path /= _DATASET_FILE
    elif not path.exists() and isinstance(source, str) and _is_dataset_name(source):
        return _download(source)
    if not path.exists():
        raise InputError(f"{path} does not exist; give a Parquet or JSON Lines file, or a dataset's owner/name.")
    return path


def _is_dataset_name(source: str) -> bool:
    """A mistyped path must not be sent to the hub."""
    path = Path(source)
    shaped = re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", source, re.ASCII)
    return bool(shaped) and path.suffix.lower() not in _FILE_SUFFIXES and not path.parent.is_dir()


def _download(name: str) -> Path:
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(name, _DATASET_FILE, repo_type="dataset"))
    # The hub's errors share no base class, and those of its HTTP library, which varies by version, pass through.
    except Exception as error:
        raise SetupError(
            f"{name} is not a file here and could not be had from Hugging Face ({type(error).__name__}); "
            f"set HF_ENDPOINT to a mirror, or download its {_DATASET_FILE} and give that file."
        ) from error


def _named(record: Mapping[str, Any]) -> dict[str, Any]:
    values = {name.strip().lower().replace("_evidence_", "_evdience_"): value for name, value in record.items()}
    # NaN is how pandas writes a null.
    return {name: None if value != value else value for name, value in values.items()}


def _records(path: Path) -> Iterator[tuple[str, Mapping[str, Any]]]:
    content = path.read_bytes()
    for place, record in _parquet(path, content) if content.startswith(b"PAR1") else _json(path, content):
        if not isinstance(record, dict):
            raise InputError(f"{path}, {place}: a case must be a JSON object; correct it.")
        yield place, record


def _parquet(path: Path, content: bytes) -> list[tuple[str, Any]]:
    try:
        records = pq.ParquetFile(pa.BufferReader(content)).read().to_pylist()
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"{path} is a damaged Parquet file ({str(error)[:100]}); copy it again.") from error
    return [(f"row {row}", record) for row, record in enumerate(records, 1)]


def _json(path: Path, content: bytes) -> Iterator[tuple[str, Any]]:
    """JSON values one after another, so that one a line, indented ones and a single array all read alike."""
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is neither Parquet nor JSON Lines in UTF-8; save it as one of them.") from error
    decoder, visible, position, line = json.JSONDecoder(), re.compile(r"\S"), 0, 1
    while start := visible.search(text, position):
        line += text.count("\n", position, start.start())
        try:
            value, position = decoder.raw_decode(text, start.start())
        except (ValueError, RecursionError) as error:
            raise InputError(
                f"{path}, line {line}: the case is not valid JSON ({error}); give Parquet or JSON Lines."
            ) from error
        if isinstance(value, list):
            yield from ((f"item {item}", record) for item, record in enumerate(value, 1))
        else:
            yield f"line {line}", value
        line += text.count("\n", start.start(), position)
