"""Values and ranges with units, such as 10～30℃ or "at least 5 wt%", and how one lies against another."""

import math
import re
import tomllib
import unicodedata
from dataclasses import dataclass, replace
from importlib.resources import files
from typing import Literal

Relation = Literal["inside", "overlaps", "outside"]

_TABLE = tomllib.loads(files("esbench.patents").joinpath("quantities.toml").read_text("utf-8"))


@dataclass(frozen=True)
class Quantity:
    """The characters `start` to `end` of a text, as a range in the base unit of a `dimension`.

    A single value has `low == high`, and a bound has an infinite end.
    """

    start: int
    end: int
    dimension: str
    low: float
    high: float

    def is_comparable(self, other: "Quantity") -> bool:
        return self.dimension == other.dimension or (
            "share" in (self.dimension, other.dimension) and self.dimension[:5] == other.dimension[:5]
        )

    def relation_to(self, claimed: "Quantity") -> Relation:
        """Where this lies against a claimed range. A shared end point overlaps, as it does in law."""
        if self.high < claimed.low or self.low > claimed.high:
            return "outside"
        return "inside" if claimed.low <= self.low and self.high <= claimed.high else "overlaps"

    def is_wider_than(self, claimed: "Quantity") -> bool:
        """Whether both ends lie beyond the claimed range, which may then be a selection that is still new."""
        return self.low < claimed.low and self.high > claimed.high


@dataclass(frozen=True)
class _Unit:
    dimension: str
    factor: float
    offset: float = 0.0


def _key(spelling: str) -> str:
    bare = "".join(spelling.split())
    return bare.lower().removesuffix("s") if sum(map(str.isalpha, bare)) > 2 else bare


def _pattern(spelling: str) -> str:
    pieces = re.findall(r"[A-Za-z]+\d?|\S", spelling)
    words = r"\s?".join(map(re.escape, pieces))
    return f"(?i:{words}s?)" if sum(map(str.isalpha, spelling)) > 2 else words


_SPELLINGS = {
    spelling: _Unit(dimension, *(scale if isinstance(scale, list) else [scale]))
    for dimension, units in _TABLE["units"].items()
    for spellings, scale in units.items()
    for spelling in spellings.split("|")
}
_UNITS = {_key(spelling): unit for spelling, unit in _SPELLINGS.items()}
_ONE_UNIT = f"(?:{'|'.join(map(_pattern, sorted(_SPELLINGS, key=len, reverse=True)))})"
_UNIT = rf"{_ONE_UNIT}(?:\s?/\s?{_ONE_UNIT})?(?![A-Za-z/]|\d(?<=[A-Za-z]\d))"
_NUMBER = r"[-−]?(?:\d{1,3}(?:,\d{3}){1,4}(?!\d)|\d{1,12}|(?=\.\d))(?:\.\d{1,12})?"
_ABOUT = r"(?:(?i:about|approximately|around)\s|大?约为?\s?)?"
_RANGE = re.compile(
    rf"(?<![A-Za-z\d.])(?P<first>{_NUMBER})(?:\s{{0,3}}(?P<first_unit>{_UNIT}))??"
    rf"(?:\s{{0,3}}(?P<link>[-‐‑–—―~〜∼]{{1,2}}|±|to|and|至|到|[和与](?=.{{1,20}}之间))\s{{0,3}}{_ABOUT}(?P<second>{_NUMBER}))?"
    rf"(?:[\s-]{{0,3}}(?P<unit>{_UNIT})|(?(first_unit)(?!)|(?P<bare>)(?!\.?\d|\s?(?:[-–~]|to|至|到)\s?\d)))"
)
_PH = re.compile(r"(?<![A-Za-z])[pP]H(?![A-Za-z])[^\d,;.。]{0,28}$")
_BETWEEN = re.compile(rf"(?i:between)\s{_ABOUT}$")
# In a figure's name or a reference numeral, "3A" is not a current.
_LABEL = re.compile(r"(?i:fig(?:ure)?s?\.?|图|example|实施例|table|表|step|步骤)\s?$")
_BEFORE = re.compile(
    f"(?:{'|'.join(f'(?P<{name}>{words})' for name, words in _TABLE['before'].items())})\\s?{_ABOUT}$", re.IGNORECASE
)
_AFTER = re.compile(rf"\s?(?:{'|'.join(f'(?P<{name}>{words})' for name, words in _TABLE['after'].items())})")
_JOINER = re.compile(r"[\s,]*(?:and|but|且|并且|而|但)?\s*")
# Text converted from PDF spells values in TeX.
_TEX = {r"\sim": "~", r"\pm": "±", r"\mu": "μ", r"\circ": "°", r"\%": "%", r"\leq": "≤", r"\geq": "≥", "º": "°"}
_UNUSUAL = re.compile(r"\\(?:[a-zA-Z]+ ?|[%, ])|[^\x00-\x7f\u4e00-\u9fff]|[${}^]")
_REACH = 40


