"""Running heads, feet and page numbers: taken off the page, and read for the part that the page belongs to."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from esbench.formats.pdf_lines import Line, lines_of
from esbench.formats.pdf_pages import Page, Word
from esbench.formats.sections import claim_number

_PART = r"权利要求书|说明书附图|说明书摘要|摘要附图|说明书|序列表"
# All that an office prints in a margin, less its spaces.
_FURNITURE = re.compile(
    rf"(?:{_PART}|(?:US|CN|EP|WO|DE|JP|KR|GB|FR)(?:RE|D|PP)?[\dOIl,./f-]{{6,16}}(?:[A-Z][\dlI]?)?|PCT/[A-Z]{{2}}[\dO/]+"
    r"|U\.?S\.?Patent|PatentApplicationPublication|[A-Z][a-z]{2}\.?\d\d?,\d{4}|(?:Sheet|Page)\d+(?:of\d+)?"
    r"|(?:SUBSTITUTE|RECTIFIED)SHEET\(RULE\d+\)|\d{8,12}\.[\dX]|\d,\d{3},\d{3}|[第共]|[页頁]|of|\d|[-–—/()])++"
)
_MARGIN = 0.14
# Text that merely repeats is taken for a running head only outside the usual margin of an inch.
_OUTER_MARGIN = 0.085


@dataclass(frozen=True)
class Sheet:
    """A page as its `words` within the margins, and the text of its `margins` without spaces."""

    page: Page
    words: list[Word]
    margins: str

    @property
    def part(self) -> str:
        """The heading that a Chinese page bears in its running head."""
        match = re.search(_PART, self.margins)
        return match[0] if match else ""

    @property
    def is_drawing(self) -> bool:
        return "附图" in self.part or bool(re.search(r"Sheet\d+of\d", self.margins))


def sheets_of(pages: Sequence[Page]) -> list[Sheet]:
    rows = [lines_of(page.words) for page in pages]
    outer = (
        {_pattern(row) for row in own if _within(row, page, _OUTER_MARGIN)}
        for page, own in zip(pages, rows, strict=True)
    )
    counts = Counter(pattern for patterns in outer for pattern in patterns)
    repeated = {pattern for pattern, count in counts.items() if count >= max(2, len(pages) / 3)}
    return [_sheet(page, own, repeated) for page, own in zip(pages, rows, strict=True)]


def _sheet(page: Page, rows: list[Line], repeated: set[str]) -> Sheet:
    def is_furniture(row: Line) -> bool:
        if _within(row, page, _OUTER_MARGIN) and _pattern(row) in repeated and not claim_number(row.text):
            return True
        return _within(row, page, _MARGIN) and bool(_FURNITURE.fullmatch(row.text.replace(" ", "")))

    taken = []
    for end in (0, -1):
        while rows and is_furniture(rows[end]):
            taken.append(rows.pop(end).text.replace(" ", ""))
    return Sheet(page, [word for row in rows for word in row.words], "\n".join(taken))


def _within(row: Line, page: Page, margin: float) -> bool:
    return not margin * page.height < row.middle < (1 - margin) * page.height


def _pattern(row: Line) -> str:
    return re.sub(r"[\d ]+", "", row.text)
