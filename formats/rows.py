"""Rows of any table file, by header: CSV, spreadsheets, HTML, JSON and Parquet, told apart by their content."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice, zip_longest

from esbench.errors import InputError
from esbench.formats.decoding import TextStream
from esbench.formats.delimited import choose_separator, delimited_rows
from esbench.formats.header_row import SEARCHED_ROWS, GridRow, IsKnown, count_known, filled, find_header, header_names
from esbench.formats.items import Notice, Rejected, Source
from esbench.formats.json_rows import json_values

_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_JSON = re.compile(r'\s*(?:\{\s*["}]|\[\s*[{\]])')
_HTML = re.compile(r"\s*<.*?<t(?:able|r)[\s>]|\s*<table[\s>]", re.IGNORECASE | re.DOTALL)
_BATCH_BYTES = 8_000_000


@dataclass(frozen=True, slots=True)
class Row:
    """Values by header, as the file types them: text, numbers and dates, and in JSON or Parquet lists and objects."""

    place: str
    values: Mapping[str, object]


RowItem = Row | Rejected | Notice


@dataclass(frozen=True)
class Table:
    """`typed` is true of JSON and Parquet, whose text is never padded. JSON's `headers` are its first records' keys."""

    headers: Sequence[str]
    items: Iterator[RowItem]
    typed: bool = False


def open_table(source: Source, is_known: IsKnown, encoding: str | None = None) -> Table:
    """The table in a file, less its title rows and empty rows. Raises `InputError` if the file can hold none.

    `is_known` serves to find the header, separator and sheet. The caller judges whether the headers found will do.
    """
    source.stream.seek(0)
    signature = source.stream.read(4)
    if signature == b"PAR1":
        return _parquet(source)
    if signature in _WORKBOOK_SIGNATURES:
        return _workbook(source, is_known)
    text = TextStream(source.stream, encoding)
    head = text.head(2**18)
    if "\0" in head[:1000]:
        raise InputError("It is not text or a workbook; give CSV, XLSX, XLS, JSON or Parquet, or the right --encoding.")
    if _JSON.match(head):
        table = _json(source.name, text)
    elif _HTML.match(head):
        from esbench.formats.workbooks import html_rows

        table = _grid(source.name, html_rows(text), is_known)
    else:
        table = _grid(source.name, delimited_rows(text, choose_separator(head, is_known)), is_known)
    return Table(table.headers, chain(table.items, _encoding_notice(source.name, text)), table.typed)


def _encoding_notice(file: str, text: TextStream) -> Iterator[Notice]:
    if text.note:
        yield Notice(file, text.note)


def _parquet(source: Source) -> Table:
    import pyarrow.parquet

    def damaged(error: Exception) -> InputError:
        return InputError(f"The Parquet file is damaged ({str(error).strip()[:100]}); download or write it again.")

    try:
        file = pyarrow.parquet.ParquetFile(source.stream, buffer_size=2**20, pre_buffer=False)
    except (pyarrow.ArrowException, OSError) as error:
        raise damaged(error) from None

    def rows() -> Iterator[RowItem]:
        number = 0
        try:
            for position in range(file.num_row_groups):
                group = file.metadata.row_group(position)
                size = min(1024, max(1, _BATCH_BYTES * group.num_rows // max(1, group.total_byte_size)))
                for batch in file.iter_batches(size, row_groups=[position], use_threads=False):
                    for values in batch.to_pylist():
                        number += 1
                        yield Row(f"row {number}", values)
        except (pyarrow.ArrowException, OSError, ValueError, OverflowError) as error:
            yield Rejected(source.name, f"row {number + 1} onwards", str(damaged(error)))

    return Table(file.schema_arrow.names, rows(), typed=True)


def _json(file: str, text: TextStream) -> Table:
    items: Iterator[RowItem] = (
        Row(item.place, item.value)
        if isinstance(item.value, dict)
        else Rejected(file, item.place, item.fault or "It is not a JSON object; write it as one.", item.value)
        for item in json_values(text)
    )
    first = list(islice(items, SEARCHED_ROWS))
    headers = dict.fromkeys(key for item in first if isinstance(item, Row) for key in item.values)
    return Table(list(headers), chain(first, items), typed=True)


def _workbook(source: Source, is_known: IsKnown) -> Table:
    from esbench.formats.workbooks import workbook_sheets

    tables = {name: _grid(source.name, rows, is_known) for name, rows in workbook_sheets(source.stream).items()}
    tables = {name: table for name, table in tables.items() if table.headers}
    if not tables:
        return Table((), iter(()))
    # The first sheet with a table's worth of known headers, so that a cover or summary sheet is passed over.
    chosen = max(tables, key=lambda name: min(3, count_known(tables[name].headers, is_known)))
    table = tables.pop(chosen)
    message = f"Read sheet {chosen!r} only; to read another, save it as its own file: {', '.join(map(repr, tables))}."
    return Table(table.headers, chain(table.items, [Notice(source.name, message)] if tables else []))


def _grid(file: str, rows: Iterator[GridRow], is_known: IsKnown) -> Table:
    rows = (row for row in rows if any(cell is not None and str(cell).strip() for cell in row.cells))
    first = list(islice(rows, SEARCHED_ROWS))
    if not first:
        return Table((), iter(()))
    position = find_header(first, is_known)
    header = first[position]
    above = [
        Rejected(file, f"row {row.number}", "It is above the header; move it below, or delete it.", list(row.cells))
        for row in first[:position]
        if filled(row.cells) >= max(2, filled(header.cells)) and any(re.search(r"\d{6}", str(c)) for c in row.cells)
    ]
    names = header_names(header.cells)
    return Table(names, chain(above, _under_header(file, names, chain(first[position + 1 :], rows), is_known)))


def _under_header(file: str, names: list[str], rows: Iterator[GridRow], is_known: IsKnown) -> Iterator[RowItem]:
    short, first_short = 0, ""
    for row in rows:
        place, cells = f"row {row.number}", row.cells
        if row.fault:
            yield Rejected(file, place, row.fault, cells[0])
        elif _is_another_header(cells, names, is_known):
            names = header_names(cells)
        elif len(cells) > len(names) and filled(cells[len(names) :]):
            cause = f"It has {len(cells)} cells and the header {len(names)}; put quotes round text with a separator."
            yield Rejected(file, place, cause, list(cells))
        else:
            if len(cells) < len(names) and not names[len(cells)].startswith("(column"):
                short, first_short = short + 1, first_short or place
            yield Row(place, dict(zip_longest(names, cells[: len(names)])))
    if short:
        yield Notice(file, f"{short:,} row(s), from {first_short}, end before the last column; check if they were cut.")


def _is_another_header(cells: Sequence[object], names: list[str], is_known: IsKnown) -> bool:
    """Exports pasted one under another each bring their header, not always with the same columns."""
    first = cells[0]
    if not isinstance(first, str) or len(first) > 100 or any(map(str.isdigit, first)):
        return False
    return count_known(cells, is_known) >= min(3, max(1, count_known(names, is_known)))
