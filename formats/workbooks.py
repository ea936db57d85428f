"""Rows of spreadsheets: XLSX, XLS, XLSB and ODS, and the HTML table that some vendors name .xls."""

import re
import zipfile
from collections.abc import Iterator
from typing import IO

from lxml import etree
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, PasswordError, SheetVisibleEnum

from esbench.errors import InputError
from esbench.formats import limits
from esbench.formats.decoding import TextStream
from esbench.formats.header_row import GridRow

# A sheet is held as one rectangle, 32 bytes a cell, so a stray value in a far corner could take all memory.
MAX_SHEET_CELLS = 50_000_000
_MAX_SPAN = 1000
_CELL_ADDRESS = re.compile(rb' r="([A-Z]{1,3})(\d{1,7})"')


def workbook_sheets(stream: IO[bytes]) -> dict[str, Iterator[GridRow]]:
    """The rows of each sheet by its name, visible sheets first. A sheet is loaded when its first row is asked for."""
    try:
        if zipfile.is_zipfile(stream):
            _check_size(zipfile.ZipFile(stream))
        stream.seek(0)
        book = CalamineWorkbook.from_filelike(stream)
    except PasswordError:
        raise InputError("The workbook has a password; save a copy without one.") from None
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(f"It is damaged or is no workbook ({error}); save it again as XLSX or CSV.") from None
    sheets = sorted(book.sheets_metadata, key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible)
    return {sheet.name: _sheet_rows(book, sheet.name) for sheet in sheets}


def _check_size(archive: zipfile.ZipFile) -> None:
    members = archive.infolist()
    allowed = max(limits.EXPANSION_FLOOR_BYTES, limits.MAX_EXPANSION_RATIO * sum(m.compress_size for m in members))
    if sum(member.file_size for member in members) > allowed:
        raise InputError(f"The workbook unpacks to over {allowed // limits.MB:,} MB; save its table as CSV.")
    for member in members:
        if "worksheets/" not in member.filename:
            continue
        width = height = 0
        with archive.open(member) as sheet:
            while chunk := sheet.read(2**20) + sheet.readline(2**10):
                if addresses := _CELL_ADDRESS.findall(chunk):
                    width = max(width, *map(_column_number, {column for column, _ in addresses}))
                    height = max(height, int(addresses[-1][1]))
        if width * height > MAX_SHEET_CELLS:
            raise InputError(f"A sheet spans over {MAX_SHEET_CELLS:,} cells; delete stray cells, or save it as CSV.")


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters)))


def _sheet_rows(book: CalamineWorkbook, name: str) -> Iterator[GridRow]:
    try:
        sheet: CalamineSheet = book.get_sheet_by_name(name)
        rows = sheet.to_python(skip_empty_area=False)
    except CalamineError as error:
        raise InputError(f"Sheet {name!r} is damaged ({error}); save the workbook again.") from None
    # A cell merged downwards, such as a date that several rows share, holds for each of them.
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        for row in rows[top + 1 : bottom + 1]:
            if left < len(row) and any(row):
                row[left] = rows[top][left]
    for number, cells in enumerate(rows, 1):
        yield GridRow(number, cells)


def html_rows(text: TextStream) -> Iterator[GridRow]:
    """The rows of every table of a page."""
    above: dict[int, tuple[str, int]] = {}
    for number, row in enumerate(_row_elements(text), 1):
        cells: list[str] = []
        for cell in row.iter("td", "th"):
            _continue_spans(cells, above)
            cells.append(_cell_text(cell))
            if (height := _span(cell, "rowspan")) > 1:
                above[len(cells) - 1] = cells[-1], height - 1
            cells += [""] * (_span(cell, "colspan") - 1)
        _continue_spans(cells, above)
        yield GridRow(number, cells)
        row.clear()


def _row_elements(text: TextStream) -> Iterator[etree._Element]:
    parser = etree.HTMLPullParser(events=("end",), tag="tr", huge_tree=True, encoding="utf-8")
    while chunk := text.read(2**18):
        parser.feed(chunk.encode())
        yield from (row for _, row in parser.read_events() if isinstance(row, etree._Element))
    parser.close()
    yield from (row for _, row in parser.read_events() if isinstance(row, etree._Element))


def _continue_spans(cells: list[str], above: dict[int, tuple[str, int]]) -> None:
    while len(cells) in above:
        text, rows_left = above.pop(len(cells))
        if rows_left > 1:
            above[len(cells)] = text, rows_left - 1
        cells.append(text)


def _span(cell: etree._Element, name: str) -> int:
    digits = re.match(r"\d{1,9}", cell.get(name, ""))
    return min(int(digits[0]), _MAX_SPAN) if digits else 1


def _cell_text(cell: etree._Element) -> str:
    for block in cell.iter("br", "p", "div", "li"):
        block.tail = "\n" + (block.tail or "")
    return "".join(map(str, cell.itertext()))
