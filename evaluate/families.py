"""Which family each number belongs to, from a user's table or corpus."""

from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from esbench.errors import InputError
from esbench.evaluate.case_rows import case_id
from esbench.evaluate.columns import find_columns, read_columns
from esbench.formats.cells import as_numbers, is_blank

_COLUMNS = ("number", "family")


def read_families(path: Path) -> list[tuple[str, str]]:
    """Pairs of number and family id, from CSV, XLSX or Parquet."""
    try:
        rows = [(numbers, family) for numbers, family in _rows(path) if not is_blank(family) and str(family) != "-1"]
        memberships = [(number, case_id(family)) for numbers, family in rows for number in as_numbers(numbers)]
    except (InputError, pa.ArrowException) as error:
        raise InputError(f"{path}: {error}") from error
    if not memberships:
        raise InputError(f"{path} gives no number a family; fill its family_id column.")
    return memberships


def _rows(path: Path) -> Iterator[tuple[object, object]]:
    with path.open("rb") as stream:
        is_parquet = stream.read(4) == b"PAR1"
    if not is_parquet:
        return ((cells["number"], cells["family"]) for _, cells in read_columns(path, _COLUMNS))
    headers = pq.read_schema(path).names
    columns = find_columns(headers, _COLUMNS)
    if len(columns) < len(_COLUMNS):
        raise InputError("it lacks the column publication_number or family_id; add it.")
    table = pq.read_table(path, columns=[headers[columns[name]] for name in _COLUMNS])
    return zip(table[0].to_pylist(), table[1].to_pylist(), strict=True)
