"""Marked-up text to lines. The offices' tag names do not clash, so one set of rules serves them all."""

import re
from collections.abc import Iterable

from lxml import etree

from esbench.formats.office.claim_numbers import numbered_claims
from esbench.formats.office.parsing import Element

# A parser turns every line end into \n, which leaves \r free to mark where a block starts or ends.
_BREAK = "\r"
_PARAGRAPHS = ("p", "li", "Paragraphs")
_BLOCKS = (
    *("heading", "invention-title", "claim-text", "dt", "dd", "pre", "title", "row", "tr", "paragraph"),
    *("PARA", "H", "CLMSTEP", "ROW", "InventionTitle", "ClaimText", "P", "Heading", "LI", "Row"),
)
_GAPS = ("br", "Br", "entry", "td", "th", "ENTRY", "Entry")
_RAISED = ("sup", "superscript", "SP", "Sup")
_WRAP_IN_CJK = re.compile(
    r"(?<=[\u3000-\u9fff\uff00-\uffef])[ \t]*\n[ \t\n]*|\n[ \t\n]*(?=[\u3000-\u9fff\uff00-\uffef])"
)
_SPACES = re.compile("  +")


def words(element: Element | None) -> str:
    """All the text of an element, on one line."""
    if element is None:
        return ""
    return " ".join((lines(element) if len(element) else element.text or "").split())


def lines(element: Element | None, *, numbered: bool = False, keep_line_ends: bool = False) -> str:
    """A line for each paragraph, heading, list item and table row. The element is changed, so call this once.

    With `numbered`, a paragraph starts with its number, as in `[0023]`.
    """
    if element is None:
        return ""
    for block in element.iter(*_PARAGRAPHS, *_BLOCKS):
        text = block.text or ""
        if numbered and (number := block.get("num")) and block.tag in _PARAGRAPHS and not _is_numbered(text):
            text = paragraph_mark(number) + text
        block.text = _BREAK + text
        block.tail = _BREAK + (block.tail or "")
    for gap in element.iter(*_GAPS):
        if gap.tag in ("br", "Br"):
            gap.text = "\n"
        else:
            gap.tail = " " + (gap.tail or "")
    for raised in element.iter(*_RAISED):
        _mark_power(raised)
    text = etree.tostring(element, method="text", encoding="unicode", with_tail=False)
    if keep_line_ends:
        text = text.replace("\n", _BREAK)
    elif _has_cjk(text):
        text = _WRAP_IN_CJK.sub("", text)
    if "  " in (text := text.replace("\n", " ").replace("\t", " ")):
        text = _SPACES.sub(" ", text)
    return "\n".join(filter(None, map(str.strip, text.split(_BREAK))))


def paragraph_mark(number: str) -> str:
    """`[0023] ` for 23. Nothing for the 0000 or `none` of a paragraph that is printed without a number."""
    digits = number.strip("[]. ").lstrip("0")
    return f"[{digits.zfill(4)}] " if digits.isdecimal() else ""


def claim_lines(claims: Element | None, tag: str = "claim") -> str:
    """The claims within an element, each starting a line with its number."""
    if claims is None:
        return ""
    elements = list(claims.iter(tag))
    if len(elements) == 1 and not elements[0].get("id"):
        # Text from OCR has all its claims in one element, where only the line ends part them.
        return numbered_claims(
            [(elements[0].get("num", ""), lines(elements[0], keep_line_ends=not _is_wrapped(claims)))]
        )
    found = []
    for claim in reversed(elements):
        found.append((claim.get("num", ""), lines(claim)))
        claim.clear()
    return numbered_claims(found[::-1] or [("", lines(claims))])


def in_best_language(versions: Iterable[Element], wanted: str = "en") -> Element | None:
    """Of the translations of one text, the `wanted` one, or else the English one, or else the first."""
    filled = [version for version in versions if len(version) or (version.text or "").strip()]
    return min(filled, key=lambda version: (language(version) != wanted, language(version) != "en"), default=None)


def language(*elements: Element | None) -> str:
    """The language that the first of these elements to name one names."""
    return next((code.lower()[:2] for each in elements if each is not None and (code := each.get("lang"))), "")


def _is_numbered(text: str) -> bool:
    return text[:20].lstrip().startswith(("[0", "【0"))


def _is_wrapped(element: Element) -> bool:
    return next(element.iter("br"), None) is not None


def _has_cjk(text: str) -> bool:
    # A sample of the whole length, since the pattern is too slow to run over every English description.
    return not text.isascii() and max(text[:: len(text) // 200 + 1]) >= "\u3000"


def _mark_power(raised: Element) -> None:
    """Keeps 10⁻³ from reading as 10-3."""
    if raised.text and raised.text[0] in "0123456789-−+":
        previous, parent = raised.getprevious(), raised.getparent()
        before = previous.tail if previous is not None else parent is not None and parent.text
        if before and before[-1].isdigit():
            raised.text = "^" + raised.text
