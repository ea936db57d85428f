"""Cutting a claim's wording into pieces that each fill one row of a claim chart."""

import re
from collections.abc import Iterator
from itertools import pairwise

# Sizes are in words, two Chinese characters counting as one.
_SMALL = 4
_MEDIUM = 12
_LARGE = 30
_HUGE = 70

_UNIT = re.compile(r"[\u3041-\u30ff\u3400-\u9fff]{1,2}|[^\W\u3041-\u30ff\u3400-\u9fff]+")
_ENCLOSED = re.compile(
    r"\$[^$。]{1,400}\$|&#?\w{2,8};|[(（\[{](?:[^()（）\[\]{}。]|[(（\[{][^()（）\[\]{}。]{0,80}[)）\]}]){0,160}[)）\]}]"
)
_STEP = r"(?:[(（]?(?:[a-zA-Z]|[ivx]{1,4}|\d{1,2})[)）]|步骤|S\d)"
_STOP = re.compile(
    r"[;；。]|(?<=[a-z]{3})\.(?=\s+[A-Z])|[:：](?=[ \t]*[\r\n]|\s?[a-z(（]\D|\s?步骤|\s?S\d)"
    rf"|(?:(?<=[,，])|(?<=\band)|(?<=以及))[ \t]*\r?\n(?=\s{{0,9}}(?:[a-z一]|其中|{_STEP}))"
)
_CLAUSE = re.compile(
    r"[,，](?=\s*(?:所\s?述|其中|并且|而且|且|同时|然后|再|还包|该|上述|前記|步骤))|、(?=\s*前記)"
    r"|,(?=\s*(?:and\s+)?(?:wherein|whereby|said|the|each|further)\s)|(?<!and)(?<!or)\s(?=(?:and )?wherein\b)"
    rf"|,(?=\s*(?:and\s+)?{_STEP})"
)
_PHRASE = re.compile(
    r"[,，](?=\s{0,9}[\u3400-\u9fff])(?!\s*(?:以[^及]|用[于以]|使|从而|则|即))"
    r"|,(?=\s+(?:and\s+)?(?:an?|means|at least|[a-z]+ing)\s)"
)
# A condition, or an element's bare name, says nothing without the clause that follows it.
_UNFINISHED = re.compile(r"(?:[时后]|其中|情况下|\bwherein)[,，]?\s*$|^\s*(?:若|如果|(?:wherein,? )?(?:if|when)\b)")
_COMMA = re.compile(r",(?=\s)")
_TRIM = " \t\r\n\u3000\xa0,，、;；:：。"
_JOINER = re.compile(r"\A(?:and\b(?!/)|以及|和(?=\s))[\s,，:：]*|(?:(?<=[\s,;])and|(?<=[\s,，;；])(?:以及|和))\Z")
_OR = re.compile(r"\s*(?:or\b|and/or\b|或|和/或)")
_CHOICE = re.compile(r"选自|group consisting of|selected from|\bone (?:or more )?of\b(?! the (?!following)| said)")
_OWN_STATEMENT = re.compile(r"\b(?:wherein|is|are)\b|其中|所述|选自|为|是")
_LEAD_IN = re.compile(
    r"(?:其中|其|还|进一步|具体|包括|包含|含有|具有|以下|如下|下列|下述|步骤|的|[\W_]"
    r"|\b(?:and|further|wherein|which|comprising|comprises|including|the|said|method|following|steps?|of)\b)*+",
    re.IGNORECASE,
)


def split_clauses(text: str) -> list[str]:
    """The text cut at semicolons and full stops, and at commas where that leaves too much for one row.

    Brackets and formulae are never cut, nor is a list of alternatives: a reference need show only one of them.
    """
    masked = mask_enclosed(text)
    levels = ((_CLAUSE, _MEDIUM), (_PHRASE, _LARGE), (_COMMA, _HUGE))
    spans = [part for span in _statements(masked) for part in _divide(masked, span, levels)]
    return [piece for start, end in spans if (piece := trim(text[start:end]))]


def mask_enclosed(text: str) -> str:
    """The text at the same length, with the inside of brackets and formulae blanked."""
    return _ENCLOSED.sub(lambda match: match[0][0] + "_" * (len(match[0]) - 2) + ")", text)


def trim(text: str) -> str:
    """The text less the punctuation and the "and" that join it to its neighbours."""
    return _JOINER.sub("", text.strip(_TRIM).removesuffix(".")).strip(_TRIM)


def _statements(text: str) -> list[tuple[int, int]]:
    spans: list[tuple[int, int]] = []
    waiting = listing = False
    for start, end in _cut(text, (0, len(text)), _STOP):
        piece = text[start:end]
        size = _size(piece)
        item = listing and size < _MEDIUM and not _OWN_STATEMENT.search(piece)
        if spans and (waiting or item or _OR.match(piece) or not size):
            spans[-1] = (spans[-1][0], end)
        else:
            spans.append((start, end))
        colon = piece.endswith((":", "："))
        listing = item or bool(_CHOICE.search(piece) and (":" in piece or "：" in piece))
        heads = (colon and (listing or size < _LARGE)) or piece.rstrip().endswith((" or", "或", "或者"))
        waiting = heads or bool(_LEAD_IN.fullmatch(piece)) if size else waiting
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
    if pattern is not _CLAUSE and (_CHOICE.search(whole) or ", or " in whole):
        yield span
        return
    least = _SMALL if pattern is _CLAUSE else limit // 3
    parts: list[tuple[int, int]] = []
    filled, waiting = 0, False
    for start, end in _cut(text, span, pattern):
        size = _size(text[start:end])
        if parts and (waiting or filled < least or size < _SMALL or _OR.match(text, start)):
            parts[-1] = (parts[-1][0], end)
            filled += size
        else:
            parts.append((start, end))
            filled = size
        waiting = (pattern is not _CLAUSE and size < _SMALL) or bool(_UNFINISHED.search(text[start:end]))
    for part in parts:
        yield from _divide(text, part, finer)


def _cut(text: str, span: tuple[int, int], pattern: re.Pattern[str]) -> list[tuple[int, int]]:
    edges = [span[0], *(match.end() for match in pattern.finditer(text, *span)), span[1]]
    return [(start, end) for start, end in pairwise(edges) if start < end]


def _size(text: str) -> int:
    return len(_UNIT.findall(text))
