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
_WORD = re.compile(r"[^\W\d_\u3041-\u30fa\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff]{2,}")
_SIGN = r"\d{1,4}(?:[a-zA-Z]|[-.]\d{1,2})?['′]{0,2}"
# A bracket beside a colon is a ratio, as in (1-3):(2-4), and stays.
# These three begin with a literal character, which `re` finds many times faster than anything else.
_NUMERALS = re.compile(rf"\((?<!:\() ?{_SIGN}(?: ?[,;、] ?{_SIGN})* ?\)(?!: ?[(\d])")
_PARAGRAPH_NUMBER = re.compile(r"\n[\[【]\d{4,5}[\]】] ?")
_SPACE_IN_HAN = re.compile(r" (?<=[\u3400-\u9fff] ) *(?=[\u3400-\u9fff])")
# First bytes in UTF-8. Those of U+4000 to U+9FFF are all Han; the others begin rare Han, kana, hangul or punctuation.
_HAN_LEADS = bytes(range(0xE4, 0xEA))
_NOT_CJK_LEADS = bytes([*range(0xE3), *range(0xEE, 0x100)])
_SAMPLE = 3000
# Under this share, Latin words are the formulae and names inside a Chinese text, and would distort English statistics.
_ALPHABETIC = 0.3


def fold(text: str) -> str:
    """The text less what must not matter to a search.

    That is: full-width forms, traditional characters, spaces between Chinese characters, paragraph numbers and
    bracketed reference numerals. Queries and documents are folded alike; what is stored and quoted never is.
    """
    text = "\n".join([line if line.isascii() else _nfkc(line) for line in f"\n{text}".split("\n")])
    text = _PARAGRAPH_NUMBER.sub("\n", text)[1:]
    *before, last = _NUMERALS.split(text)
    if before:
        text = "".join([*(piece.removesuffix(" ") for piece in before), last])
    han, kana, _ = _counts(text)
    if han and not (kana and script_of(text) == "japanese"):
        text = simplified(_SPACE_IN_HAN.sub("", text) if " " in text else text)
    return text


def simplified(text: str) -> str:
    # OpenCC stops at a NUL.
    converted: str = _to_simplified().convert(text.replace("\0", " "))
    return converted


def script_of(text: str) -> Script:
    """The script of most of the words, judged from the start of the text. "latin" stands for every alphabet."""
    sample = text[:_SAMPLE]
    han, kana, hangul = _counts(sample)
    if _has_words(sample, han + kana + hangul, at_least=han + kana + hangul):
        return "latin"
    if hangul > han:
        return "korean"
    return "japanese" if kana > han / 10 else "chinese"


def has_cjk(text: str) -> bool:
    return any(_counts(text))


def is_alphabetic(text: str) -> bool:
    """Whether a fair share of the text's words are written in an alphabet, counting two CJK characters as a word."""
    cjk = sum(_counts(text))
    return _has_words(text, cjk, at_least=cjk / 2 * _ALPHABETIC / (1 - _ALPHABETIC))


def _has_words(text: str, cjk: int, at_least: float) -> bool:
    """A word takes two characters, so most Chinese texts have no room for that many, and need no count."""
    if not at_least:
        return True
    return (len(text) - cjk) / 2 >= at_least and len(_WORD.findall(text)) >= at_least


def _nfkc(text: str) -> str:
    """In two steps, since Python then skips its slow search for characters to compose where there are none."""
    if unicodedata.is_normalized("NFKC", text):
        return text
    return unicodedata.normalize("NFC", unicodedata.normalize("NFKD", text))


def _counts(text: str) -> tuple[int, int, int]:
    """The Han, kana and hangul characters. Most texts are counted by their bytes, several times faster."""
    leads = b"" if text.isascii() else text.encode(errors="ignore").translate(None, _NOT_CJK_LEADS)
    others = len(leads.translate(None, _HAN_LEADS))
    if not others or others == text.count("。") + text.count("、"):
        return len(leads) - others, 0, 0
    return _length(_HAN, text), _length(_KANA, text), _length(_HANGUL, text)


def _length(pattern: re.Pattern[str], text: str) -> int:
    return sum(map(len, pattern.findall(text)))


@cache
def _to_simplified() -> opencc.OpenCC:
    return opencc.OpenCC("t2s")
