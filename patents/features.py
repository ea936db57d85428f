"""Technical features: the rows of a claim chart (特征对比表)."""

import re
from dataclasses import dataclass
from typing import Literal

from esbench.patents.clauses import split_clauses, trim
from esbench.patents.dependencies import REFERENCE

Part = Literal["preamble", "characterising", "body"]

_CHARACTERISED = re.compile(
    r"(?:其\s*)?特\s*[征徵]\s*在\s*[于於]|其\s*特\s*[征徵]\s*(?:是在于|[是为為]|(?=[:：]))|其改进在于"
    r"|\bcharacteri[sz]ed\s+(?:in\s+that|by\b(?=\s*[:,])|in(?=:))|(?:(?<=,\s)|(?<=\d\s))characteri[sz]ed\s+by\b"
    r"|\b(?:wherein\s+)?the\s+improvements?,?\s*(?:which\s+)?(?:compris(?:ing|es)|wherein|being|(?=:))|において、|であって、",
    re.IGNORECASE,
)
_SUBJECT = re.compile(
    r"[^;:]{1,400}?\b(?:comprising|comprises|consisting (?:essentially )?of)\b(?: the steps? of)?"
    r"|[^,，;；:：。]{1,100}(?=[,，]\s*(?:[其它该]|所述|包[括含]|含有|具有|由)|[:：])"
    r"|[^;:]{1,400}?(?:\bincluding\b|:|(?=\bwherein\b))",
    re.IGNORECASE,
)
_CHINESE_LEAD = re.compile(r"(?:一种)?\s*(?:根\s*[据據]|如|按照?|依[据照]?)?\s*(?:前述|上述|任一项?)?\s*")
_CHINESE_SUBJECT = re.compile(r"[^,，;；:：。]{0,80}?(?=[,，;；:：]|其\s*特\s*[征徵]|其中|还包[括含]|进一步包[括含])")
_CATEGORY = re.compile(r"(方法|用途|应用|工艺)\s*$")
_ENGLISH_LEAD = re.compile(
    r"(?:the\b|(?:an?\b)?(?!.*\b(?:an?|the(?! (?:pre|fore|above))|use of)\b))[^;:]*", re.I | re.S
)
_RECITES = re.compile(r"\b(?:compris|contain|includ|wherein)", re.IGNORECASE)
_LONGEST_LEAD = 400


@dataclass(frozen=True)
class Feature:
    """One limitation of a claim, in the claim's own characters.

    A two-part claim has a `preamble` and a `characterising` part. A one-part claim has a `body`, after a `preamble`
    that names its subject.
    """

    text: str
    part: Part = "body"
    weight: float = 1.0
    synonyms: tuple[str, ...] = ()


def split_features(text: str, parent: str = "") -> tuple[Feature, ...]:
    """The features of one claim. `parent` is the text of a claim that it depends on.

    They hold all its words but those that only join them, and an opening that only names the parent.
    """
    own = text[_lead_end(text, parent) :]
    parts: list[tuple[Part, str]] = [("body", own)]
    if marker := _CHARACTERISED.search(own):
        parts = [("preamble", own[: marker.start()]), ("characterising", own[marker.end() :])]
    elif own == text and (subject := _SUBJECT.match(own)):
        parts = [("preamble", subject[0]), ("body", own[subject.end() :])]
    features = tuple(Feature(clause, part) for part, words in parts for clause in split_clauses(words))
    return features or tuple(Feature(words) for words in [trim(text)] if words)


def _lead_end(text: str, parent: str) -> int:
    """Where "The bottle of claim 1" ends; 0 if there is none, or if it claims something new, such as a use."""
    reference = REFERENCE.search(text)
    if not reference or reference.start() > _LONGEST_LEAD:
        return 0
    before = text[: reference.start()]
    if reference[0][0].isascii():
        restates = not _RECITES.search(before) or before.lower()[4:40] in parent.lower()
        return reference.end() if restates and _ENGLISH_LEAD.fullmatch(before) else 0
    subject = _CHINESE_SUBJECT.match(text, reference.end())
    if not subject or not _CHINESE_LEAD.fullmatch(before):
        return 0
    category = _CATEGORY.search(subject[0])
    inherited = "".join(parent.split()).replace("应用", "用途")
    return 0 if category and parent and category[1].replace("应用", "用途") not in inherited else subject.end()
