"""People's names, matched across spellings: `RAJ KULDIP`, `Raj, K.`, `Kuldip Raj`, 李小娟 and `Li, Xiao-Juan`."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from importlib.resources import files

from esbench.patents.text import simplified

FACTS = tomllib.loads(files("esbench.patents").joinpath("names.toml").read_text(encoding="utf-8"))
_TITLES = frozenset(FACTS["titles"])
_PARTICLES = frozenset(FACTS["particles"])
_COMMON_SURNAMES = frozenset(FACTS["common_surnames"])
_SURNAME_READINGS: dict[str, str] = FACTS["surname_readings"]
_HAN_NAME = re.compile(r"[\u3400-\u9fff]{2,4}")
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_LETTERS = str.maketrans(
    {"ł": "l", "Ł": "L", "ø": "o", "Ø": "O", "ß": "ss", "ı": "i", "đ": "d", "Đ": "D", "'": "", "’": "", "‐": "-"}
)
_UMLAUT = re.compile(r"(?<=[aou])e(?=[^aeiou])")
_MOST_WORDS = 8


class Certainty(IntEnum):
    """How sure it is that two spellings are one name. Even the same name may be a namesake's."""

    POSSIBLE = 1
    LIKELY = 2
    SURE = 3


@dataclass(frozen=True)
class NameMatch:
    """Two spellings of a name, as the patent and as the paper have it."""

    in_patent: str
    in_paper: str
    certainty: Certainty


@dataclass(frozen=True)
class _Reading:
    surname: str
    given: tuple[str, ...]


def match_person(first: str, second: str) -> Certainty | None:
    """How sure it is that two names are one person's, or None if they cannot be.

    Sure: the surname and the given name agree in full. Likely: a given name agrees with initials, or characters with
    their pinyin. Each is one step less for a surname that tens of millions share, unless both are in characters.
    """
    characters = _characters(first), _characters(second)
    if all(characters):
        return Certainty.SURE if characters[0] == characters[1] else None
    levels = [
        (Certainty.SURE if _in_full(one, other) and not any(characters) else Certainty.LIKELY)
        - (one.surname in _COMMON_SURNAMES and not (any(characters) and _in_full(one, other)))
        for one in _readings(first)
        for other in _readings(second)
        if one.surname == other.surname and _given_names_agree(one.given, other.given)
    ]
    return Certainty(max(levels)) if levels else None


def best_person_match(inventors: Iterable[str], authors: Iterable[str]) -> NameMatch | None:
    """The surest match of an inventor with an author."""
    keyed = [(author, person_keys(author)) for author in authors]
    matches = (
        NameMatch(inventor, author, certainty)
        for inventor in inventors
        for author, keys in keyed
        if keys & person_keys(inventor) and (certainty := match_person(inventor, author))
    )
    return max(matches, key=lambda match: match.certainty, default=None)


@lru_cache(2**16)
def person_keys(name: str) -> frozenset[str]:
    """Keys for an index, each a surname and an initial. Two names that match share one."""
    return frozenset(f"{reading.surname} {reading.given[0][0]}" for reading in _readings(name))


def person_identity(name: str) -> str:
    """One key for counting an author's papers. It is narrower than `person_keys`, which joins every `Wang, Y.`"""
    if characters := _characters(name):
        return characters
    return next((f"{reading.surname} {''.join(reading.given)}" for reading in _readings(name)), "")


def unaccented(text: str) -> str:
    decomposed = unicodedata.normalize("NFKD", text.translate(_LETTERS))
    return "".join(character for character in decomposed if not unicodedata.combining(character))


def _characters(name: str) -> str:
    if name.isascii():
        return ""
    joined = re.sub(r"[\s,]", "", _ASIDE.sub("", unicodedata.normalize("NFKC", name)))
    return simplified(joined) if _HAN_NAME.fullmatch(joined) else ""


@lru_cache(2**16)
def _readings(name: str) -> tuple[_Reading, ...]:
    """Each way to part a name into surname and given names, the likeliest first. Without a comma, either may lead."""
    if characters := _characters(name):
        return (_in_pinyin(characters),)
    spelled = _ASIDE.sub(" ", unaccented(name))
    surname, _, given = (_words(part, spelled.isupper()) for part in spelled.partition(","))
    words = [*given, *surname][:_MOST_WORDS]
    if given:
        splits = [(surname, given), (surname[-1:], given)]
    else:
        splits = [(words[cut:], words[:cut]) for cut in (-1, -2)] + [(words[:cut], words[cut:]) for cut in (1, 2)]
        while splits[0][1][1:] and splits[0][1][-1] in _PARTICLES:
            splits.insert(0, (splits[0][1][-1:] + splits[0][0], splits[0][1][:-1]))
        splits += [(words[:3], words[3:])] if words[:1] and words[0] in _PARTICLES else []
    readings = (
        _Reading(_UMLAUT.sub("", "".join(last).replace("-", "")), tuple("-".join(first).split("-")))
        for last, first in splits
        if first and last and min(map(len, last)) > 1
    )
    return tuple(dict.fromkeys(readings))


def _words(text: str, all_capitals: bool) -> list[str]:
    """The words in lower case, less titles, with initials that are run together (`DY`) set apart."""
    words: list[str] = []
    for word in _WORD.findall(text):
        is_initials = word.isupper() and len(word) <= 3 and not (all_capitals and re.search("[AEIOUY]|NG", word))
        if is_initials and not (all_capitals and word.lower() in _TITLES):
            words += word.lower().replace("-", "")
        elif word.lower() not in _TITLES:
            words.append(word.lower())
    return words


def _in_pinyin(characters: str) -> _Reading:
    from pypinyin import lazy_pinyin

    cut = 2 if characters[:2] in FACTS["double_surnames"] and len(characters) > 2 else 1
    surname = _SURNAME_READINGS.get(characters[:cut]) or "".join(lazy_pinyin(characters[:cut]))
    return _Reading(_UMLAUT.sub("", surname), tuple(part.replace("v", "u") for part in lazy_pinyin(characters[cut:])))


def _in_full(one: _Reading, other: _Reading) -> bool:
    return len(one.given[0]) > 1 and len(other.given[0]) > 1


def _given_names_agree(one: tuple[str, ...], other: tuple[str, ...]) -> bool:
    if "".join(one) == "".join(other):
        return True
    short, long = sorted((one, other), key=len)
    # A middle name may be left out, but the second syllable of a Chinese name may not: Xiao is not Xiao-Juan.
    if len(short) == 1 < len(long) and min(len(short[0]), len(long[0]), len(long[1])) > 1 and _is_syllable(long[1]):
        return False
    return all(a == b or (a[0] == b[0] and 1 in (len(a), len(b))) for a, b in zip(short, long, strict=False))


def _is_syllable(word: str) -> bool:
    return re.fullmatch(r"(?:[zcs]h|[b-df-hj-np-tw-z])?[aeiou]{1,3}(?:ng?)?", word) is not None