def quantities_in(text: str) -> list[Quantity]:
    """Every value, range or bound with a unit, in order. A number with no unit counts only after "pH"."""
    plain, origins = _plain(text)
    found: list[Quantity] = []
    for match in _RANGE.finditer(plain):
        for quantity in _read(match, plain):
            if found and (joined := _joined(found[-1], quantity, plain)):
                found[-1] = joined
            else:
                found.append(quantity)
    return [replace(each, start=origins[each.start], end=origins[each.end - 1] + 1) for each in found]


def _plain(text: str) -> tuple[str, list[int]]:
    """The text in plain characters, and for each of them its offset in the original."""
    pieces: list[str] = []
    origins: list[int] = []
    done = 0
    for match in _UNUSUAL.finditer(text):
        sign = match[0].strip()
        plain = _TEX.get(sign, "" if match[0].isascii() else unicodedata.normalize("NFKC", match[0]))
        pieces += [text[done : match.start()], plain]
        origins += [*range(done, match.start()), *[match.end() - 1] * len(plain)]
        done = match.end()
    return "".join(pieces) + text[done:], origins + list(range(done, len(text)))


def _read(match: re.Match[str], text: str) -> list[Quantity]:
    start, end = match.span()
    reach = max(start - _REACH, 0)
    if not match["unit"] and not _PH.search(text, reach, start):
        return []
    if _LABEL.search(text, reach, start) or re.fullmatch(r"\d+A|(?:19|20)\d0s", match[0]):
        return []
    unit = _unit(match["unit"]) if match["unit"] else _Unit("pH", 1)
    first_unit = _unit(match["first_unit"]) if match["first_unit"] else unit
    first = _value(match["first"], first_unit)
    if not match["second"]:
        return [_bounded(Quantity(start, end, unit.dimension, first, first), text)]
    second = _value(match["second"], unit)
    is_list = match["link"] == "and" and not _BETWEEN.search(text, reach, start)
    if is_list or (first_unit.dimension != unit.dimension and first_unit.dimension not in ("share", "angle")):
        last = _bounded(Quantity(match.start("second"), end, unit.dimension, second, second), text)
        if not match["first_unit"]:
            return [last]
        return [_bounded(Quantity(start, match.end("first_unit"), first_unit.dimension, first, first), text), last]
    if match["link"] == "±":
        first, second = _rounded(first - (second - unit.offset)), _rounded(first + (second - unit.offset))
    return [Quantity(start, end, unit.dimension, min(first, second), max(first, second))]


def _unit(spelling: str) -> _Unit:
    if known := _UNITS.get(_key(spelling)):
        return known
    above, _, below = (part.strip() for part in spelling.rpartition("/"))
    over, under = _unit(above), _UNITS.get(_key(below), _Unit(below, 1))
    if (over.dimension, under.dimension) == ("amount", "volume"):
        return _Unit("molarity", over.factor / under.factor * 1000)
    return _Unit(f"{over.dimension}/{under.dimension}", over.factor / under.factor)


def _value(number: str, unit: _Unit) -> float:
    return _rounded(float(number.replace(",", "").replace("−", "-")) * unit.factor + unit.offset)


def _rounded(value: float) -> float:
    """Without the noise of conversion, so that 300 nm equals 0.3 μm."""
    return float(f"{round(value, 15):.10g}")


def _bounded(value: Quantity, text: str) -> Quantity:
    words = _BEFORE.search(text, max(value.start - _REACH, 0), value.start) or _AFTER.match(text, value.end)
    if not words:
        return value
    low, high = {
        "at_least": (value.low, math.inf),
        "over": (math.nextafter(value.low, math.inf), math.inf),
        "at_most": (-math.inf, value.low),
        "under": (-math.inf, math.nextafter(value.low, -math.inf)),
    }[str(words.lastgroup)]
    return Quantity(min(value.start, words.start()), max(value.end, words.end()), value.dimension, low, high)


def _joined(one: Quantity, other: Quantity, text: str) -> Quantity | None:
    """The range that two bounds make together: "more than 5 mm and less than 8 mm"."""
    low, high = max(one.low, other.low), min(one.high, other.high)
    bounds = all(math.isinf(each.high - each.low) for each in (one, other))
    adjacent = one.dimension == other.dimension and _JOINER.fullmatch(text, one.end, other.start)
    if bounds and adjacent and low <= high and math.isfinite(high - low):
        return Quantity(one.start, other.end, one.dimension, low, high)
    return None
