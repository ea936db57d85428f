"""A page's words as lines in reading order: column by column, and without the line numbers."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from esbench.formats.pdf_pages import Word

# Text layers, above all those made by OCR, have spaces that are not on the page: `( 12 )`, `2021 .09 .26`.
_STRAY_SPACE = re.compile(r" (?=[,;:)\]，；：。、]|\.(?![\d.]))|(?<=[(\[]) |(?<=\d) (?=\.\d)")
_LINE_NUMBER = re.compile(r"[1-9]\d?[05]|5")


@dataclass(frozen=True)
class Line:
    """Words side by side, from the left."""

    words: tuple[Word, ...]

    @cached_property
    def text(self) -> str:
        pieces = [self.words[0].text]
        for before, word in pairwise(self.words):
            gap = (word.left - before.right) / max(before.height, word.height, 1)
            pieces.append(f" {word.text}" if gap > 0.2 or (word.spaced and gap > -0.5) else word.text)
        return _STRAY_SPACE.sub("", "".join(pieces))

    @property
    def left(self) -> float:
        return self.words[0].left

    @property
    def right(self) -> float:
        return self.words[-1].right

    @property
    def middle(self) -> float:
        return self._longest.middle

    @property
    def height(self) -> float:
        return self._longest.height

    @cached_property
    def _longest(self) -> Word:
        return max(self.words, key=lambda word: word.right - word.left)


def lines_of(words: Iterable[Word]) -> list[Line]:
    """The words as lines from the top, whatever their order in the file."""
    rows: list[list[Word]] = []
    tallest = None
    for word in sorted(words, key=lambda word: word.middle):
        if tallest and word.middle - tallest.middle < 0.5 * max(word.height, tallest.height):
            rows[-1].append(word)
            # A superscript comes first, and must not set the level of its line.
            tallest = word if word.height > 1.2 * tallest.height else tallest
        else:
            rows.append([word])
            tallest = word
    return [Line(tuple(_unrepeated(sorted(row, key=lambda word: word.left)))) for row in rows]


def _unrepeated(words: list[Word]) -> list[Word]:
    """Bold type can be made by printing a word twice, a hair apart."""
    return words[:1] + [b for a, b in pairwise(words) if a.text != b.text or b.left - a.left > b.height / 8]


def columns_of(words: Sequence[Word], width: float) -> list[list[Line]]:
    """The page's columns in reading order. What runs across both of two columns is a column of its own."""
    words = _without_line_numbers(words)
    rows = lines_of(words)
    gutter = _gutter(rows, width)
    if gutter is None:
        return [rows] if rows else []
    bands: list[tuple[bool, list[Word]]] = []
    for row in rows:
        across = crosses(row, gutter)
        if not bands or bands[-1][0] != across:
            bands.append((across, []))
        bands[-1][1].extend(row.words)
    sides = (side for across, band in bands for side in ([band] if across else _halves(band, gutter)))
    return [lines_of(side) for side in sides if side]


def crosses(row: Line, gutter: float) -> bool:
    """Whether the row reads on across the gutter, with no more than a space between words there."""
    before = [word for word in row.words if word.left < gutter]
    if not before:
        return False
    end = max(word.right for word in before)
    after = row.words[len(before) :]
    return end > gutter + row.height or bool(after and after[0].left - end < 0.55 * row.height)


def _halves(words: list[Word], gutter: float) -> list[list[Word]]:
    return [[word for word in words if word.left < gutter], [word for word in words if word.left >= gutter]]


def _gutter(rows: list[Line], width: float) -> float | None:
    """The middle of the clearest strip near the centre, if lines of prose stand to its right."""
    places = [width * step / 200 for step in range(84, 117)]
    central = [word for row in rows for word in row.words if word.right > places[0] - 3 and word.left < places[-1] + 3]
    covers = [sum(word.left - 3 < place < word.right + 3 for word in central) for place in places]
    clearest = [place for place, cover in zip(places, covers, strict=True) if cover == min(covers)]
    gutter = clearest[len(clearest) // 2]
    across = [crosses(row, gutter) for row in rows]
    beside = (word for row, spans in zip(rows, across, strict=True) if not spans for word in row.words)
    prose = sum(_is_prose(line, width) for line in lines_of(word for word in beside if word.left >= gutter))
    return gutter if prose > sum(across) / 3 else None


def _is_prose(line: Line, width: float) -> bool:
    """A table's cells are short, or far apart."""
    close = all(word.left - before.right < 2 * line.height for before, word in pairwise(line.words))
    return close and line.right - line.left > width / 4


def _without_line_numbers(words: Sequence[Word]) -> Sequence[Word]:
    """Line numbers count by fives, some lines apart, down a strip that the text keeps out of."""
    numbers = sorted((word for word in words if _LINE_NUMBER.fullmatch(word.text)), key=lambda word: word.top)
    for first in numbers[:100]:
        strip = [word for word in numbers if abs(word.right - first.right) < first.height]
        steps = [((int(b.text) - int(a.text)) / 5, (b.top - a.top) / max(a.height, 1)) for a, b in pairwise(strip)]
        if not steps or sum(0 < 3 * fives < lines for fives, lines in steps) < 0.6 * len(steps):
            continue
        left, right = min(word.left for word in strip) + 1, max(word.right for word in strip) - 1
        inside = [word for word in words if word.left < right and word.right > left]
        # OCR reads some as letters: `1O`, `SO`.
        marks = {word for word in inside if word in strip or re.fullmatch(r"[\dOoSsIl]{1,2}", word.text)}
        if len(inside) - len(marks) <= len(strip) / 2 and len(marks) <= 2 * len(strip):
            return _without_line_numbers([word for word in words if word not in marks])
    return words
