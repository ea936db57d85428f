"""Where each claim of a set begins.

Steps, formulae and references all look like claim numbers. So every number is scored by what stands around it, and
the rising run with the best total is taken as the claims.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

_CANCELLED = (
    r"[(（\[【]\s?(?i:(?:previously |currently )?(?:cancell?ed|deleted)|已?[删刪削]除|取消)\.?\s?[)）\]】]"
    r"|(?:(?i:cancell?ed|deleted)|已?[删刪削]除)(?=[.。]?[ \t]*(?:[\r\n\d]|$))"
)
_MARK = r"[.．、:：)）]"
_NUMBER = re.compile(
    r"(?=[\d【\[(（Cc权權請])(?P<label>[【\[]?(?:C(?i:laims?)|[权權]利要求|請求項) ?|[(（\[])?(?<!\d)(?P<first>\d{1,4})"
    rf"(?:(?: ?\.? ?(?:[-‐‑–—~～至]|to|through|and) ?(?P<last>\d{{1,4}}))?"
    rf"[ .．、:：)]{{0,3}}\s?(?P<cancelled>{_CANCELLED})"
    rf"|[ \t]{{0,2}}(?P<mark>{_MARK}|[】\]])|(?P<bare>[,，]|\s))"
)
_OPENER = re.compile(
    r"\s*(?:一\s?[种種]|(?:根\s?[据據]|如|按照?|依[据照])?\s?(?:前述|上述)?(?:[权權]\s?利|請求項)"
    r"|(?:An?|AN|The|THE|In an?|Use|Method|Process|Apparatus)\s)"
)
_STATUS = re.compile(
    r"\s*\((?:original|new|withdrawn|(?:currently |previously )?(?:amended|presented))[^()]{0,25}\)", re.I
)
_DECIMAL = re.compile(r"\d(?![,，\d]{0,4}[-‑]\D|D)")
_CITING = re.compile(r"(?:\b(?:claims?|figs?\.|nos?\.)|要\s?求)\Z", re.IGNORECASE)
_WORD = re.compile(r"\s{0,3}[A-Z\u3400-\u9fff]")
_GAP = 3.0
# Enough to fill a gap between two claims, but not to start or end the run.
_WEAK = 0.01
_SURE = 7.0


@dataclass(frozen=True)
class NumberedText:
    """The words of one claim, without its number."""

    number: int
    text: str
    cancelled: bool = False


@dataclass(frozen=True)
class Numbering:
    """`heading` is all that stands before the first claim. `strays` look like claims but are out of order.

    `guessed` says that the text gave no numbers.
    """

    heading: str
    claims: tuple[NumberedText, ...]
    strays: tuple[int, ...] = ()
    guessed: bool = False


class _Start(NamedTuple):
    first: int
    last: int
    start: int
    end: int
    score: float
    style: str
    opens: bool
    cancelled: bool


class _Run(NamedTuple):
    score: float
    last: _Start
    before: "_Run | None"


def split_numbered(text: str) -> Numbering:
    """Cut the text at its claim numbers. A cancelled range gives one entry for each of its numbers."""
    candidates = list(_without_steps(_candidates(text)))
    starts = _best_run(candidates)
    if not starts:
        return Numbering(text, ())
    claims: list[NumberedText] = []
    for start, end in zip(starts, [each.start for each in starts[1:]] + [len(text)], strict=True):
        words = text[start.end : end].rstrip("#* \t").strip()
        # Words after "(canceled)" may be a claim whose number was lost, and must still be searched.
        cancelled = start.cancelled and len(words) < 40
        claims += [NumberedText(number, "", True) for number in range(start.first, start.last)]
        claims.append(NumberedText(start.last, words, cancelled))
    chosen = set(starts)
    strays = tuple(each.first for each in candidates if each.score >= _SURE and each not in chosen)
    return Numbering(text[: starts[0].start], tuple(claims), strays)


def opens_claim(text: str) -> bool:
    """Whether the text begins as claims do."""
    return _OPENER.match(text) is not None


def _candidates(text: str) -> Iterator[_Start]:
    for match in _NUMBER.finditer(text):
        first = int(match["first"])
        last = int(match["last"] or first)
        cancelled = bool(match["cancelled"])
        status = _STATUS.match(text, match.end())
        end = match.start("cancelled") if cancelled else (status or match).end()
        opens = cancelled or bool(status or _OPENER.match(text, end))
        score = _score(match, opens)
        if score > 0 and 1 <= first <= last:
            style = (match["label"] or "") + (match["mark"] or "").replace("．", ".")
            yield _Start(first, last, match.start(), end, score, style, opens, cancelled)


def _score(match: re.Match[str], opens: bool) -> float:
    text, label, mark = match.string, match["label"] or "", match["mark"] or ""
    before = text[max(0, match.start() - 40) : match.start()]
    words = before.rstrip().rstrip("\"'“”#* \t").rstrip()
    new_line = not words or "\n" in before[len(words) :] or "\r" in before[len(words) :]
    new_sentence = not words or words.endswith(("。", ".", "．", "led)", "</table>"))
    if before[-1:].isascii() and (before[-1:].isalpha() or (before[-1:] == "." and before[-2:-1].isdigit())):
        return 1 if opens and mark == "." else 0
    if mark == "】":
        return 9 if len(label) > 1 else 0
    if _CITING.search(words) and not (new_line and opens):
        return 0
    place = 2 * new_line + 2 * new_sentence
    if match["bare"] or label in ("(", "（", "[") or mark in (")", "）"):
        # Steps are numbered in these ways far more often than claims are.
        return 2 if opens and (new_sentence or (new_line and match["first"] == "1")) else 0
    if opens:
        return place + 4 if place or not label else 0
    if label and not (new_line and mark in ":："):
        return 0
    if _DECIMAL.match(text, match.end()):
        return 1 if new_line and new_sentence else _WEAK * new_sentence
    if place:
        return place - 1
    return _WEAK if _WORD.match(text, match.end()) or match["first"] == "1" else 0


def _without_steps(candidates: Iterator[_Start]) -> Iterator[_Start]:
    """Leave out lists that start again from 1 inside a claim."""
    inside = False
    step: _Start | None = None
    for each in candidates:
        next_step = step and each.first == step.first + 1 and each.style == step.style
        if inside and not each.opens and (each.first == 1 or next_step):
            step = each
            continue
        if each.opens:
            step = None
        inside = inside or each.score > 1 or each.first == 1
        yield each


def _best_run(candidates: list[_Start]) -> list[_Start]:
    ending_at: dict[int, _Run] = {}
    # Runs that no run with a lower last number beats: both the numbers and the scores rise.
    leaders: list[_Run] = []
    for each in candidates:
        place = bisect_left(leaders, each.first, key=lambda run: run.last.last)
        previous = ending_at.get(each.first - 1)
        if each.score == _WEAK and each.first > 1:
            if previous and previous.last.style == each.style:
                ending_at.setdefault(each.last, _Run(previous.score, each, previous))
            continue
        options = [_Run(each.score - (_GAP - 0.5) * (each.first > 1), each, None)]
        if previous:
            options.append(_Run(previous.score + each.score, each, previous))
        if place:
            options.append(_Run(leaders[place - 1].score + each.score - _GAP, each, leaders[place - 1]))
        run = max(options, key=lambda option: option.score)
        if each.last not in ending_at or run.score > ending_at[each.last].score:
            ending_at[each.last] = run
            _promote(run, leaders)
    starts: list[_Start] = []
    best = leaders[-1] if leaders and leaders[-1].score > 0 else None
    while best:
        starts.append(best.last)
        best = best.before
    return starts[::-1]


def _promote(run: _Run, leaders: list[_Run]) -> None:
    place = bisect_left(leaders, run.last.last, key=lambda each: each.last.last)
    if not place or run.score > leaders[place - 1].score:
        beaten = bisect_left(leaders, run.score, lo=place, key=lambda each: each.score)
        leaders[place:beaten] = [run]
