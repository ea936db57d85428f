"""Applicants and institutions, matched across spellings: `UNIV TUFTS`, `Tufts Univ`, `Trustees of Tufts University`."""

import re
from collections.abc import Iterable
from functools import lru_cache

from esbench.patents.names import FACTS, Certainty, NameMatch, unaccented
from esbench.patents.text import simplified

_SHORT_FORMS = {word: short for short, words in FACTS["short_forms"].items() for word in words} | FACTS["places"]
_FILLERS = frozenset(FACTS["fillers"])
_GENERIC = frozenset(FACTS["short_forms"]) | frozenset(FACTS["generic"])
_DISTINGUISHING = frozenset(FACTS["distinguishing"])
_HAN = re.compile(r"[\u3400-\u9fff]+")
# A Chinese affiliation runs on from the institution to its department.
_CHINESE_BODY = re.compile(r".{2,}?(?:大学|(?<!科)学院|研究院|研究所|医院|公司)")
_CHINESE_LEGAL_FORM = re.compile(r"(?:集团|股份|有限|责任|公司)+$")


def is_organisation(name: str) -> bool:
    """Whether an applicant's name shows that it is not a person's."""
    if han := "".join(_HAN.findall(name)):
        return len(han) > 4 or name.endswith(("大学", "公司"))
    return any(word in _GENERIC or word in FACTS["legal_forms"] for word in _words(name))


def match_institution(first: str, second: str) -> Certainty | None:
    """Sure: the same words, less legal forms and abbreviations. Likely: one is part of the other, or its initials."""
    one, other = sorted((_parts(first), _parts(second)), key=len)
    if not set(one) - _GENERIC:
        return None
    if one == other:
        return Certainty.SURE
    if len(one) == 1 and one[0] == _initials(other):
        return Certainty.LIKELY
    if not set(one) <= set(other) or (set(other) - set(one)) & _DISTINGUISHING:
        return None
    # Washington University is not the University of Washington, though patent offices write both as UNIV WASHINGTON.
    return Certainty.LIKELY if len(one) > 1 else Certainty.POSSIBLE


def best_institution_match(applicants: Iterable[str], institutions: Iterable[str]) -> NameMatch | None:
    """The surest match of an applicant with an institution."""
    matches = (
        NameMatch(applicant, institution, certainty)
        for institution in institutions
        for applicant in applicants
        if (certainty := match_institution(applicant, institution))
    )
    return max(matches, key=lambda match: match.certainty, default=None)


def institution_keys(name: str) -> frozenset[str]:
    """Keys for an index: the telling words and the initials. Two names that match share one."""
    parts = _parts(name)
    return frozenset({*parts, _initials(parts)} - _GENERIC - {""})


@lru_cache(2**16)
def _parts(name: str) -> tuple[str, ...]:
    if han := "".join(_HAN.findall(name)):
        han = simplified(han)
        body = _CHINESE_BODY.match(han)
        return (_CHINESE_LEGAL_FORM.sub("", body[0] if body else han) or han,)
    return tuple(word for word in _words(name) if word not in _FILLERS and word not in FACTS["legal_forms"])


def _words(name: str) -> list[str]:
    return [_SHORT_FORMS.get(word, word) for word in re.findall(r"\w+", unaccented(name).lower().replace(".", ""))]


def _initials(parts: tuple[str, ...]) -> str:
    return "".join(part[0] for part in parts) if len(parts) >= 3 else ""
