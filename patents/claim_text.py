"""Telling claims from other text, such as an abstract with numbered steps, and reading claims that lack numbers."""

import re
from dataclasses import replace

from esbench.patents.dependencies import REFERENCE
from esbench.patents.numbering import NumberedText, Numbering, opens_claim, split_numbered

_HEADING = re.compile(
    r"(?:\bclaim(?:s|ed)?\b[^.\n]{0,80}|[权權]\s*利\s*要\s*求\s*[书書]?|請求の範囲|專利範圍"
    r"|Letters Patent[^.\n]{0,40})\W*\Z",
    re.IGNORECASE,
)
_WORDING = re.compile(
    r"特\s*[征徵徴]\s*[在是为為と]|\b(?:comprising|consisting|wherein|characteri[sz]ed)\b", re.IGNORECASE
)
_SUBJECT = re.compile(r"化合物|组合物|用途|应用|方法|装置|系统|其中|所述")
_ABSTRACT = re.compile(
    r"本\s*(?:发明|發明|实用新型|申请|公开|外观设计)|\b(?:invention|disclos\w+|(?:is|are) (?:described|presented))\b",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"(?<=。)|(?<=\.)(?=\s+(?:An?|The|In|Use)\s|[ \t\r]*\n)")
_QUOTES = {'"': '"', "”": "“", "'": "'", "’": "‘"}


def read_numbering(text: str) -> Numbering | None:
    """The claims in the text, or None if it is something else."""
    text = _unquoted(text.strip().lstrip("\ufeff"))
    numbering = split_numbered(text)
    if not numbering.claims or not _is_claims(numbering):
        return _unnumbered(text)
    first, heading = numbering.claims[0], numbering.heading.strip()
    if first.number == 2 and heading and not _HEADING.search(heading[-150:]) and _WORDING.search(heading):
        return replace(numbering, heading="", claims=(NumberedText(1, heading), *numbering.claims))
    return numbering


def _unquoted(text: str) -> str:
    """The text less the quotation mark that a decision or a spreadsheet cell leaves at its end."""
    opening = _QUOTES.get(text[-1:])
    if opening and (text[0] == opening or text[:-1].rstrip().endswith((".", "。"))):
        return text[:-1].removeprefix(opening).strip()
    return text


def _is_claims(numbering: Numbering) -> bool:
    claims, heading = numbering.claims, numbering.heading.strip()
    if _HEADING.search(heading[-150:]) or any(each.cancelled or REFERENCE.search(each.text) for each in claims):
        return True
    first = claims[0].text
    if heading:
        own_line = numbering.heading.rstrip(" \t").endswith("\n") or len(heading) < 40
        return own_line and not _ABSTRACT.search(heading) and opens_claim(first) and bool(_WORDING.search(first))
    worded = opens_claim(first) or _WORDING.search(first) or _SUBJECT.search(first)
    return not _ABSTRACT.match(first) and (len(claims) == 1 or bool(worded))


def _unnumbered(text: str) -> Numbering | None:
    """Claims whose numbers were lost, as when they are copied from a numbered list. Each is one sentence."""
    heading, _, rest = text.partition("\n")
    heading, text = (heading, rest) if len(heading) < 40 and _HEADING.search(heading) else ("", text)
    sentences = [sentence for sentence in _SENTENCE_END.split(text) if sentence.strip()]
    if not sentences or _ABSTRACT.search(sentences[0]):
        return None
    if len(sentences) == 1 and _WORDING.search(text) and (opens_claim(text) or not text.isascii()):
        return Numbering(heading, (NumberedText(1, text.strip()),))
    if not any(REFERENCE.search(sentence[:200]) for sentence in sentences[1:]):
        return None
    claims: list[list[str]] = []
    for sentence in sentences:
        if not claims or opens_claim(sentence) or REFERENCE.search(sentence[:200]):
            claims.append([])
        claims[-1].append(sentence)
    numbered = (NumberedText(number, "".join(parts).strip()) for number, parts in enumerate(claims, 1))
    return Numbering(heading, tuple(numbered), guessed=True)
