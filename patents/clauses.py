"""Cutting a claim's wording into pieces that each fill one row of a claim chart."""

import re
from collections.abc import Iterator
from itertools import pairwise

# Sizes are in words, two Chinese characters counting as one.
_SMALL = 4
_LARGE = 22
_HUGE = 70

_UNIT = re.compile(r"[\u3041-\u30ff\u3400-\u9fff]{1,2}|[^\W\u3041-\u30ff\u3400-\u9fff]+")
_ENCLOSED = re.compile(
    r"\$[^$。]{1,400}\$|&#?\w{2,8};|[(（\[{](?:[^()（）\[\]{}。]|[(（\[{][^()（）\[\]{}。]{0,80}[)）\]}]){0,160}[)）\]}]"
)
_STEP = r"(?:[(（]?(?:[a-zA-Z]|[ivx]{1,4}|\d{1,2})[)）]|步骤|S\d)"
_STOP = re.compile(
    r"[;；。]|(?<=[a-z]{3})\.(?=\s+[A-Z])|[:：](?=[ \t]*[\r\n]|\s?[a-z(（]\D|\s?步骤|\s?S\d)"
    rf"|(?:(?<=[,，])|(?<=\band)|(?<=以及))[ \t]*\r?\n(?=\s*(?:[a-z]|{_STEP}))"
)
_CLAUSE = re.compile(
    r"[,，](?=\s*(?:所\s?述|其中|并且|而且|且|同时|然后|再|还包|该|上述|前記|步骤))|、(?=\s*前記)"
    r"|,(?=\s*(?:and\s+)?(?:wherein|whereby|said|the|each|further)\s)|(?<!and)(?<!or)\s(?=(?:and )?wherein\b)"
    rf"|,(?=\s*(?:and\s+)?{_STEP})"
)
_PHRASE = re.compile(r"，|,(?=[\u3400-\u9fff])|,(?=\s+(?:and\s+)?(?:an?|means|at least|[a-z]+ing)\s)")
_COMMA = re.compile(r",(?=\s)")
_TRIM = " \t\r\n\u3000\xa0,，、;；:：。"
_JOINER = re.compile(r"\A(?:and\b(?!/)|以及|和(?=\s))[\s,，:：]*|(?:(?<=[\s,;])and|(?<=[\s,，;；])(?:以及|和))\Z")
_OR = re.compile(r"\s*(?:or\b|and/or\b|或|和/或)")
_CHOICE = re.compile(r"(?:选自|group consisting of|selected from|one (?:or more )?of)[^;；:：。]{0,25}(?:[:：]|$)")
_LEAD_IN = re.compile(
    r"(?:其中|其|还|进一步|具体|包括|包含|含有|具有|以下|如下|下列|下述|步骤|的|[\W_]"
    r"|\b(?:and|further|wherein|which|comprising|comprises|including|the|said|method|following|steps?|of)\b)*+",
    re.IGNORECASE,
)


def split_clauses(text: str) -> list[str]:
    """The text cut at semicolons and full stops, and at commas where that leaves too much for one row.

    Brackets and formulae are never cut, nor is a list of alternatives: a reference need show only one of them.
    """
    masked = _ENCLOSED.sub(
        lambda match: match[0][0] + "_" * (len(match[0]) - 2) + match[0][-1:].strip(";").ljust(1), text
    )
    spans = [
        part
        for span in _statements(masked)
        for part in _divide(masked, span, ((_CLAUSE, _LARGE // 2), (_PHRASE, _LARGE), (_COMMA, _HUGE)))
    ]
    return [piece for start, end in spans if (piece := trim(text[start:end]))]


def trim(text: str) -> str:
    """The text less the punctuation and the "and" that join it to its neighbours."""
    return _JOINER.sub("", text.strip(_TRIM).removesuffix(".")).strip(_TRIM)


def _statements(text: str) -> list[tuple[int, int]]:
    spans: list[tuple[int, int]] = []
    waiting = listing = False
    for start, end in _cut(text, (0, len(text)), _STOP):
        piece = text[start:end]
        empty = _LEAD_IN.fullmatch(piece) is not None
        item = listing and _size(piece) < 3 * _SMALL and not re.search(r"wherein|其中|所述|选自|为|是", piece)
        if spans and (waiting or item or _OR.match(piece) or not _UNIT.search(piece)):
            spans[-1] = (spans[-1][0], end)
        else:
            spans.append((start, end))
        opens_list = _CHOICE.search(piece) is not None and (":" in piece or "：" in piece)
        listing = opens_list or item
        heads = piece.endswith((":", "：")) and (opens_list or _size(piece) < _SMALL)
        waiting = (empty and bool(_UNIT.search(piece))) or heads or piece.rstrip().endswith((" or", "或"))
    return spans


def _divide(
    text: str, span: tuple[int, int], levels: tuple[tuple[re.Pattern[str], int], ...]
) -> Iterator[tuple[int, int]]:
    if not levels:
        yield span
        return
    (pattern, limit), finer = levels[0], levels[1:]
    whole = text[span[0] : span[1]]
    if _size(whole) <= limit:
        yield span
        return
    least = _SMALL if pattern is _CLAUSE else limit // 2
    parts: list[tuple[int, int]] = []
    filled = least
    for start, end in _cut(text, span, pattern):
        size = _size(text[start:end])
        if parts and (filled < least or size < _SMALL or _OR.match(text, start)):
            parts[-1] = (parts[-1][0], end)
            filled += size
        else:
            parts.append((start, end))
            filled = size
    for part in parts:
        yield from _divide(text, part, finer)


def _cut(text: str, span: tuple[int, int], pattern: re.Pattern[str]) -> list[tuple[int, int]]:
    edges = [span[0], *(match.end() for match in pattern.finditer(text, *span)), span[1]]
    return [(start, end) for start, end in pairwise(edges) if start < end]


def _size(text: str) -> int:
    return len(_UNIT.findall(text))
