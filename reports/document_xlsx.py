"""A report as a workbook, a sheet for each section. Every cell is written as text, so none can be a formula."""

import io
from collections.abc import Sequence
from typing import Any

import xlsxwriter
from rich.cells import cell_len

from esbench.reports.document import COLOURS, TONES, Box, Document, Run, Section, Table

# Excel's limits: characters in a cell, and a row's height in points.
_LONGEST, _TALLEST = 32_000, 409
_LINE_POINTS = 14.5
_SCALE = 1.5
_FONTS: dict[str, dict[str, Any]] = {
    "": {},
    "bold": {"bold": True},
    "mark": {"bold": True, "font_color": "#B3261E"},
    **{style: {"font_color": f"#{colour}"} for style, colour in COLOURS.items()},
}


def as_xlsx(document: Document) -> bytes:
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream, {"in_memory": True}) as book:
        book.set_properties({"title": document.title})
        for section in document.sections:
            _Sheet(book, section).write(document.notice[-1:])
    return stream.getvalue()


class _Sheet:
    def __init__(self, book: Any, section: Section) -> None:
        self._book = book
        self._section = section
        self._sheet = book.add_worksheet(section.title.replace("'", "’"))
        self._fonts = {style: book.add_format(font | {"font_size": 10}) for style, font in _FONTS.items()}
        self._row = 0

    def write(self, notice: Sequence[Run]) -> None:
        self._sheet.set_landscape()
        self._sheet.set_paper(9)
        self._sheet.fit_to_pages(1, 0)
        tables = [block for block in self._section.blocks if isinstance(block, Table)]
        widths = [width * _SCALE for width in tables[0].widths]
        for column, width in enumerate(widths):
            self._sheet.set_column(column, column, width)
        for block in (*notice, *self._section.blocks):
            if isinstance(block, Run):
                self._sheet.write_string(self._row, 0, block.text, self._fonts[block.style])
            else:
                self._table(block, widths)
            self._row += 1

    def _table(self, table: Table, widths: Sequence[float]) -> None:
        if table.repeated:
            self._sheet.freeze_panes(self._row + 1, table.repeated)
        for boxes in [table.header] * bool(table.header) + list(table.rows):
            pieces = [_pieces(box) for box in boxes]
            for part in range(max(map(len, pieces))):
                height = 1
                for column, (box, runs) in enumerate(zip(boxes, pieces, strict=True)):
                    own = runs[part] if part < len(runs) else []
                    self._cell(column, own, "EEF2F6" if boxes is table.header else TONES.get(box.tone))
                    lines = "".join(run.text for run in own).split("\n")
                    height = max(height, sum(1 + int(cell_len(line) / widths[column]) for line in lines))
                self._sheet.set_row(self._row, min(height * _LINE_POINTS + 4, _TALLEST))
                self._row += 1

    def _cell(self, column: int, runs: Sequence[Run], colour: str | None) -> None:
        look = {"text_wrap": True, "valign": "top", "border": 1, "border_color": "#CFD6DD", "font_size": 10}
        look |= {"num_format": "@"} | ({"bg_color": f"#{colour}"} if colour else {})
        if len(runs) > 1:
            fragments = [each for run in runs for each in (self._fonts[run.style], run.text)]
            self._sheet.write_rich_string(self._row, column, *fragments, self._book.add_format(look))
            return
        run = runs[0] if runs else Run("")
        plain = self._book.add_format(look | _FONTS[run.style])
        # XlsxWriter takes a string of this shape for rich text that it has marked up itself.
        if run.text.startswith("<r>"):
            self._sheet.write_rich_string(self._row, column, "<", self._fonts[run.style], run.text[1:], plain)
        else:
            self._sheet.write_string(self._row, column, run.text, plain)


def _pieces(box: Box) -> list[list[Run]]:
    """The box's runs. What is too long for one cell goes on in the cell below."""
    pieces: list[list[Run]] = [[]]
    room = _LONGEST
    for number, line in enumerate(box.lines):
        for place, run in enumerate(line):
            text = "\n" * bool(number and not place) + (run.link or run.text)
            while text:
                if not room:
                    pieces.append([])
                    room = _LONGEST
                pieces[-1].append(Run(text[:room], run.style))
                text, room = text[room:], max(room - len(text), 0)
    return pieces
