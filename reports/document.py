"""A report before it has a format: sections of tables whose cells are runs of plain text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, Self

Style = Literal["", "bold", "mark", "faint", "warning"]
# Backgrounds, which differ in lightness too, for printing in grey.
TONES = {"strong": "A8DDB5", "partial": "FEF0B8", "not_found": "FFFFFF"}
COLOURS = {"faint": "5F6B76", "warning": "9A3B00"}
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Run:
    text: str
    style: Style = ""
    link: str = ""

    def __post_init__(self) -> None:
        object.__setattr__(self, "text", _NOT_IN_XML.sub("\ufffd", self.text))


Line = Sequence[Run]


@dataclass(frozen=True)
class Box:
    """A table's cell. `tone` is a verdict, which colours the box if it `fills`, and otherwise its first line."""

    lines: Sequence[Line]
    tone: str = ""
    fills: bool = False


@dataclass(frozen=True)
class Table:
    """`widths` are relative. A table with `repeated` columns may be cut into several, each led by those columns."""

    header: Sequence[Box]
    rows: Sequence[Sequence[Box]]
    widths: Sequence[float]
    repeated: int = 0
    per_page: int = 0

    def pages(self) -> Iterator[Self]:
        """The table in as few even parts as fit a page's width."""
        count, lead = len(self.widths) - self.repeated, list(range(self.repeated))
        parts = -(-count // self.per_page) if self.per_page and count else 1
        for part in range(parts):
            kept = lead + [self.repeated + at for at in range(count) if at * parts // count == part]
            header = [self.header[at] for at in kept] if self.header else []
            rows = [[row[at] for at in kept] for row in self.rows]
            yield replace(self, header=header, rows=rows, widths=[self.widths[at] for at in kept])


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Table | Run]


@dataclass(frozen=True)
class Document:
    title: str
    language: str
    notice: Sequence[Run]
    sections: Sequence[Section]


def box(*lines: str | Run | Line | None) -> Box:
    """A box of the lines that are not empty."""
    runs = ([Run(line)] if isinstance(line, str) else [line] if isinstance(line, Run) else line or [] for line in lines)
    return Box([line for line in runs if any(run.text for run in line)])


def marked(text: str, marks: Sequence[tuple[int, int]], style: Style = "") -> list[Run]:
    runs, at = [], 0
    for start, end in marks:
        runs += [Run(text[at:start], style), Run(text[start:end], "mark")]
        at = end
    return [run for run in (*runs, Run(text[at:], style)) if run.text]
