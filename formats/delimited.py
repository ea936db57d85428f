"""Rows of CSV and its relatives."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice

from esbench.formats import limits
from esbench.formats.header_row import SEARCHED_ROWS, GridRow, IsKnown, count_known, filled

_SEPARATORS = ",\t;|"
_NUMBER_CELL = re.compile(r"\s*[A-Z]{2}[ -]?[A-Z]{0,2}\d[\d/. -]{4,20}\(?[A-Z]?\d?\)?\s*")
_UNCLOSED = 'A quote (") opens a cell here and is not closed at its end; close it, or write a quote in text as "".'


def choose_separator(head: str, is_known: IsKnown) -> str:
    """The separator that makes most known headers of some line, or else most cells."""
    lines = [line[:20_000] for line in islice(filter(str.strip, re.split(r"[\r\n]+", head)), 5 * SEARCHED_ROWS)]

    def merit(separator: str) -> tuple[int, int]:
        rows = [_leniently(line, separator) for line in lines]
        return max((count_known(row, is_known) for row in rows), default=0), sum(map(filled, rows[:10]))

    return max(_SEPARATORS, key=merit)


def delimited_rows(lines: Iterable[str], separator: str) -> Iterator[GridRow]:
    """Each row. One with an unclosed quote is a fault by itself, and the lines that it ran into are read again."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_RECORD_CHARACTERS))
    feed = _Feed(lines)
    reader = csv.reader(feed, delimiter=separator, strict=True, skipinitialspace=True)
    number = 0
    while True:
        number += 1
        feed.start_row()
        try:
            cells: list[str] | None = next(reader)
        except StopIteration:
            return
        except csv.Error:
            cells = None
        first = feed.taken[0]
        if cells is not None and not _swallowed_rows(feed.taken, len(cells), separator):
            yield GridRow(number, cells)
        elif len(first) > limits.MAX_RECORD_CHARACTERS:
            yield GridRow(number, [first[:200]], f"It has over {limits.MAX_RECORD_CHARACTERS:,} characters; cut it.")
        elif (cells := _with_bare_quotes(feed.taken, separator)) is not None:
            yield GridRow(number, cells)
        else:
            feed.keep_first_line()
            yield GridRow(number, [first.rstrip("\r\n")], _UNCLOSED)


class _Feed:
    """Lines for the CSV parser, with those of the current row kept so that they can be given again."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._lines = iter(lines)
        self._again: deque[str] = deque()
        self.taken: list[str] = []

    def __iter__(self) -> "_Feed":
        return self

    def __next__(self) -> str:
        self.taken.append(self._again.popleft() if self._again else next(self._lines))
        return self.taken[-1]

    def start_row(self) -> None:
        self.taken = []

    def keep_first_line(self) -> None:
        self._again.extendleft(reversed(self.taken[1:]))


def _leniently(line: str, separator: str) -> list[str]:
    return next(csv.reader([line.rstrip("\r\n")], delimiter=separator, skipinitialspace=True), [])


def _with_bare_quotes(lines: list[str], separator: str) -> list[str] | None:
    """The cells of a line such as `"Smart" lock`, whose writer did not escape quotes. None if one stays open."""
    if len(lines) > 1 or lines[0].count('"') % 2:
        return None
    cells = _leniently(lines[0], separator)
    split = lines[0].rstrip("\r\n").split(separator)
    if len(split) != len(cells):
        return cells
    return [
        cell if raw.strip().startswith('"') and raw.strip().endswith('"') else raw
        for cell, raw in zip(cells, split, strict=True)
    ]


def _swallowed_rows(lines: list[str], width: int, separator: str) -> bool:
    """Whether an open quote was closed by chance some rows on, as by the inch mark of `disc of 12"`.

    The result is valid CSV, but each of its lines is then a row by itself, with a patent number in it.
    """
    if len(lines) == 1 or width == 1:
        return False
    rows = (line.split(separator) for line in lines if line.strip())
    return all(len(cells) >= width and any(map(_NUMBER_CELL.fullmatch, cells)) for cells in rows)
