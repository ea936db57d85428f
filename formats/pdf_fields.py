"""A front page as its fields, by their INID codes (WIPO ST.9): (21) is the application number in every office."""

import re
import tomllib
import unicodedata
from functools import cache
from importlib.resources import files

from esbench.formats.pdf_lines import Line, crosses, lines_of
from esbench.formats.pdf_pages import Page, Word

Fields = dict[str, list[Line]]

_CODE = re.compile(r"[(\[（【]([1-9]\d)[)\]）】] ?")
# What OCR leaves of a code.
_REMNANT = r"(?:[(\[]?[\dIlOS]{1,2}[)\]]? ?)?"
_SYNONYMS = {"11": "10", "75": "72", "76": "72"}


def fields_of(page: Page) -> Fields:
    """The lines of each field, code and label included."""
    fields: Fields = {}
    code = ""
    for column in _columns(page):
        for line in column:
            code = _code(line.text, code) or code
            fields.setdefault(code, []).append(line)
    return fields


def is_front_page(page: Page, fields: Fields) -> bool:
    """Reference numerals look like codes, so the label of one must be there too, or the office's name."""
    labelled = any(_labels()[code].match(_bare(fields[code][0].text)) for code in ("21", "22") if code in fields)
    named = bool(office_of(page)) or "19" in fields
    return "10" in fields and len(fields.keys() & {"21", "22", "43", "45", "54", "72"}) >= 3 and (labelled or named)


def office_of(page: Page) -> str:
    """The country code of the office named at the top of the page."""
    top = " ".join(line.text for line in lines_of(word for word in page.words if word.top < page.height / 4))
    return next((country for country, name in _table()["offices"].items() if re.search(name, top, re.I)), "")


def values(fields: Fields, code: str) -> list[str]:
    """A field's lines without code and label."""
    return [text for line in fields.get(code, []) if (text := value(line, code))]


def value(line: Line, code: str) -> str:
    text = _bare(line.text)
    label = _labels()[code].match(text) if code in _labels() else None
    return text[label.end() :] if label else text


def _bare(text: str) -> str:
    return text[code.end() :] if (code := _CODE.match(text)) else text


def _code(text: str, current: str) -> str:
    match = _CODE.match(text)
    if current == "57":
        # In an abstract, (12) is a reference numeral and "Abstract" a word.
        closing = ("00", "56", "58", "74") if not match else _labels()
        return next((code for code in closing if _labels()[code].match(_bare(text))), "")
    if match:
        return _SYNONYMS.get(match[1], match[1])
    # The earlier publication is given under (65) or (87), with the same labels as this one.
    labels = (code for code in _labels() if current not in ("65", "86", "87") or code not in ("10", "21", "43"))
    return next((code for code in labels if _labels()[code].match(unicodedata.normalize("NFKC", text))), "")


def _columns(page: Page) -> list[list[Line]]:
    """Left and then right, above the title and then from it on. A line across the page counts as left."""
    rows = lines_of(page.words)
    starts = [word.left for row in rows for word in _coded(row) if 0.42 < word.left / page.width < 0.56]
    gutter = min(starts, default=0.5 * page.width + 3) - 3
    sides: list[list[Word]] = [[], []]
    for row in rows:
        if len(sides) == 2 and _code(row.text, "") == "54":
            sides += [[], []]
        edge = next((word.left for word in _coded(row) if word.left > gutter), page.width)
        if not crosses(row, gutter):
            edge = gutter
        for word in row.words:
            sides[-1 if word.left >= edge else -2].append(word)
    return [lines_of(side) for side in sides]


def _coded(row: Line) -> list[Word]:
    """The words that open a field: a code, with clear space before it."""
    ends = [-row.height, *(word.right for word in row.words)]
    return [
        word
        for index, word in enumerate(row.words)
        if word.left - ends[index] > 0.55 * word.height and _CODE.match(Line(row.words[index : index + 3]).text)
    ]


@cache
def _labels() -> dict[str, re.Pattern[str]]:
    spaced = {code: re.sub(r" (?!\?)", " ?", label) for code, label in _table()["labels"].items()}
    return {code: re.compile(rf"{_REMNANT}(?:{label}) ?[:：]? ?", re.IGNORECASE) for code, label in spaced.items()}


@cache
def _table() -> dict[str, dict[str, str]]:
    return tomllib.loads(files("esbench.formats").joinpath("front_page.toml").read_text(encoding="utf-8"))
