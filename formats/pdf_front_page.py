"""The bibliographic data in a front page's fields."""

import re
import unicodedata
from contextlib import suppress
from datetime import date
from itertools import pairwise

from esbench.errors import InputError
from esbench.formats.pdf_fields import Fields, office_of, value, values
from esbench.formats.pdf_pages import Page
from esbench.formats.pdf_paragraphs import Joiner
from esbench.formats.pdf_parties import parties
from esbench.patents.classes import parse_classes
from esbench.patents.dates import parse_date
from esbench.patents.numbers import compact, parse_number
from esbench.patents.publication import Publication

_DIGITS = str.maketrans("OoIlL", "00111")
_NUMBER = re.compile(r"(?<![A-Z])([A-Z]{2})??(RE|PP|D|H)?(\d[\d,./-]{4,16}\d)([A-Z]\d?)?")
_DATE = re.compile(
    r"(?<![\d/])(?:\d{4} ?[.年년] ?\d\d? ?[.月월] ?\d\d?|\d\d\. ?\d\d\. ?\d{4}|\d\d? [A-Z][a-z]{2,8} \d{4})(?!\d)"
    r"|[A-Z][a-z]{2,8}[.,]? ?\d\d?[,.] ?\d{4}"
)
_APPLICATION = re.compile(r"PCT/[A-Z]{2}\d{2,4}/\d{5,6}|\d[\d,/-]{4,}\d(?:\.[\dX])?")
_CLASS = re.compile(r"\b([A-HY])([\dOIl]{2})([A-Z]) ?([\dOIlL]{1,4})/([\dOIlL]{2,6})")
# The field that dates each kind of document, other than a first publication (43) or a grant (45).
_DATED_BY = {"A3": "88", "A8": "48", "A9": "48", "B8": "48", "B9": "48"}
_EARLIER_FILINGS = ("30", "31", "32", "60", "62", "63", "66")


def bibliography(page: Page, fields: Fields, joiner: Joiner) -> Publication:
    """What cannot be read is left unknown, and never taken from a field that describes another document."""
    number = _publication_number(fields, office_of(page))
    country = number[:2] or office_of(page)
    filed = next(iter(_dates(fields, "22")), None)
    earlier = [day for code in _EARLIER_FILINGS for day in _dates(fields, code) if not filed or day <= filed]
    return Publication(
        publication_number=number,
        title=_title(page, fields, country, joiner),
        abstract=_abstract(fields, joiner),
        publication_date=_publication_date(fields, parse_number(number).kind if number else ""),
        filing_date=filed,
        priority_date=min(earlier, default=None),
        ipc=_classes(_text(fields, "51")),
        cpc=_classes(_text(fields, "52")),
        applicants=parties(fields, "71", country) or parties(fields, "73", country),
        inventors=parties(fields, "72", country),
        application_number=_application_number(_text(fields, "21"), country),
        priority_numbers=_priority_numbers(fields, country),
    )


def _text(fields: Fields, code: str) -> str:
    return unicodedata.normalize("NFKC", " ".join(values(fields, code)))


def _repaired(text: str) -> str:
    """Without spaces, and with digits for the letters that OCR mistook them for."""
    text = re.sub(r"(?<=\d[ABC])[lI]", "1", text.replace(" ", ""))
    return re.sub(r"(?<=[\d/,])[OoIl]+|(?<=[A-Z]{2})O+(?=\d)", lambda run: run[0].translate(_DIGITS), text)


def _publication_number(fields: Fields, office: str) -> str:
    for text in (*values(fields, "10")[:3], _text(fields, "10")):
        spelled = _repaired(unicodedata.normalize("NFKC", text).replace("Des.", "D"))
        match = _NUMBER.search(re.sub(r"(?<=US\d{4})f", "/", spelled))
        if match and (country := match[1] or office):
            # Japan and Korea print the kind after the document's name.
            named = re.search(r"\(([A-Z]\d?)\)", _text(fields, "12"))
            era = next((letter for name, letter in (("平", "H"), ("昭", "S")) if name in spelled), "")
            number = f"{country}{match[2] or era}{match[3]}{match[4] or (named[1] if named else '')}"
            with suppress(InputError):
                parsed = parse_number(number)
                return str(parsed) if era else compact(number)
    return ""


