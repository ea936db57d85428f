"""Printed lines joined into paragraphs, with the words that line ends broke made whole."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

from esbench.formats.pdf_lines import Line
from esbench.formats.sections import claim_number, close_cjk_spaces, heading_kind

# OCR loses the brackets of a US application's bold numbers, and reads their zeros as letters.
_PARAGRAPH_NUMBER = re.compile(r"[\[【](?=[O0-9０-９]*\d)([O\d]{3,5})[\]】] ?|[\[(]?([0O][O\d]{2}\d)[\])J.]? (?=\D)")
_ITEM = re.compile(r"\(?[a-z]{1,3}\d?\) ")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_SUFFIX = re.compile(r"(?:ing|[ts]ion|ment|ance|ence|able|ity|ties|tive|ture|ous|cal|ally)s?")
_CLOSES = tuple(".。;；:：!?")


class Joiner:
    """Joins a document's lines. Its own unbroken words tell `com-puter` from `computer-implemented`."""

    def __init__(self, lines: Iterable[Line]) -> None:
        texts = [line.text.lower() for line in lines]
        self._known = {word for text in texts for word in _WORD.findall(text)[1:-1]}
        # The text layer that OCR gave many US patents has no hyphen where a word is broken.
        unmarked = sum(self._are_halves(*_around(before, after)) for before, after in pairwise(texts))
        self._hyphens_lost = unmarked > max(2, len(texts) / 100)

    def join(self, lines: Iterable[str]) -> str:
        pieces: list[str] = []
        for line in lines:
            if pieces:
                pieces[-1] = self._ended(pieces[-1], line)
            pieces.append(line)
        return close_cjk_spaces("".join(pieces))

    def _ended(self, line: str, following: str) -> str:
        if re.search(r"\w-$", line):
            start, end = _around(line[:-1], following)
            broken = start and end and following[0].islower() and f"{start}-{end}" not in self._known
            compound = start + end not in self._known and {start, end} <= self._known and min(len(start), len(end)) > 3
            return line[:-1] if broken and not compound else line
        start, end = _around(line, following)
        if self._hyphens_lost and start and end and following[0].islower():
            unknown = end not in self._known and (start not in self._known or _SUFFIX.fullmatch(end))
            if unknown or self._are_halves(start, end):
                return line
        return f"{line} "

    def _are_halves(self, start: str, end: str) -> bool:
        return bool(start and end) and start + end in self._known and not {start, end} <= self._known


def _around(line: str, following: str) -> tuple[str, str]:
    """The letters that end one line and those that start the next."""
    start, end = re.match(r"[^\W\d_]*", line[::-1]), re.match(r"[^\W\d_]*", following)
    return (start[0][::-1].lower(), end[0].lower()) if start and end else ("", "")


def paragraphs_of(columns: Sequence[Sequence[Line]], joiner: Joiner) -> list[str]:
    """A paragraph runs on from one column or page to the next, unless its last line shows that it ended."""
    paragraphs: list[list[str]] = []
    before, room = None, 0.0
    for column in columns:
        rights = sorted(line.right for line in column)
        edge = rights[-1 - len(rights) // 10]
        steps = sorted(line.middle - above.middle for above, line in pairwise(column))
        for index, line in enumerate(column):
            step = line.middle - column[index - 1].middle if index else 0
            apart = index > 0 and step > 1.4 * steps[len(steps) // 4]
            indent = line.left - (column[index - 1].left if index else min(each.left for each in column[:3]))
            if before is None or _starts_paragraph(line, before, room, apart, indent):
                paragraphs.append([])
            paragraphs[-1].append(line.text)
            before, room = line, edge - line.right
    return [_numbered(joiner.join(lines)) for lines in paragraphs]


def _starts_paragraph(line: Line, before: Line, room: float, apart: bool, indent: float) -> bool:
    """`room` is what the line before left unfilled, and `apart` says that there is extra space between the two."""
    text, closed = line.text, before.text.endswith(_CLOSES)
    first = line.words[0]
    would_have_fitted = room > 1.5 * line.height + (first.right - first.left if first.text.isascii() else line.height)
    if _PARAGRAPH_NUMBER.match(text):
        return closed or apart or would_have_fitted or text[0] in "[【"
    if text[0].islower() and not closed and not _ITEM.match(text):
        return would_have_fitted and before.text.endswith((", and", "; and", "; or", ","))
    if _is_heading(before.text) or (_is_heading(text) and closed):
        return True
    marked = claim_number(text) is not None or bool(_ITEM.match(text)) or abs(indent) > line.height / 2
    return apart or would_have_fitted or (closed and marked and not before.text.endswith(("FIG.", "FIGS.", "No.")))


def _is_heading(text: str) -> bool:
    return len(text) < 40 and not text[0].islower() and bool(heading_kind(text))


def _numbered(paragraph: str) -> str:
    if match := _PARAGRAPH_NUMBER.match(paragraph):
        return f"[{int((match[1] or match[2]).replace('O', '0')):04}] {paragraph[match.end() :]}".rstrip()
    return paragraph
