"""The form of a text that is searched, and the script that it is written in."""

import re
import unicodedata
from functools import cache
from typing import Literal

import opencc

Script = Literal["chinese", "japanese", "korean", "latin"]

_HAN = re.compile(r"[\u3400-\u9fff\uf900-\ufaff]+")
_KANA = re.compile(r"[\u3041-\u3096\u30a1-\u30fa]+")
_HANGUL = re.compile(r"[\uac00-\ud7af]+")
_CJK = re.compile(r"[\u3041-\u30fa\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff]+")
_WORD = re.compile(r"[^\W\d_\u3041-\u30fa\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff]{2,}")
_SIGN = r"\d{1,4}(?:[a-zA-Z]|[-.]\d{1,2})?['′]{0,2}"
# A bracket beside a colon is a ratio, as in (1-3):(2-4), and stays.
_NUMERALS = re.compile(rf" ?(?<!:)\( ?{_SIGN}(?: ?[,;、] ?{_SIGN})* ?\)(?!: ?[(\d])")
_PARAGRAPH_NUMBER = re.compile(r"^[\[【]\d{4,5}[\]】] ?", re.MULTILINE)
_SPACE_IN_HAN = re.compile(r"(?<=[\u3400-\u9fff]) +(?=[\u3400-\u9fff])")
_SAMPLE = 3000


def fold(text: str) -> str:
    """The text less what must not matter to a search.

    That is: full-width forms, traditional characters, spaces between Chinese characters, paragraph numbers and
    bracketed reference numerals. Queries and documents are folded alike; what is stored and quoted never is.
    """
    text = _NUMERALS.sub("", _PARAGRAPH_NUMBER.sub("", unicodedata.normalize("NFKC", text)))
    if _HAN.search(text) and script_of(text) != "japanese":
        text = simplified(_SPACE_IN_HAN.sub("", text))
    return text


def simplified(text: str) -> str:
    # OpenCC stops at a NUL.
    converted: str = _to_simplified().convert(text.replace("\0", " "))
    return converted


def script_of(text: str) -> Script:
    """The script of most of the words, judged from the start of the text. "latin" stands for every alphabet."""
    sample = text[:_SAMPLE]
    if sample.isascii():
        return "latin"
    han, kana, hangul = (_length(pattern, sample) for pattern in (_HAN, _KANA, _HANGUL))
    if han + kana + hangul <= len(_WORD.findall(sample)):
        return "latin"
    if hangul > han:
        return "korean"
    return "japanese" if kana > han / 10 else "chinese"


def has_cjk(text: str) -> bool:
    return _CJK.search(text) is not None


def alphabetic_share(text: str) -> float:
    """The share of the text's words that are written in an alphabet, counting two CJK characters as a word."""
    cjk = _length(_CJK, text) / 2
    if not cjk:
        return 1.0
    words = len(_WORD.findall(text))
    return words / (words + cjk)


def _length(pattern: re.Pattern[str], text: str) -> int:
    return sum(map(len, pattern.findall(text)))


@cache
def _to_simplified() -> opencc.OpenCC:
    return opencc.OpenCC("t2s")
