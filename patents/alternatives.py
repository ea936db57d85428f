"""The readings of a feature that offers a choice. A reference need disclose only one of them."""

import re
from typing import NamedTuple

from esbench.patents.clauses import mask_enclosed
from esbench.patents.dependencies import REFERENCE
from esbench.patents.text import has_cjk

MAX_READINGS = 64
MAX_LENGTH = 5000

# An "or" that only sets a bound.
_BOUND = re.compile(
    r"\bor (?:more|less|fewer|greater|higher|lower|above|below|over|under|equal|longer|shorter|larger|smaller|not)\b"
    r"(?! of\b)(?! [a-z]+(?<!than)(?<!to)(?<!and)(?<!in)(?<!by)\b)|\bor (?:more|less|equal|not)\b|\bequal to or\b"
    r"|或者?(?=以[上下内]|更[多少高低大小长短]|等于|[大小高低]于|[多两几数二][个种项条根层次组])",
    re.IGNORECASE,
)
_OR = r"\b(?:and ?/ ?)?or\b|(?:[和及与且] ?[/／] ?)?或(?:者是?|是)?|又は|または"
_EITHER = re.compile(_OR, re.IGNORECASE)
_WHOLE_CLAUSES = re.compile(rf"[;；]\s*(?:{_OR})[\s,，]*", re.IGNORECASE)
_SEMICOLON = re.compile(rf"{_WHOLE_CLAUSES.pattern}|[;；]", re.IGNORECASE)
_GROUP = re.compile(
    r"(?:(?:selected|chosen) from(?: (?:the|a) group (?:consisting (?:essentially )?of|comprising|of))?(?: among)?"
    r"|(?:at least one|one _+|any one|(?<=is )one) of(?: the following)?(?! (?:the|said)\b)"
    r"|选自(?:由|于)?(?:[^:：,，、]{0,16}(?=[:：]))?"
    r"|(?:[以如]下|下[列述])[^:：,，、]{0,8}(?:至少一|任一|任意一|之一|一[种个项]_)[^:：,，、]{0,8}(?=[:：]))[\s:：]*",
    re.IGNORECASE,
)
_GROUP_END = re.compile(
    r"(?:所?[组构]成的群?组)?(?:之?中的?|的)?(?:(?:至少|任意?|其中)?[一1][种个项者]|之一)(?:[_、或][^,，;；]{1,10}|以上)?"
    r"(?:的?(?:组合|混合物))?(?=[,，;；。]|$)|所?[组构]成的群?组"
)
_CLAUSE_END = re.compile(
    r"[,;]?\s+(?:and )?(?:wherein|whereby|such that|so that)\b|[,，;；]\s*(?=其中|所述|并且|且|该)|。|\Z"
)
_SEPARATOR = re.compile(rf"(?:\s?(?:[、，;；]|(?<!\d),|,(?!\d)|{_OR})\s*(?:and\b|以及|和)?)+", re.IGNORECASE)
_AND = re.compile(r"\band\b|以及|(?<![饱中])和|及|与")
_HEAD = re.compile(
    r"\b(?:is|are|be|being|compris\w+|includ\w+|contain\w+|has|having|of|from|by|with|to|into|in|on|at|for|via|using"
    r"|wherein|either)\s+|(?<![作行因])为|是|包[括含]|含有|[采使利]用|通过|[具设置]有|(?<![大小等])于|在|呈|由|代表|表示|加入|其中"
    r"|[:：]\s*(?!\d)",
    re.IGNORECASE,
)
_TAIL = re.compile(
    r"\s(?:is|are|that|which|to|for|in|on|at|with|from|by|of|and|when|having|comprising|wherein|[a-z]{3,}ed)\b"
    r"|[，;；]|,(?!\d)|[制构组]成|在制备|固定|连接|安装|设[置有于]|进行|为|是|的(?=用途|方法|步骤|药物)|\Z"
)
_BACK_REFERENCE = re.compile(r"(?:其|它们)的?(?!他|它|中)(?P<zh>.+)|(?P<en>.+) thereof", re.DOTALL)


class _Choice(NamedTuple):
    start: int
    end: int
    options: list[tuple[int, int]]


def alternatives(feature_text: str) -> tuple[str, ...]:
    """Each reading of the feature: the shared words with one alternative. With no choice, the feature alone.

    Several choices multiply; one that would take the readings past `MAX_READINGS` stays as it is written.
    """
    if len(feature_text) > MAX_LENGTH:
        return (feature_text,)
    masked = mask_enclosed(feature_text)
    for pattern in (REFERENCE, _BOUND):
        masked = pattern.sub(lambda match: "_" * len(match[0]), masked)
    readings, done = [""], 0
    while choice := _next_choice(masked, done):
        options = _options(feature_text, choice)
        if len(options) < 2 or (len(readings) > 1 and len(readings) * len(options) > MAX_READINGS):
            options = [feature_text[choice.start : choice.end]]
        readings = [reading + feature_text[done : choice.start] + option for reading in readings for option in options]
        done = choice.end
    return tuple(dict.fromkeys(reading + feature_text[done:] for reading in readings))


