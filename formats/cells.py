"""Cells of a table as text, lists, patent numbers and dates, whatever a spreadsheet has made of them."""

import ast
import html
import math
import re
import warnings
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal

from esbench.errors import InputError
from esbench.patents.dates import DateOrder, parse_date

_PLACEHOLDERS = frozenset(
    (
        "",
        "-",
        "--",
        "—",
        "——",
        "－",
        "/",
        "?",
        "0",
        "0.0",
        "[]",
        "n/a",
        "#n/a",
        "na",
        "n.a.",
        "<na>",
        "nan",
        "nat",
        "null",
    )
) | {"\\n", "none", "unknown", "无", "暂无", "未知", "空"}
# How databases write "no date", and what Excel shows for a zero formatted as one.
_NO_DATE = re.compile(r"(?:[0\-/.]+|0001\D?01\D?01|9999\D?12\D?31|1899\D12\D3[01]|1900\D0?1\D0?0)(?:[ T][\d:.]+)?")
_SEPARATOR = re.compile(r"[;；|\r\n]+")
_BETWEEN_DATES = re.compile(r"(?<=\d\d)[,，、 ]+(?=\d{4}[-/.]\d|\d{8}|\d\d?[-/.]\d\d?[-/.]\d{4})")
_BETWEEN_NUMBERS = re.compile(
    r"(\d{3}[ -]?\(?(?:[A-Z]\d?)?\)?)[,，、 ]+(?=[A-Z]{2}[ -]?[A-Z]{0,2}\d{3})", re.IGNORECASE
)
_ENTITY = re.compile(r"&(?:#\d{1,7}|#x[\da-fA-F]{1,6}|[a-zA-Z]{2,8});")
_QUOTED = re.compile(r"""'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*\"""")
_KEPT_AS_TEXT = re.compile(r"""^="(.*)"$|^'""", re.DOTALL)
_SCIENTIFIC = re.compile(r"\d(?:[.,](\d+))?E\+?(\d\d?)", re.IGNORECASE)
_DAY_COUNT = re.compile(r"([1-6]\d{4})(?:[.,]\d+)?")
_DAY_MILLISECONDS = 86_400_000
_EXCEL_EPOCH = date(1899, 12, 30)


def is_blank(value: object) -> bool:
    """Whether a cell is empty or says only that its value is unknown."""
    if isinstance(value, str):
        return len(text := value.strip()) < 8 and text.lower() in _PLACEHOLDERS
    if isinstance(value, float):
        return not value or math.isnan(value)
    return not value or value == time()


def as_text(value: object) -> str:
    """The cell's text without padding. A list gives a line for each item."""
    if isinstance(value, str):
        text = value.strip()
        return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
    if isinstance(value, list) and not any(isinstance(item, list) for item in value):
        return "\n".join(as_text(item) for item in value if item is not None)
    if isinstance(value, list | dict):
        raise InputError("it holds nested values where text is expected; name the right key with --column.")
    if isinstance(value, bytes):
        return as_text(value.decode(errors="replace"))
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def tidy(text: str) -> str:
    """A vendor's text as a line a paragraph, without the indents and entities left of the markup that it came from."""
    text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    return "\n".join(filter(None, (" ".join(line.split()) for line in text.split("\n"))))


def as_list(value: object) -> list[str]:
    """The items of a list, or of a cell that joins them with `;`, `|` or line breaks, or holds a list as printed."""
    if isinstance(value, list):
        return [as_text(item) for item in value if not is_blank(item)]
    text = as_text(value)
    if text.startswith(("['", '["')) and text.endswith("]"):
        return [_unquoted(item) for item in _QUOTED.findall(text)]
    if "&" in text:
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    return [item.strip() for item in _SEPARATOR.split(text) if not is_blank(item)]


def _unquoted(item: str) -> str:
    try:
        with warnings.catch_warnings(action="ignore"):
            return str(ast.literal_eval(item))
    except (SyntaxError, ValueError):
        return item[1:-1]


def as_numbers(value: object) -> list[str]:
    """The patent numbers in a cell, as spelled. Raises `InputError` if a spreadsheet has rounded digits away."""
    if isinstance(value, str) and value.isalnum() and not _SCIENTIFIC.fullmatch(value):
        return [value]
    if isinstance(value, float) and value >= 1e11 and value % 1e6 == 0:
        value = f"{value:.5E}"
    items = [_KEPT_AS_TEXT.sub(r"\1", item) for item in as_list(value)]
    return [_whole(number.strip()) for item in items for number in _BETWEEN_NUMBERS.sub("\\1\n", item).split("\n")]


def _whole(number: str) -> str:
    if not (match := _SCIENTIFIC.fullmatch(number)):
        return re.sub(r"^(\d{5,7})\.0$", r"\1", number)
    if len(match[1] or "") < int(match[2]):
        raise InputError(f"a spreadsheet has rounded the number to {number}; export it again, with the column as text.")
    return f"{Decimal(number.replace(',', '.')):f}"


def date_texts(value: object) -> list[str]:
    """Each date in a cell, as spelled."""
    items = [_KEPT_AS_TEXT.sub(r"\1", item) for item in as_list(value)]
    return [text for item in items for text in _BETWEEN_DATES.split(item) if text and not _NO_DATE.fullmatch(text)]


def as_dates(value: object, order: DateOrder | None = None) -> list[date]:
    """The dates in a cell. Raises `InputError` if one is partial or unreadable."""
    if isinstance(value, str) and len(value) == 10 and value[4] == value[7] == "-" and "1900" < value[:4] < "3000":
        try:
            return [date.fromisoformat(value)]
        except ValueError:
            pass
    return [_date(text, order) for text in date_texts(value.date() if isinstance(value, datetime) else value)]


def _date(text: str, order: DateOrder | None) -> date:
    # Excel's count of days is read only at five digits (1927 to 2091), where it cannot be a year or a month.
    if days := _DAY_COUNT.fullmatch(text):
        return _EXCEL_EPOCH + timedelta(int(days[1]))
    # pandas writes dates into JSON as milliseconds since 1970.
    if re.fullmatch(r"-?\d{11,13}", text) and int(text) % _DAY_MILLISECONDS == 0:
        return (datetime(1970, 1, 1, tzinfo=UTC) + timedelta(milliseconds=int(text))).date()
    return parse_date(re.sub(r"^(\d{8})[.,]0+$", r"\1", text), order)
