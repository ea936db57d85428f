"""Claims given one by one, as a text in which each starts a line with its number."""

import re
from collections.abc import Sequence

_OWN_NUMBER = re.compile(
    r"(\d{1,4})(?:\.? ?(?:[-–]|to|through) ?(\d{1,4}) ?[.:]? ?(?=\(|[Cc]ancel|CANCEL)| ?[.、．](?!\d))", re.ASCII
)
_LOOSE_NUMBER = re.compile(
    r"[\[【(（]?(?:claim|請求項|权利要求(?=\d+[.:：]))? ?(\d{1,4})(?:[\]】)）:：.．]+ ?| (?=[A-Z]))", re.I
)
_HEADING = re.compile(r".{0,80}?(?:\n|(?:claims?|is|:) )(?=1 ?[.、．)])", re.IGNORECASE | re.DOTALL)


def numbered_claims(claims: Sequence[tuple[str, str]]) -> str:
    """Each claim is the number that its markup gives, if any, and its text. A number in the text comes first."""
    texts: list[str] = []
    number = 0
    for marked, text in claims:
        if not text:
            continue
        if not texts and not text[0].isdigit() and (heading := _HEADING.match(text)) and _is_heading(heading[0]):
            text = text[heading.end() :]
        number = int(marked) if re.fullmatch(r"0*[1-9]\d{0,3}", marked) else number + 1
        if own := _OWN_NUMBER.match(text):
            number = int(own[2] or own[1])
        else:
            loose = _LOOSE_NUMBER.match(text)
            text = f"{number}. {text[loose.end() :] if loose and int(loose[1]) == number else text}"
        # A numbered step within a claim must not start a line, where it would read as the next claim.
        texts.append(re.sub(r"\n(?=\d)", " ", text) if len(claims) > 1 else text)
    return "\n".join(texts)


def _is_heading(text: str) -> bool:
    return bool(re.search(r"(?i)claim|anspr[üu]ch|revendication|reivindicaci|权\s*利\s*要\s*求|請求の範囲", text))
