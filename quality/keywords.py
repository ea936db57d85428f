"""A document's keywords: the glossary's terms in it, and its most frequent words. Chinese and English."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import rjieba

from esbench.patents.paper_words import STOP_WORDS
from esbench.patents.text import fold

Keywords = dict[str, int]
"""Each keyword with the number of times that it occurs."""

# A Chinese character is a unit by itself, so that a glossary's term is found wherever the segmenter would cut.
_UNIT = re.compile(r"[\u3400-\u9fff]|[^\W_\u3400-\u9fff]+|[,.;:!?。、\n]")
_COPYRIGHT = re.compile(r"(?<=[.。] )(?:Copyright )?(?:©|\([Cc]\) (?=\d{4})).{0,200}$", re.MULTILINE)
_PLURAL = re.compile(r"(?<=[a-z]{2}[^sui])s$|(?<=ss)es$")


class Splitter:
    """Splits text into words, keeping each term of the `glossary` whole."""

    def __init__(self, glossary: Iterable[str] = ()) -> None:
        self._terms = {
            units: ("" if all(map(_is_han, units)) else " ").join(units)
            for term in glossary
            if (units := tuple(map(_singular, _units(term))))
        }
        self._first_units = {units[0] for units in self._terms}
        self._longest = max(map(len, self._terms), default=0)
        self.glossary = frozenset(self._terms.values())

    def words(self, text: str) -> list[str]:
        """The terms and words in order: in lower case and singular, without stop words, numbers and lone letters."""
        units = _units(_COPYRIGHT.sub("", text))
        singular = list(map(_singular, units)) if self._terms else []
        words: list[str] = []
        start = position = 0
        while position < len(singular):
            if length := self._term_length(singular, position):
                words += [
                    *_plain_words(units[start:position]),
                    self._terms[tuple(singular[position : position + length])],
                ]
                start = position + length
            position += length or 1
        return [*words, *_plain_words(units[start:])]

    def keywords(self, words: Sequence[str], most: int) -> Keywords:
        """Every glossary term among `words`, and the `most` frequent others. Of equals, the earlier wins."""
        counts = Counter(words)
        frequent = [word for word, _ in counts.most_common() if word not in self.glossary][:most]
        return {word: counts[word] for word in [*(word for word in counts if word in self.glossary), *frequent]}

    def _term_length(self, units: list[str], position: int) -> int:
        if units[position] not in self._first_units:
            return 0
        lengths = range(min(self._longest, len(units) - position), 0, -1)
        return next((n for n in lengths if tuple(units[position : position + n]) in self._terms), 0)


def _units(text: str) -> list[str]:
    return _UNIT.findall(fold(text).lower())


def _plain_words(units: list[str]) -> Iterator[str]:
    for run in "".join(unit if _is_han(unit) else f" {unit} " for unit in units).split():
        for word in rjieba.cut(run) if _is_han(run) else (run,):
            if word not in STOP_WORDS and not word.isdigit() and (len(word) > 1 or _is_han(word)):
                yield _singular(word)


def _singular(word: str) -> str:
    if not word.endswith("s"):
        return word
    return word[:-3] + "y" if word.endswith("ies") and len(word) > 5 else _PLURAL.sub("", word)


def _is_han(unit: str) -> bool:
    return "\u3400" <= unit[0] <= "\u9fff"
