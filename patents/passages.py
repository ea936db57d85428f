"""Passages: stretches of a publication short enough to embed and to quote."""

import math
import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from esbench.patents.message import Message
from esbench.patents.publication import Publication, TextField

# For a text, the offset at which each of its tokens ends.
TokenEnds = Callable[[str], Sequence[int]]

PASSAGE_TOKENS = 256
CHINESE_FIELDS = {"title": "名称", "abstract": "摘要", "claims": "权利要求书", "description": "说明书"}
_BREAKS = [re.compile(pattern) for pattern in (r"\n", r"[。！？]|[.!?]\s", r"[；;:：]", r"[，,、]", r"\s")]
_PARAGRAPH = re.compile(r"^\s*[\[【](\d{3,5})[\]】]", re.MULTILINE)
_CLAIM = re.compile(r"^\s*(\d{1,3})\s*[.．、](?!\d)", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Passage:
    """A place in a publication: the characters `start` to `end` of one field."""

    field: TextField
    start: int
    end: int

    def quote(self, publication: Publication) -> str:
        return publication.text(self.field)[self.start : self.end]

    def citation(self, publication: Publication) -> str:
        """The place as an attorney cites it: "[0023]-[0025]", "claim 3", or else the name of the field."""
        return self.place(publication).en

    def place(self, publication: Publication) -> Message:
        """The citation in both languages."""
        if self.field == "description" and (numbers := self._numbers(_PARAGRAPH, publication)):
            paragraphs = "-".join(f"[{number}]" for number in numbers)
            return Message(paragraphs, f"说明书第{paragraphs}段")
        if self.field == "claims" and (numbers := self._numbers(_CLAIM, publication)):
            return Message(f"claim{'s' * (len(numbers) > 1)} {'-'.join(numbers)}", f"权利要求{'-'.join(numbers)}")
        return Message(self.field, CHINESE_FIELDS[self.field])

    def _numbers(self, marker: re.Pattern[str], publication: Publication) -> list[str]:
        """The first and the last of the numbered parts that the passage touches."""
        marks = [(match.start(), match[1]) for match in marker.finditer(publication.text(self.field), 0, self.end)]
        first = max(bisect_right(marks, self.start, key=lambda mark: mark[0]) - 1, 0)
        return list(dict.fromkeys([marks[first][1], marks[-1][1]])) if marks else []


def split_text(text: str, token_ends: Sequence[int], limit: int) -> list[tuple[int, int]]:
    """Spans of at most `limit` tokens that hold all of the text, cut at the strongest break near their end."""
    spans = []
    start = first = 0
    while (remaining := len(token_ends) - first) > limit:
        # Even pieces, so that the last is no stub of a few words.
        even = math.ceil(remaining / math.ceil(remaining / limit))
        earliest, latest = first + even * 2 // 3, first + min(limit, even * 5 // 4) - 1
        end = _last_break(text, token_ends[min(earliest, latest)], token_ends[latest])
        spans.append((start, end))
        start, first = end, bisect_right(token_ends, end)
    spans.append((start, len(text)))
    return [_trimmed(text, start, end) for start, end in spans if text[start:end].strip()]


def passages_of(publication: Publication, token_ends: TokenEnds, max_tokens: int) -> list[tuple[Passage, str]]:
    """Each passage with the text to embed for it, the most useful first: abstract, claims, description.

    The title goes in front of the abstract, which stays whole if the model can take it.
    """

    def split(field: TextField, limit: int) -> list[tuple[Passage, str]]:
        text = publication.text(field)
        spans = split_text(text, token_ends(text), limit) if text else []
        return [(Passage(field, start, end), text[start:end]) for start, end in spans]

    title_tokens = len(token_ends(publication.title)) + 1
    if publication.abstract.strip() and title_tokens <= max_tokens // 2:
        abstract = split("abstract", max_tokens - title_tokens)
        summary = [(passage, f"{publication.title}\n{text}".strip()) for passage, text in abstract]
    else:
        summary = split("abstract", max_tokens) + split("title", max_tokens)
    limit = min(PASSAGE_TOKENS, max_tokens)
    return summary + split("claims", limit) + split("description", limit)


def _last_break(text: str, earliest: int, latest: int) -> int:
    for pattern in _BREAKS:
        if ends := [match.end() for match in pattern.finditer(text, earliest, latest)]:
            return ends[-1]
    return latest


def _trimmed(text: str, start: int, end: int) -> tuple[int, int]:
    piece = text[start:end]
    return start + len(piece) - len(piece.lstrip()), start + len(piece.rstrip())
