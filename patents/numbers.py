"""Patent numbers: one canonical form for the many spellings of each."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass

from esbench.errors import InputError

_SEPARATORS = re.compile(r"[\s,./_()\[\]\-‐‑‒–—−]+")
_NUMBER = re.compile(r"([A-Z]{2})([A-Z]{0,4}\d[A-Z\d]{0,20}?)([A-Z]\d?)?", re.ASCII)
_APPLICATIONS = [
    (re.compile(pattern, re.ASCII), country)
    for pattern, country in [
        (r"(?:CN|ZL|CNZL)?((?:19|20)\d\d[12389]\d{7})(?:\.?[\dX])?", "CN"),
        (r"CN((?:19|20)\d\d[12389]\d{7})[AUF]", "CN"),
        (r"(?:CN|ZL|CNZL)((?:8[5-9]|9\d|0[0-3])[12389]\d{5})\.?[\dX]", "CN"),
        (r"((?:8[5-9]|9\d|0[0-3])[12389]\d{5})\.[\dX]", "CN"),
        (r"(?:ZL(?=8)|(?:CN|ZL)(?=89|9|0))((?:8[5-9]|9\d|0[0-3])[12389]\d{5})", "CN"),
        (r"(?:US)?(\d\d/\d{3},?\d{3})", "US"),
        (r"EP(\d{8})\.\d", "EP"),
        (r"PCT/?([A-Z]{2}\d{2,4}/?\d{5,6})", "WO"),
    ]
]
_JP_ERAS = {"S": 1925, "H": 1988, "R": 2018}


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
        return f"{self.country}{self.serial}{self._series()}"

    def _series(self) -> str:
        letter = self.kind[:1]
        if self.country == "CN":
            return "C" if letter == "C" and len(self.serial) == 7 else ""
        if self.country == "JP":
            laid_open = len(self.serial) >= 10
            return "" if letter in ("", "A" if laid_open else "B") else letter
        if self.country == "KR":
            return letter if len(self.serial) == 13 and letter in ("B", "Y") else ""
        if self.country in ("US", "WO", "EP") or self.serial[0].isalpha():
            return ""
        return {"U": "U", "Y": "U", "S": "S"}.get(letter, "")


def compact(text: str) -> str:
    """The number as it was spelled, in ASCII capitals and without separators."""
    return _SEPARATORS.sub("", _ascii(text))


def parse_number(text: str) -> PatentNumber:
    """Read a publication number, or an application number whose spelling shows that it is one."""
    spelled = _ascii(text)
    if spelled.startswith("APP:"):
        return PatentNumber(spelled[4:6], spelled[6:], is_application=True)
    unspaced = "".join(spelled.split())
    for pattern, country in _APPLICATIONS:
        if application := pattern.fullmatch(unspaced):
            return PatentNumber(country, compact(application[1]), is_application=True)
    match = _NUMBER.fullmatch(compact(spelled))
    if not match:
        raise InputError(f"{text[:60]!r} is not a patent number; write it as country, serial and kind (CN102890692A).")
    country, serial, kind = match[1], match[2], match[3] or ""
    return PatentNumber(country, _SERIALS.get(country, _unpadded)(serial, kind, spelled), kind)


def parse_application_number(text: str, country: str = "") -> PatentNumber:
    """Read a number that is known to be an application's. `country` is used when the number names none."""
    spelled = _ascii(text)
    if spelled[:1].isdigit():
        spelled = country + spelled
    number = parse_number(spelled)
    if number.is_application:
        return number
    return PatentNumber(number.country, compact(spelled)[2:].removesuffix(number.kind), is_application=True)


def _ascii(text: str) -> str:
    return unicodedata.normalize("NFKC", text).upper().strip()


def _unpadded(serial: str, kind: str, spelled: str) -> str:
    return re.sub(r"^([A-Z]*)0+(?=\d)", r"\1", serial)


def _us(serial: str, kind: str, spelled: str) -> str:
    if re.fullmatch(r"20\d{8,9}", serial):
        return serial[:4] + serial[4:].zfill(7)
    prefix = "D" if kind.startswith("S") and serial.isdigit() else ""
    return prefix + _unpadded(serial, kind, spelled)


def _ep(serial: str, kind: str, spelled: str) -> str:
    return serial.lstrip("0").zfill(7)


def _wo(serial: str, kind: str, spelled: str) -> str:
    if not serial.isdigit() or not 7 <= len(serial) <= 10:
        return serial
    if len(serial) <= 8:
        serial = ("19" if serial[:2] >= "78" else "20") + serial
    return serial[:4] + serial[4:].zfill(6)


def _jp(serial: str, kind: str, spelled: str) -> str:
    era = re.match(r"JP\W*([SHR])\s*(\d{1,2})[^A-Z\d]+(\d{1,6})", spelled) or re.fullmatch(
        r"([SHR])(\d\d)(\d{1,6})", serial
    )
    if era:
        return f"{_JP_ERAS[era[1]] + int(era[2])}{era[3].zfill(6)}"
    if re.fullmatch(r"(19|20)\d{6,8}", serial):
        return serial[:4] + serial[4:].zfill(6)
    return _unpadded(serial, kind, spelled)


def _kr(serial: str, kind: str, spelled: str) -> str:
    if not serial.isdigit():
        return serial
    right = "20" if kind[:1] in ("U", "Y") else "10"
    if len(serial) <= 7:
        return right + serial.zfill(7)
    if len(serial) == 9 and serial[0] in "789":
        return f"{right}19{serial}"
    if len(serial) in (10, 11):
        return right + serial[:4] + serial[4:].zfill(7)
    return serial


_SERIALS: dict[str, Callable[[str, str, str], str]] = {"US": _us, "EP": _ep, "WO": _wo, "JP": _jp, "KR": _kr}
