"""The readings of a feature that offers a choice. A reference need disclose only one of them."""

import re

MAX_READINGS = 64

_BOUND = r"(?:more|less|fewer|greater|higher|lower|above|below|over|under|equal|longer|shorter|larger|smaller|not)\b"
_OR = (
    rf"\b(?:and/)?or\b(?! {_BOUND})(?<!equal to or)"
    r"|(?:[和及与]/)?或(?!者?(?:以[上下内]|更[多少高低大小长短]|等于|大于|小于|[多两几][个种项条根层]|数[个种]))(?:者是?|是)?|又は|または"
)
_CHOICE = re.compile(_OR, re.IGNORECASE)
_GROUP = re.compile(
    r"(?:(?:selected|chosen) from(?: (?:the|a) group (?:consisting (?:essentially )?of|comprising|of))?(?: among)?"
    r"|(?:at least one|one or more|any one|(?<=is )one) of(?: the following)?(?! (?:claims?|the|said)\b)"
    r"|选自(?:由|于)?(?:[以如]下|下[列述组])?(?:[^:：,，、]{0,12}(?=[:：]))?)[\s:：]*",
    re.IGNORECASE,
)
_GROUP_END = re.compile(
    r"(?:所?[组构]成的群?组)?(?:之?中的?|的)?(?:至少|任意?)?[一1][种个项者](?:或[^,，;；]{1,8}|以上)?(?:的?(?:组合|混合物))?(?=[,，;；。]|$)"
    r"|所?[组构]成的群?组"
)
_CLAUSE_END = re.compile(
    r"[,;]?\s+(?:and )?(?:wherein|whereby|such that|so that)\b|[,，;；]\s*(?=其中|所述|并且|且|该)|。"
)
_SEPARATOR = re.compile(
    rf"(?:\s*(?:[、，;；]|(?<!\d),|,(?!\d)|{_OR}|\band\b|以及|(?<![饱中])和|及))+\s*", re.IGNORECASE
)
_BRACKETS = re.compile(r"\$[^$]{1,400}\$|[(（\[][^()（）\[\]]{0,200}[)）\]]")
_HEAD = re.compile(
    r"\b(?:is|are|be|being|comprises?|comprising|includes?|including|contains?|has|having|of|from|by|with|to|in|on|at|for)\s+"
    r"|(?<![作行因])为|是|包括|包含|含有|采用|使用|通过|具有|设有|[位设用置]于|[设装定]在|呈|由|代表|表示|[:：，]|,(?=[\u3400-\u9fff])",
    re.IGNORECASE,
)
_TAIL = re.compile(
    r"\s(?:is|are|that|which|to|for|in|on|at|with|from|by|having|comprising|configured)\b|[,，;；]|制成|构成|组成|在制备"
)


def alternatives(feature_text: str) -> tuple[str, ...]:
    """Each reading of the feature: the shared words with one alternative. With no choice, the feature alone."""
    text = feature_text
    masked = _BRACKETS.sub(lambda match: "_" * len(match[0]), text)
    choice = _group(masked) or _either(masked)
    if choice is None:
        return (text,)
    head, start, end, tail = choice
    edges = [start, *(edge for match in _SEPARATOR.finditer(masked, start, end) for edge in match.span()), end]
    options = [
        words for first, last in zip(edges[::2], edges[1::2], strict=True) if (words := text[first:last].strip())
    ]
    if len(options) < 2:
        return (text,)
    return tuple(dict.fromkeys(text[:head] + option + text[tail:] for option in options))


def _group(text: str) -> tuple[int, int, int, int] | None:
    opening, closing = _GROUP.search(text), _GROUP_END.search(text)
    if opening:
        start = opening.end()
    elif closing and "、" in text[: closing.start()]:
        start = _list_start(text, closing.start())
    else:
        return None
    if closing and closing.start() > start:
        return start, start, closing.start(), closing.end()
    stop = _CLAUSE_END.search(text, start)
    end = stop.start() if stop else len(text)
    return start, start, end, end


def _either(text: str) -> tuple[int, int, int, int] | None:
    match = _CHOICE.search(text)
    if not match:
        return None
    start = _list_start(text, match.start())
    stop = _TAIL.search(text, match.end() + 2)
    end = stop.start() if stop else len(text)
    return start, start, end, end


def _list_start(text: str, end: int) -> int:
    return max((match.end() for match in _HEAD.finditer(text, 0, end) if match.end() < end), default=0)
