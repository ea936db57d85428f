"""Named columns of a user's CSV file or workbook."""

import tomllib
from collections.abc import Iterator, Sequence
from importlib.resources import files
from itertools import chain, islice
from pathlib import Path
from typing import IO

from esbench.errors import InputError
from esbench.formats.cells import as_text
from esbench.formats.decoding import TextStream
from esbench.formats.delimited import choose_separator, delimited_rows
from esbench.formats.header_row import SEARCHED_ROWS, GridRow, filled, header_key
from esbench.formats.workbooks import workbook_sheets

WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_HEADERS: dict[str, list[str]] = tomllib.loads(files("esbench.evaluate").joinpath("columns.toml").read_text("utf-8"))
_KNOWN = frozenset(header_key(header) for headers in _HEADERS.values() for header in headers)

Row = tuple[int, dict[str, str]]


def read_columns(path: Path, required: Sequence[str], optional: Sequence[str] = ()) -> Iterator[Row]:
    """Each row's number and its cells by the names of columns.toml, from the first sheet that has the columns.

    An error's message leaves the file for the caller to name.
    """
    with path.open("rb") as stream:
        for sheet in _sheets(stream):
            rows = (row for row in sheet if filled(row.cells))
            head = list(islice(rows, SEARCHED_ROWS))
            for position, header in enumerate(head, 1):
                columns = find_columns(header.cells, (*required, *optional))
                if all(name in columns for name in required):
                    body = chain(head[position:], rows)
                    yield from (_row(row, columns, header) for row in body if row.cells != header.cells)
                    return
    wanted = " and ".join(f"the {name} ({', '.join(_HEADERS[name][:3])})" for name in required)
    raise InputError(f"no row names a column for both {wanted}; add or correct the header.")


def find_columns(headers: Sequence[object], names: Sequence[str]) -> dict[str, int]:
    keys = [header_key(str(header)[:100]) for header in headers]
    return {name: keys.index(key) for name in names for key in map(header_key, _HEADERS[name][::-1]) if key in keys}


def _sheets(stream: IO[bytes]) -> list[Iterator[GridRow]]:
    if stream.read(4) in WORKBOOK_SIGNATURES:
        return list(workbook_sheets(stream).values())
    text = TextStream(stream)
    return [delimited_rows(text, choose_separator(text.head(2**16), lambda header: header_key(header) in _KNOWN))]


def _row(row: GridRow, columns: dict[str, int], header: GridRow) -> Row:
    if row.fault:
        raise InputError(f"row {row.number}: {row.fault}")
    # An unquoted US5,982,302 would otherwise be read as US5.
    if filled(row.cells[len(header.cells) :]):
        raise InputError(f"row {row.number} has more cells than the header; quote a value that holds the separator.")
    cells = dict(enumerate(row.cells))
    return row.number, {name: as_text(cells.get(column, "")) for name, column in columns.items()}
