"""Word's automatic numbering, which a DOCX file stores as rules and not as text (ECMA-376 part 1, 17.9)."""

import re
from dataclasses import dataclass

from lxml.etree import _Element

_LEVELS = 9
_ROMAN = [(1000, "m"), (900, "cm"), (500, "d"), (400, "cd"), (100, "c"), (90, "xc"), (50, "l"), (40, "xl")]
_ROMAN += [(10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i")]


def attribute(element: _Element | None, name: str = "val") -> str | None:
    """An attribute by its local name, since strict and transitional files differ in their namespaces."""
    if element is None:
        return None
    return next((str(value) for key, value in element.items() if str(key).endswith("}" + name)), None)


def _integer(element: _Element | None, default: int, name: str = "val") -> int:
    value = attribute(element, name) or ""
    return int(value) if re.fullmatch(r"[0-9]{1,6}", value) else default


@dataclass(frozen=True)
class _List:
    """A `w:num`. Lists with one `definition` share their counters; `starts` restart them at its first use."""

    definition: str | None
    levels: dict[int, _Element]
    starts: dict[int, int]


class Numbering:
    """Counts paragraphs, which must be given to `label` in the document's order."""

    def __init__(self, numbering: _Element, styles: _Element) -> None:
        self._styles = {attribute(style, "styleId"): style for style in styles.iterfind("{*}style")}
        self._definitions = {attribute(each, "abstractNumId"): each for each in numbering.iterfind("{*}abstractNum")}
        self._instances = {attribute(each, "numId"): each for each in numbering.iterfind("{*}num")}
        self._lists: dict[str, _List] = {}
        self._counters: dict[str | None, dict[int, int]] = {}

    def label(self, paragraph: _Element) -> str:
        """What Word prints before this paragraph, such as `3.` or `[0012]`; nothing for a bullet."""
        list_id, level, styles = self._reference(paragraph)
        if list_id is None or list_id not in self._instances:
            return ""
        if list_id not in self._lists:
            self._lists[list_id] = self._list(self._instances[list_id])
        numbered = self._lists[list_id]
        if level is None:
            linked = (index for index, each in numbered.levels.items() if attribute(each.find("{*}pStyle")) in styles)
            level = next(linked, 0)
        if level not in numbered.levels:
            return ""
        counters = self._count(numbered, level)
        rule = numbered.levels[level]
        if _format(rule) == "bullet":
            return ""

        def spell(match: re.Match[str]) -> str:
            index = int(match[1]) - 1
            of = numbered.levels.get(index, rule)
            number = counters.get(index, _integer(of.find("{*}start"), 0))
            return _spelled(number, "decimal" if rule.find("{*}isLgl") is not None else _format(of))

        return re.sub(r"%([1-9])", spell, (attribute(rule.find("{*}lvlText")) or "")[:100]).strip()

    def _reference(self, paragraph: _Element) -> tuple[str | None, int | None, list[str]]:
        """The list and level, from the paragraph or else the nearest of its styles, and those styles."""
        list_id = level = None
        styles: list[str] = []
        holder: _Element | None = paragraph
        while holder is not None:
            list_id = list_id or attribute(holder.find("{*}pPr/{*}numPr/{*}numId"))
            if level is None and (given := holder.find("{*}pPr/{*}numPr/{*}ilvl")) is not None:
                level = _integer(given, 0)
            style = attribute(holder.find("{*}pPr/{*}pStyle" if holder is paragraph else "{*}basedOn"))
            if style is None or style in styles:
                break
            styles.append(style)
            holder = self._styles.get(style)
        return list_id, level, styles

    def _list(self, instance: _Element) -> _List:
        key = attribute(instance.find("{*}abstractNumId"))
        if key in self._definitions and (link := attribute(self._definitions[key].find("{*}numStyleLink"))):
            owners = (
                each for each, rules in self._definitions.items() if attribute(rules.find("{*}styleLink")) == link
            )
            key = next(owners, key)
        rules = self._definitions[key].findall("{*}lvl") if key in self._definitions else []
        levels = {_integer(rule, 0, "ilvl"): rule for rule in rules + instance.findall("{*}lvlOverride/{*}lvl")}
        starts = {
            _integer(start.getparent(), 0, "ilvl"): _integer(start, 1)
            for start in instance.iterfind("{*}lvlOverride/{*}startOverride")
        }
        return _List(key, {index: rule for index, rule in levels.items() if index < _LEVELS}, starts)

    def _count(self, numbered: _List, level: int) -> dict[int, int]:
        counters = self._counters.setdefault(numbered.definition, {})
        if level in numbered.starts:
            counters[level] = numbered.starts.pop(level)
        elif level in counters:
            counters[level] += 1
        else:
            counters[level] = _integer(numbered.levels[level].find("{*}start"), 0)
        for deeper, rule in numbered.levels.items():
            if level < min(deeper, _integer(rule.find("{*}lvlRestart"), deeper)):
                counters.pop(deeper, None)
        return counters


def _format(rule: _Element) -> str:
    # Word keeps a padded format such as "0001, 0002, ..." inside an mc:AlternateContent, before its fallback.
    element = rule.find(".//{*}numFmt")
    return attribute(element, "format") or attribute(element) or "decimal"


def _spelled(number: int, form: str) -> str:
    """Any other format, such as Chinese numerals, is given in digits, as the claims that refer to it are read."""
    if form == "none":
        return ""
    if padded := re.match(r"0{1,9}1", "01" if form == "decimalZero" else form):
        return str(number).zfill(len(padded[0]))
    if form.startswith("decimalEnclosedCircle") and 1 <= number <= 20:
        return chr(ord("①") + number - 1)
    if not form.endswith(("Letter", "Roman")) or not 1 <= number < 4000:
        return str(number)
    text = chr(ord("a") + (number - 1) % 26) * ((number + 25) // 26) if form.endswith("Letter") else _roman(number)
    return text.upper() if form.startswith("upper") else text


def _roman(number: int) -> str:
    text = ""
    for value, letters in _ROMAN:
        count, number = divmod(number, value)
        text += letters * count
    return text
