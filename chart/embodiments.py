"""Where a description turns to another embodiment. Features pieced together from several do not defeat novelty."""

import re
import unicodedata

_ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"]
_NUMERALS = {word: str(value) for words in (_ORDINALS, "一二三四五六七八九十") for value, word in enumerate(words, 1)}
_COUNT = r"[\d一二三四五六七八九十]{1,3}"
_KIND = r"实施例|实施方式|实施方案|實施例|実施例|実施形態|实例"
_OPENING = r"^[^\S\n]*(?:[\[【]\d{3,5}[\]】])?[^\w\n]{0,6}"
_NUMBERED = re.compile(
    _OPENING + rf"(?P<name>(?P<comparative>comparative example|对比例|比较例|比較例)\s?{_COUNT}"
    rf"|(?:example|embodiment)\s(?:\d{{1,3}}|[IVX]{{1,4}}\b)|(?:具体)?(?:{_KIND})\s?{_COUNT})"
    # A line that lists the drawings names every embodiment, and opens none.
    rf"|{_OPENING}(?:(?:in|according to) )?(?:an? |the |在|根据)?(?:本发明的?|本实用新型的?)?"
    rf"(?P<ordinal>(?:{'|'.join(_ORDINALS)}) (?:preferred |exemplary )?embodiment|第{_COUNT}[个种]?(?:{_KIND}))"
    rf"|{_OPENING}(?P<background>background(?: art| of the \w+)?|背景技术)\W*$"
    rf"|{_OPENING}(?:(?:brief )?summary|detailed description|description of|disclosure of|发明内容|实用新型内容"
    r"|具体实施方式|附图说明)[^\n.。]{0,50}$",
    re.IGNORECASE | re.MULTILINE,
)
_ANOTHER = re.compile(
    _OPENING + r"(?:in |在|作为)(?P<name>(?:yet |still )?(?:another|an alternat(?:iv)?e|a further|other) embodiments?"
    rf"|[另又再]一[个种些]?(?:{_KIND}))[^\n]*",
    re.IGNORECASE | re.MULTILINE,
)


def embodiment_starts(description: str) -> list[tuple[int, str]]:
    """Each offset from which the text belongs to a named embodiment, or to none (an empty name).

    The background counts as one, since it describes other people's work. One embodiment keeps one spelling.
    """
    starts = []
    spellings: dict[str, str] = {}
    for match in _NUMBERED.finditer(description):
        name = match["name"] or match["ordinal"] or match["background"] or ""
        starts.append((match.start(), spellings.setdefault(_identity(name, bool(match["comparative"])), name)))
    asides = []
    for count, match in enumerate(_ANOTHER.finditer(description), 1):
        around = next((name for start, name in reversed(starts) if start <= match.start()), "")
        asides += [(match.start(), f"{match['name']} ({count})"), (match.end(), around)]
    return sorted(starts + asides, key=lambda start: start[0])


def _identity(name: str, comparative: bool) -> str:
    plain = unicodedata.normalize("NFKC", name).lower()
    count = re.search(rf"{_COUNT}|{'|'.join(_ORDINALS)}", plain)
    return f"{comparative}{_NUMERALS.get(count[0], count[0])}" if count else plain
