"""How each office numbers its publications: the canonical serial, and which kinds of one serial are one document."""

import re
from collections.abc import Callable

_JP_ERAS = {"S": 1925, "H": 1988, "R": 2018}
_US_PREFIXES = {"S": "D", "E": "RE", "P": "PP", "H": "H"}


def canonical_serial(country: str, serial: str, kind: str, spelled: str) -> str:
    """`spelled` still has its separators, which alone can show where a year ends."""
    return _SERIALS.get(country, _unpadded)(serial, kind, spelled)


def series(country: str, serial: str, kind: str) -> str:
    """What tells a document from an unrelated one of the same serial. Empty for the one that no kind stands for."""
    letter = kind[:1]
    if country == "CN":
        # Grants had serials of their own until April 2010: seven digits like the applications, then 100xxxxxx.
        if len(serial) == 9 and serial.startswith("100"):
            return "" if letter in ("", "C") else letter
        return "C" if letter == "C" else ""
    if country == "JP":
        usual = ("", "A", "T") if len(serial) >= 10 else ("", "B", "C")
        return "" if letter in usual else letter
    if country == "KR":
        return letter if len(serial) == 13 and letter in ("B", "Y") else ""
    serial_shows_the_right = serial[0].isalpha() or (country == "DE" and len(serial) >= 8 and serial[0] == "2")
    if country in ("US", "WO", "EP") or serial_shows_the_right:
        return ""
    return {"U": "U", "Y": "U", "S": "S"}.get(letter, "")


def _unpadded(serial: str, kind: str = "", spelled: str = "") -> str:
    return serial if serial[:1] in "123456789" else re.sub(r"^([A-Z]*)0+(?=\d)", r"\1", serial)


def _with_year(year: str, count: str, width: int) -> str:
    return year + count.lstrip("0").zfill(width)


def _us(serial: str, kind: str, spelled: str) -> str:
    serial = _unpadded(serial)
    if re.fullmatch(r"20\d{8,9}", serial):
        return _with_year(serial[:4], serial[4:], 7)
    # Designs, reissues and plant patents count from 1 again, and some vendors show the series only in the kind.
    return _US_PREFIXES.get(kind[:1], "") + serial if serial.isdigit() and len(serial) <= 7 else serial


def _ep(serial: str, kind: str, spelled: str) -> str:
    return serial.lstrip("0").zfill(7) if serial.isdigit() else serial


def _wo(serial: str, kind: str, spelled: str) -> str:
    if not serial.isdigit():
        return serial
    if parts := re.match(r"WO\W*((?:19|20)?\d\d) ?/ ?(\d{1,7})(?: ?\(?[A-Z]|$)", spelled):
        year, count = parts.groups()
    elif len(serial) in (7, 8):
        year, count = serial[:2], serial[2:]
    elif len(serial) in (9, 10, 11):
        year, count = serial[:4], serial[4:]
    else:
        return serial
    return _with_year(year if len(year) == 4 else ("19" if year >= "78" else "20") + year, count, 6)


def _jp(serial: str, kind: str, spelled: str) -> str:
    parts = re.match(r"JP\W*([SHR]?)\W*(\d{1,2}|(?:19|20)\d\d) ?- ?(\d{1,6})(?!\W*\d)", spelled)
    parts = parts or re.fullmatch(r"([SHR])(\d\d)(\d{1,6})", serial)
    parts = parts or re.fullmatch(r"()((?:19|20)\d\d)(\d{4,7})", serial)
    if not parts and kind == "A":
        parts = re.fullmatch(r"()(\d\d)(\d{6})", serial)
    if parts and (year := _jp_year(parts[1], int(parts[2]))):
        return _with_year(str(year), parts[3], 6)
    return _jp(_unpadded(serial), kind, "") if spelled else serial


def _jp_year(era: str, year: int) -> int | None:
    if year > 1900:
        return year
    # Era years went out of use in 2000 (Heisei 12), so a larger one without its letter is of Showa.
    era = era or ("H" if 1 <= year <= 12 else "S" if 22 <= year <= 64 else "")
    return _JP_ERAS[era] + year if era else None


def _kr(serial: str, kind: str, spelled: str) -> str:
    if not serial.isdigit():
        return serial
    right = {"U": "20", "Y": "20", "S": "30"}.get(kind[:1], "10")
    if parts := re.match(r"KR\W*(?:([123]0)-)?(?:((?:19|20)\d\d)-)?(\d{1,7})(?!\W*\d)", spelled):
        return _with_year((parts[1] or right) + (parts[2] or ""), parts[3], 7)
    serial = _unpadded(serial)
    if len(serial) <= 7:
        return right + serial.zfill(7)
    if len(serial) == 9 and serial[0] in "789":
        return f"{right}19{serial}"
    if len(serial) in (10, 11):
        return _with_year(right + serial[:4], serial[4:], 7)
    return _with_year(serial[:6], serial[6:], 7) if len(serial) == 12 else serial


_SERIALS: dict[str, Callable[[str, str, str], str]] = {"US": _us, "EP": _ep, "WO": _wo, "JP": _jp, "KR": _kr}
