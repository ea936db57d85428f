"""Tables of figures, and their forms in a terminal, in Markdown and in CSV."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from rich.cells import cell_len

from esbench.reports.spreadsheet_text import inert


@dataclass(frozen=True)
class Figure:
    """A mean, or a difference of means, with its 95% interval."""

    value: float | None
    interval: tuple[float, float] | None = None
    signed: bool = False

    @property
    def value_text(self) -> str:
        return "-" if self.value is None else f"{self.value:{'+' if self.signed else ''}z.3f}"

    @property
    def interval_text(self) -> str:
        if not self.interval:
            return ""
        low, high = (f"{end:{'+z.3f' if self.signed else '.2f'}}" for end in self.interval)
        return f"[{low},{high}]"

    def __str__(self) -> str:
        return f"{self.value_text} {self.interval_text}".rstrip()


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str | int | Figure]]


@dataclass(frozen=True)
class Report:
    """`facts` say how the figures of the `tables` were made."""

    title: str
    facts: Sequence[str]
    tables: Sequence[Table]
    notes: Sequence[str]


def as_terminal_text(report: Report) -> str:
    """The notes are left out, since they go to standard error."""
    lines = [report.title, *report.facts]
    for table in report.tables:
        rows = [[_one_line(str(cell)) for cell in row] for row in (table.header, *table.rows)]
        widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
        rows.insert(1, ["-" * width for width in widths])
        lines += ["", table.title]
        lines += (
            "  ".join(cell + " " * (w - cell_len(cell)) for cell, w in zip(row, widths, strict=True)) for row in rows
        )
    return "".join(f"{_one_line(line).rstrip()}\n" for line in lines)


def as_markdown(report: Report) -> str:
    lines = [f"# {_escaped(report.title)}", "", *(f"- {_escaped(fact)}" for fact in report.facts)]
    for table in report.tables:
        rows = [
            [str(c) if isinstance(c, Figure) else _escaped(str(c)) for c in row] for row in (table.header, *table.rows)
        ]
        rows.insert(1, ["---"] * len(table.header))
        lines += ["", f"## {_escaped(table.title)}", "", *(f"| {' | '.join(row)} |" for row in rows)]
    if report.notes:
        lines += ["", "## Notes", "", *(f"- {_escaped(note)}" for note in report.notes)]
    return "\n".join(lines) + "\n"


def as_csv(rows: Iterable[Iterable[object]]) -> str:
    stream = io.StringIO()
    writer = csv.writer(stream, lineterminator="\n")
    writer.writerows([inert(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    return stream.getvalue()


def _one_line(text: str) -> str:
    """Without control characters, by which a case's id could break a row or steer a terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text)


def _escaped(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~]", r"\\\g<0>", _one_line(text))
