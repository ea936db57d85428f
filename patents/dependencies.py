"""A claim's references to other claims: "of claim 1 or 2", 权利要求1至4中任一项, "any preceding claim"."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence

# OCR and PDF line ends put white space inside words.
_CLAIM = r"(?:[权權]\s*利?\s*要\s*求[书書]?|[請请]\s*求\s*[項项]|[权權][项項]|申請專利範圍|(?<![a-z])c[l1]aims?)"
_TO = r"(?:[-‐‑‒–—−－~～〜至到]{1,2}|乃至|から|through|thru|to)"
_AND = r"(?:[,，、/]|或者?|和|及|与|又は|または|若しくは|and|or)"
# A number with a unit or a locant, as in "claim 1, 2-propanol being", is not one more claim.
_NUMBER = r"\d{1,4}(?!\d|[.．]\d{1,3}(?![\d.、．])|\s?(?:[%％℃°个份种]|[mnμ]m\b|wt)|-(?!claim)[a-z]{3})"
_LINK = rf"[项項]?\s{{0,3}}(?:{_TO}|{_AND}(?:\s{{0,3}}{_AND}){{0,3}})\s{{0,3}}(?:{_CLAIM}\s{{0,3}})?第?"
_NUMBERED = rf"{_CLAIM}\s{{0,4}}(?:第|nos?\.\s?|[(（])?\s?(?P<list>\d{{1,4}}(?!\d)(?:{_LINK}{_NUMBER})*)"
_PRECEDING = (
    r"(?:preceding|previous|foregoing|above|prior)\s+claims?|claims?\s+above"
    rf"|(?:前述|上述|前面|以上|在前|先前|前)的?(?:任[一意何]{{1,2}}[项項个]?|各项|一项)?的?{_CLAIM}(?!\s*第?\d)"
)
_ONLY_LAST = re.compile(r"(?:(?<!of )the (?:immediately )?)$")
REFERENCE = re.compile(rf"{_NUMBERED}|{_PRECEDING}", re.IGNORECASE)
_ITEM = re.compile(rf"(\d+)(?:[项項]?\s*{_TO}\s*(?:{_CLAIM}\s*)?第?(\d+))?", re.IGNORECASE)


def referred_claims(text: str, number: int, numbers: Sequence[int]) -> tuple[int, ...]:
    """The claims that claim `number` refers to, in a set whose live claims are the rising `numbers`.

    A claim named by itself is kept even if the set lacks it, so that the user can be told; a range holds only
    the claims that are there.
    """
    found: set[int] = set()
    reached = 0
    for first, last in sorted(set(_ranges(text, number))):
        start, end = bisect_left(numbers, first), bisect_right(numbers, last)
        found.update(numbers[max(start, reached) : end] if start < end else (first, last))
        reached = max(reached, end)
    return tuple(sorted(found - {0, number}))


def _ranges(text: str, number: int) -> Iterator[tuple[int, int]]:
    for match in REFERENCE.finditer(text):
        if match["list"]:
            for first, last in _ITEM.findall(match["list"].lower().replace("c1aim", "claim")):
                yield int(first), max(int(first), int(last or first))
        elif match[0].endswith("m") and _ONLY_LAST.search(text[max(0, match.start() - 20) : match.start()]):
            yield number - 1, number - 1
        elif number > 1:
            yield 1, number - 1
