"""A reference's whole text as paragraphs, with each feature's passage marked in it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from esbench.chart.results import Chart, Quote
from esbench.patents.publication import TEXT_FIELDS, TextField


@dataclass(frozen=True)
class Stretch:
    """Characters from `start` on that lie in the passages of the same `rows`. The passages of `begins` start here."""

    start: int
    text: str
    rows: tuple[str, ...]
    begins: tuple[str, ...]
    is_word: bool


def fields_of(chart: Chart) -> Iterator[tuple[TextField, list[list[Stretch]]]]:
    """The paragraphs of each field of the chart's one reference."""
    (reference,) = chart.references
    cells = {row.id: chart.cells[row.id, reference.id] for row in chart.rows}
    quotes = {
        row: cell.quote
        for row, cell in cells.items()
        if cell.quote and (cell.verdict != "not_found" or cell.quote_by_user)
    }
    for field in TEXT_FIELDS:
        if (text := reference.publication.text(field)).strip():
            own = {row: quote for row, quote in quotes.items() if quote.passage.field == field}
            yield field, [_paragraph(text, *line.span(), own) for line in re.finditer(r"[^\n]+", text)]


def _paragraph(text: str, start: int, end: int, quotes: dict[str, Quote]) -> list[Stretch]:
    spans = {
        row: (q.passage.start, q.passage.end)
        for row, q in quotes.items()
        if q.passage.start < end and q.passage.end > start
    }
    words = [(spans[row][0] + first, spans[row][0] + last) for row in spans for first, last in quotes[row].marks]
    cuts = sorted({start, end, *(at for span in (*spans.values(), *words) for at in span if start < at < end)})
    return [
        Stretch(
            first,
            text[first:last],
            tuple(row for row, span in spans.items() if span[0] <= first < span[1]),
            tuple(row for row, span in spans.items() if span[0] == first),
            any(word[0] <= first < word[1] for word in words),
        )
        for first, last in pairwise(cuts)
    ]
