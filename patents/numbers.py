"""Patent numbers: one canonical form for the many spellings of each."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

from esbench.errors import InputError
from esbench.patents.number_offices import canonical_serial, series

_LONGEST = 100
_PLAIN_CHARACTERS = str.maketrans("‐‑‒–—−ー", "-------", "\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff")
_SEPARATORS = re.compile(r"[\s,./_()\[\]\-]+")
_IDLE_SEPARATORS = re.compile(r"[\s,_()\-]+")
_NUMBER = re.compile(r"([A-Z]{2})([A-Z]{0,4}\d[A-Z\d]{0,20}?)([A-Z]\d?)?", re.ASCII)
_MARKED_APPLICATION = re.compile(r"APP:([A-Z]{2})([A-Z\d]+)", re.ASCII)
_APPLICATIONS = [
    (re.compile(pattern, re.ASCII), country)
    for pattern, country in [
        (r"(?:CN0*|ZL|CNZL)?((?:19|20)\d\d[12389]\d{7})(?:\.?[\dX])?", "CN"),
        (r"CN0*((?:19|20)\d\d[12389]\d{7})(?:\.[\dX])?[AUFS]", "CN"),
        (r"(?:CN(?:0+(?=[89]))?|ZL|CNZL)((?:8[5-9]|9\d|0[0-3])[12389]\d{5})\.?[\dX]", "CN"),
        (r"((?:8[5-9]|9\d|0[0-3])[12389]\d{5})\.[\dX]", "CN"),
        # Until 1988 a publication bore its application's number, so CN85108183 is read as the publication.
        (r"(?:(?:CN)?ZL|CN0*(?=89|9)|CN(?=0))((?:8[5-9]|9\d|0[0-3])[12389]\d{5})", "CN"),
        (r"(?:US)?(\d\d/\d{6})", "US"),
        (r"EP(\d{8})\.\d", "EP"),
        (r"DE(\d{8}|\d{12})\.\d", "DE"),
        (r"PCT/?([A-Z]{2}/?\d{2,4}/?\d{5,6})", "WO"),
    ]
]
_US_WORDS = re.compile(
    r"^U\.? ?S\.? ?(?:(?:PAT(?:ENT)?|PUB(?:LICATION)?|APP(?:L|LICATION)?|SER(?:IAL)?|NO|NUMBER)\b[.: ]*)+"
)
_JP_WORDS = re.compile(
    r"(?:JP|日本)? ?(特[開开表公許许願愿]|[実实][開开公])(昭|平|令)?[和成]? ?第? ?"
    r"([\d -]+)号?(?:公[報报])? ?\(?([A-Z]\d?)?\)?"
)
_JP_KINDS = {"特開": "A", "特表": "A", "特公": "B", "特許": "B", "実開": "U", "実公": "Y"}
_JP_LETTERS = str.maketrans("开许愿实昭平令", "開許願実SHR")
# Spellings that are canonical already, with the document's key as the group. Scoring reads millions of them.
_CANONICAL = re.compile(
    r"(CN(?:1(?!00)|2)\d{8}(?=[ABUY]|$)|US(?:20\d{9}|[1-9]\d{6,7})(?=[AB]|$)|EP\d{7}|WO(?:19|20)\d{8}"
    r"|JP(?:(?:19|20)\d{8}(?=A)|[2-9]\d{6}(?=B))|KR10(?:\d{7}|(?:19|20)\d{9}(?=A))|DE1\d{11}(?=[ABC]))(?:[ABUY]\d?)?",
    re.ASCII,
)


@dataclass(frozen=True, slots=True)
class PatentNumber:
    """A number in canonical form. `str()` of it is the id of the publication."""

    country: str
    serial: str
    kind: str = ""
    is_application: bool = False

    def __str__(self) -> str:
        return f"{'APP:' if self.is_application else ''}{self.country}{self.serial}{self.kind}"

    @property
    def document(self) -> str:
        """A key that an application shares with its grant, and never with another document of the same serial."""
        if self.is_application:
            return str(self)
        return f"{self.country}{self.serial}{series(self.country, self.serial, self.kind)}"


def compact(text: str) -> str:
    """The number as it was spelled, in ASCII capitals and without separators."""
    return _SEPARATORS.sub("", _plain(text))


# A reader parses a number to check it, and its record does so again.
@lru_cache(256)
def parse_number(text: str) -> PatentNumber:
    """Read a publication number, or an application number whose spelling shows that it is one."""
    spelled = _without_words(_plain(text)) if len(text.strip()) <= _LONGEST else ""
    if marked := _MARKED_APPLICATION.fullmatch(spelled):
        return PatentNumber(marked[1], marked[2], is_application=True)
    # A full stop before a check digit and a slash after a series code are all that mark some as applications.
    bare = _IDLE_SEPARATORS.sub("", spelled)
    for pattern, country in _APPLICATIONS:
        if application := pattern.fullmatch(bare):
            return PatentNumber(country, _SEPARATORS.sub("", application[1]), is_application=True)
    match = _NUMBER.fullmatch(_SEPARATORS.sub("", spelled))
    if not match or match[1] == "ZL":
        raise InputError(f"{text[:60]!r} is not a patent number; write it as country, serial and kind (CN102890692A).")
    country, serial, kind = match[1], match[2], match[3] or ""
    return PatentNumber(country, canonical_serial(country, serial, kind, spelled), kind)


def parse_application_number(text: str, country: str = "") -> PatentNumber:
    """Read a number that is known to be an application's. `country` is used when the number names none."""
    spelled = _without_words(_plain(text))
    if spelled[:1].isdigit():
        spelled = country + spelled
    number = parse_number(spelled)
    if number.is_application:
        return number
    return PatentNumber(number.country, compact(spelled)[2:].removesuffix(number.kind), is_application=True)


def document_key(text: str) -> str:
    """`parse_number(text).document`, quicker."""
    canonical = _CANONICAL.fullmatch(text)
    return canonical[1] if canonical else parse_number(text).document


def publication_key(text: str) -> str:
    """`str(parse_number(text))`, quicker."""
    return text if _CANONICAL.fullmatch(text) else str(parse_number(text))


def _plain(text: str) -> str:
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_PLAIN_CHARACTERS)
    return text.upper().strip()


def _without_words(spelled: str) -> str:
    """Codes in place of the words of a citation: `U.S. PAT. NO. 5,982,302`, `特開平5-96071号公報`."""
    if not (japanese := _JP_WORDS.fullmatch(spelled)):
        return _US_WORDS.sub("US", spelled)
    gazette, era, digits, kind = (part.translate(_JP_LETTERS) for part in japanese.groups(""))
    if gazette == "特願":
        return f"APP:JP{era}{_SEPARATORS.sub('', digits)}"
    return f"JP{era}{digits}{kind or _JP_KINDS[gazette]}"
