"""A report as a Word document, on A4 landscape."""

import io
from typing import Any

import docx
from docx.document import Document as WordDocument
from docx.enum.section import WD_ORIENT
from docx.enum.text import WD_COLOR_INDEX
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor
from docx.table import _Cell
from docx.text.paragraph import Paragraph

from esbench.reports.document import COLOURS, TONES, Box, Document, Run, Table

_PAGE, _MARGIN = (297, 210), 15


def as_docx(document: Document) -> bytes:
    word = docx.Document()
    page = word.sections[0]
    page.orientation, page.page_width, page.page_height = WD_ORIENT.LANDSCAPE, Mm(_PAGE[0]), Mm(_PAGE[1])
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(_MARGIN)
    normal = word.styles["Normal"]
    normal.font.name, normal.font.size, normal.paragraph_format.space_after = "Calibri", Pt(9), Pt(2)
    normal.paragraph_format.line_spacing = 1
    normal.element.rPr.rFonts.set(qn("w:eastAsia"), "宋体")
    normal.element.rPr.append(_element("w:lang", eastAsia="zh-CN"))
    word.core_properties.title, word.core_properties.author, word.core_properties.comments = document.title, "", ""
    word.add_heading(document.title, 0)
    for run in document.notice:
        _add(word.add_paragraph(), run)
    for section in document.sections:
        word.add_heading(section.title, 1)
        for block in section.blocks:
            if isinstance(block, Run):
                _add(word.add_paragraph(), block)
                continue
            for part in block.pages():
                _add_table(word, part)
                word.add_paragraph()
    stream = io.BytesIO()
    word.save(stream)
    return stream.getvalue()


def _add_table(word: WordDocument, part: Table) -> None:
    table = word.add_table(0, len(part.widths), "Table Grid")
    table.autofit = False
    for column, width in zip(table.columns, part.widths, strict=True):
        column.width = Mm((_PAGE[0] - 2 * _MARGIN) * width / sum(part.widths))
    for boxes in [part.header] * bool(part.header) + list(part.rows):
        row = table.add_row()
        if is_header := boxes is part.header:
            row._tr.get_or_add_trPr().append(_element("w:tblHeader"))
        for cell, box in zip(row.cells, boxes, strict=True):
            _fill(cell, box, is_header)


def _fill(cell: _Cell, box: Box, is_header: bool) -> None:
    if is_header or box.fills:
        cell._tc.get_or_add_tcPr().append(_shade("EEF2F6" if is_header else TONES[box.tone]))
    for number, line in enumerate(box.lines):
        paragraph = cell.add_paragraph() if number else cell.paragraphs[0]
        if box.tone and not box.fills and not number:
            paragraph._p.get_or_add_pPr().append(_shade(TONES[box.tone]))
        for run in line:
            _add(paragraph, run, is_header)


def _add(paragraph: Paragraph, run: Run, bold: bool = False) -> None:
    added = paragraph.add_run(run.text)
    if bold or run.style == "bold":
        added.bold = True
    if run.style == "mark":
        added.font.highlight_color = WD_COLOR_INDEX.YELLOW
    if run.style in COLOURS:
        added.font.color.rgb = RGBColor.from_string(COLOURS[run.style])
    if run.link:
        link = _element("w:hyperlink")
        link.set(qn("r:id"), paragraph.part.relate_to(run.link, RELATIONSHIP_TYPE.HYPERLINK, is_external=True))
        added.underline = True
        paragraph._p.append(link)
        link.append(added._r)


def _shade(colour: str) -> Any:
    return _element("w:shd", val="clear", color="auto", fill=colour)


def _element(tag: str, **attributes: str) -> Any:
    return OxmlElement(tag, {qn(f"w:{name}"): value for name, value in attributes.items()})
