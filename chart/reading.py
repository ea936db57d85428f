"""A reference read from end to end: its passages, where each stands, and which words each holds."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from esbench.chart.embodiments import embodiment_starts
from esbench.chart.results import Quote, Span
from esbench.chart.terms import WORD, Term, language_of, level, root, stem
from esbench.patents.passages import Passage
from esbench.patents.publication import Publication, TextField
from esbench.patents.text import has_cjk

Scores = NDArray[np.float64]

# Of two passages that match equally, the one from the earlier field here is quoted.
_FIELDS: tuple[TextField, ...] = ("description", "claims", "abstract", "title")
_PASSAGE_CHARACTERS = {"en": 420, "other": 420, "ko": 200, "ja": 170, "zh": 140}
_BREAKS = [re.compile(each) for each in (r"[。！？]|(?<=[^.\s]{4})[.!?](?=\s)", r"[；;]", r"，|,\s", r"[、,\s]")]
_LINE = re.compile(r"[^\n]+")
_NUMBERS = {
    "description": re.compile(r"^[^\S\n]*[\[【](\d{3,5})[\]】]", re.MULTILINE),
    "claims": re.compile(r"^[^\S\n]*(\d{1,4})[^\S\n]*[.．、](?!\d)", re.MULTILINE),
}


class Reading:
    """Every character of a publication's text, as passages of a few sentences that never cross a paragraph."""

    def __init__(self, publication: Publication) -> None:
        self.publication = publication
        self.languages = {name: language_of(text) for name in _FIELDS if (text := publication.text(name)).strip()}
        self.passages = [passage for name in self.languages for passage in self._split(name)]
        levelled = {name: level(publication.text(name)) for name in self.languages}
        self._texts = [levelled[each.field][each.start : each.end] for each in self.passages]
        self._holding: dict[str, NDArray[np.bool_]] = {}

    def credits(self, term: Term) -> Scores:
        """For each passage, how fully it holds the term."""
        credits = np.zeros(len(self.passages))
        for form in term.forms:
            held = np.logical_and.reduce([self._holds(key) for key in form.keys])
            credits = np.maximum(credits, held * form.credit)
        return credits

    def quote(self, passage: Passage, terms: Iterable[Term] = (), marks: Iterable[Span] = ()) -> Quote:
        """The passage with its place, and with the terms marked besides the spans in `marks`."""
        text = passage.quote(self.publication)
        number = _last_before(self._numbers.get(passage.field, []), passage.start)
        counted = passage.field == "description" and not self._numbers["description"]
        if counted:
            number = str(bisect_right(self._line_starts, passage.start) or 1)
        embodiment = _last_before(self._embodiments, passage.start) if passage.field == "description" else ""
        return Quote(passage, text, _merged([*marks, *_marks(text, terms)], text), number, counted, embodiment)

    def _split(self, field: TextField) -> Iterator[Passage]:
        text, limit = self.publication.text(field), _PASSAGE_CHARACTERS[self.languages[field]]
        for line in _LINE.finditer(text):
            start, end = line.span()
            if field in _NUMBERS and (number := _NUMBERS[field].match(text, start, end)):
                start = number.end()
            while start < end:
                stop = end if end - start <= limit * 5 // 4 else _last_break(text, start + limit // 3, start + limit)
                if words := (piece := text[start:stop]).strip():
                    first = start + len(piece) - len(piece.lstrip())
                    yield Passage(field, first, first + len(words))
                start = stop

    def _holds(self, key: str) -> NDArray[np.bool_]:
        if key not in self._holding:
            held = np.zeros(len(self.passages), dtype=bool)
            if has_cjk(key):
                held[:] = [key in text for text in self._unspaced]
            else:
                held[self._postings.get(key, [])] = True
            self._holding[key] = held
        return self._holding[key]

    @cached_property
    def _unspaced(self) -> list[str]:
        return [text.replace(" ", "") for text in self._texts]

    @cached_property
    def _postings(self) -> dict[str, list[int]]:
        postings = defaultdict(list)
        for position, text in enumerate(self._texts):
            stems = list(filter(None, map(stem, WORD.findall(text))))
            for key in {*stems, *map(" ".join, pairwise(stems))}:
                postings[key].append(position)
        for key in [key for key in postings if root(key)]:
            postings[root(key)] += postings[key]
        return postings

    @cached_property
    def _numbers(self) -> dict[str, list[tuple[int, str]]]:
        return {
            name: [(match.start(), match[1]) for match in _NUMBERS[name].finditer(self.publication.text(name))]
            for name in _FIELDS
            if name in _NUMBERS
        }

    @cached_property
    def _line_starts(self) -> list[int]:
        return [line.start() for line in _LINE.finditer(self.publication.description) if line[0].strip()]

    @cached_property
    def _embodiments(self) -> list[tuple[int, str]]:
        return embodiment_starts(self.publication.description)


def _last_break(text: str, earliest: int, latest: int) -> int:
    ends = (max((match.end() for match in each.finditer(text, earliest, latest)), default=0) for each in _BREAKS)
    return next(filter(None, ends), latest)


def _last_before(starts: list[tuple[int, str]], offset: int) -> str:
    count = bisect_right(starts, offset, key=lambda start: start[0])
    return starts[count - 1][1] if count else ""


def _marks(text: str, terms: Iterable[Term]) -> Iterator[Span]:
    """Where the text holds each term, in the best form that it has. One character of a longer word is not marked."""
    levelled = level(text)
    words = defaultdict(list)
    for match in WORD.finditer(levelled):
        words[stem(match[0])].append(match.span())
        words[root(stem(match[0]))].append(match.span())

    def spans(key: str) -> list[Span]:
        if has_cjk(key):
            return [match.span() for match in re.finditer(" *".join(key), levelled)] if key[0] in levelled else []
        return words.get(key, [])

    for term in terms:
        held = [(form.credit, found) for form in term.forms if all(found := [spans(key) for key in form.keys])]
        best = max([0.5, *(credit for credit, _ in held)])
        yield from (span for credit, found in held if credit == best for each in found for span in each)


def _merged(spans: list[Span], text: str) -> tuple[Span, ...]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and not text[merged[-1][1] : start].strip(" -"):
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return tuple(merged)