def _publication_date(fields: Fields, kind: str) -> date | None:
    granted = "45" in fields or kind.startswith(("B", "C", "Y"))
    codes = ("45", "44", "47") if granted else ("43", "41", "10")
    if _DATED_BY.get(kind) in fields:
        codes = (_DATED_BY[kind],) * 3
    return next((day for code in codes for day in _dates(fields, code)), None)


def _dates(fields: Fields, code: str) -> list[date]:
    text = re.sub(r"(?<=\d)[OIl]|[OIl](?=\d)", lambda letter: letter[0].translate(_DIGITS), _text(fields, code))
    found = []
    for spelled in _DATE.findall(text):
        # Every office that puts the year last puts the day first.
        with suppress(InputError):
            found.append(parse_date(spelled, "day-first"))
    return found


def _application_number(text: str, country: str) -> str:
    match = _APPLICATION.search(_repaired(text))
    return "" if not match or not country else match[0] if match[0].startswith("PCT") else country + match[0]


def _priority_numbers(fields: Fields, country: str) -> tuple[str, ...]:
    numbers = []
    for line in values(fields, "30"):
        rest = _DATE.sub(" ", line)
        office = re.search(r"\b[A-Z]{2}\b", rest)
        numbers.append(_application_number(re.sub(r"\.{2,}", ";", rest), office[0] if office else ""))
    if country == "US":
        related = _repaired(" ".join(_text(fields, code) for code in ("60", "62", "63")))
        numbers += ["US" + each for each in re.findall(r"\d\d/\d{3},\d{3}", related)]
    return tuple(dict.fromkeys(filter(None, numbers)))


def _classes(text: str) -> tuple[str, ...]:
    def repaired(match: re.Match[str]) -> str:
        digits = [match[index].translate(_DIGITS) for index in (2, 4, 5)]
        return f"{match[1]}{digits[0]}{match[3]} {digits[1]}/{digits[2]}"

    return parse_classes(_CLASS.sub(repaired, text))


def _title(page: Page, fields: Fields, country: str, joiner: Joiner) -> str:
    lines = fields.get("54", [])
    titles: list[list[str]] = [[value(line, "54") for line in lines[:1]]]
    for above, line in pairwise(lines):
        if not 0 < line.middle - above.middle < 3 * line.height:
            break
        # A European grant has its title in three languages, each on a new line.
        if (country == "EP" and above.right + line.words[0].right - line.left < 0.87 * page.width) or (
            country == "WO" and re.match(r"\(54\)|Tit[lr]e ?:", line.text)
        ):
            titles.append([])
        titles[-1].append(value(line, "54"))
    kind = _text(fields, "12")
    # The language of the proceedings comes first, and then the others in the order German, English, French.
    english = 0 if len(titles) != 3 else 1 if "EUROPÄISCH" in kind else 2 if "BREVET" in kind else 0
    return joiner.join(filter(None, titles[english]))


def _abstract(fields: Fields, joiner: Joiner) -> str:
    """It ends with the sentence after which the text breaks off, since a drawing's labels can follow."""
    lines = [line for line in fields.get("57", []) if re.search(r"[^\W\d]|[.。]$", value(line, "57"))]
    kept = lines[:1]
    for above, line in pairwise(lines):
        runs_on = 0 < line.middle - above.middle < 2.5 * line.height and not line.text.startswith("(57)")
        if above.text.endswith((".", "。")) and not runs_on and (len(line.words) < 6 or line.text.startswith("(57)")):
            break
        kept.append(line)
    return joiner.join([value(line, "57") for line in kept[:1]] + [line.text for line in kept[1:]])