def _options(text: str, choice: _Choice) -> list[str]:
    options: list[str] = []
    named: list[str] = []
    for words in filter(None, (text[start:end].strip() for start, end in choice.options)):
        # "A salt thereof" says nothing once its compound is gone.
        if named and (back := _BACK_REFERENCE.fullmatch(words)):
            options.append(f"{'、'.join(named)}的{back['zh']}" if back["zh"] else f"{back['en']} of {', '.join(named)}")
        else:
            options.append(words)
            named.append(words)
    return options


def _next_choice(text: str, at: int) -> _Choice | None:
    if clauses := _WHOLE_CLAUSES.search(text, at):
        start = max(at, *(text.find(colon, at, clauses.start()) + 1 for colon in ":："))
        return _Choice(start, len(text), _between(_SEMICOLON, text, start, len(text)))
    opening, closing, either = (pattern.search(text, at) for pattern in (_GROUP, _GROUP_END, _EITHER))
    if either and all(either.start() < _group_start(text, at, group) for group in (opening, closing) if group):
        return _either(text, at, either)
    if opening and (not closing or opening.start() < closing.end()):
        stop = _first(_CLAUSE_END, text, opening.end())
        start = opening.start() if " of" in opening[0][:16] else opening.end()
        last, end = closing.span() if closing and opening.end() <= closing.start() < stop else (stop, stop)
        return _Choice(start, end, _members(text, opening.end(), last))
    if closing:
        start = _list_start(text, at, closing.start())
        return _Choice(start, closing.end(), _members(text, start, closing.start()))
    return None


def _group_start(text: str, at: int, group: re.Match[str]) -> int:
    return group.start() if group.re is _GROUP else _list_start(text, at, group.start())


def _members(text: str, start: int, end: int) -> list[tuple[int, int]]:
    """The members of a Markush group, whose last two may be joined by a bare "and"."""
    members = _between(_SEPARATOR, text, start, end)
    for index in reversed(range(len(members))):
        if _AND.search(text, *members[index]):
            return members[:index] + _between(_AND, text, *members[index]) + members[index + 1 :]
    return members


def _either(text: str, at: int, word: re.Match[str]) -> _Choice:
    start = _list_start(text, at, len(text[: word.start()].rstrip(" ,，、")))
    end = _first(_TAIL, text, min(word.end() + 2, len(text)))
    options = _between(_SEPARATOR, text, start, end)
    if len(options) > 1 and not _BACK_REFERENCE.fullmatch(text[slice(*options[-1])].strip()):
        options[0], options[-1] = _balance(text, options)
    return _Choice(options[0][0], options[-1][1], options)


def _balance(text: str, options: list[tuple[int, int]]) -> tuple[tuple[int, int], tuple[int, int]]:
    """The first and last options, less the shared words that cling to them. Alternatives are worded alike."""
    (start, first_end), (last_start, end) = options[0], options[-1]
    unit = re.compile(r"[!-~]+|\S" if has_cjk(text) else r"\S+")
    first, second, before, last = (list(unit.finditer(text, *options[index])) for index in (0, 1, -2, -1))
    if not (first and second and before and last):
        return options[0], options[-1]
    if like := [each for each in last[1:] if each[0] == before[-1][0]]:
        end = like[0].end()
    elif len(before) == 1 and before[0][0].isdigit():
        end = last[0].end()
    if like := [each for each in first[:-1] if each[0] == second[0][0]]:
        start = like[-1].start()
    elif len(first) > 2 * len(second) + 2:
        start = first[-len(second)].start()
    return (start, first_end), (last_start, end)


def _list_start(text: str, at: int, end: int) -> int:
    start = max((match.end() for match in _HEAD.finditer(text, at, end) if match.end() < end), default=at)
    # A Chinese comma parts clauses, unless there are several and no list comma (、).
    if "、" in text[start:end] or text[start:end].count("，") == 1:
        return max(start, text.rfind("，", start, end) + 1)
    return start


def _first(pattern: re.Pattern[str], text: str, at: int) -> int:
    return next(pattern.finditer(text, at)).start()


def _between(pattern: re.Pattern[str], text: str, start: int, end: int) -> list[tuple[int, int]]:
    edges = [start, *(edge for match in pattern.finditer(text, start, end) for edge in match.span()), end]
    return list(zip(edges[::2], edges[1::2], strict=True))
