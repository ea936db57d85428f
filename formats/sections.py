"""The parts of a patent that comes as plain paragraphs: abstract, claims and description, told by their headings."""

import re
import tomllib
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files

from esbench.patents.publication import Publication
from esbench.patents.text import script_of

CLAIM_START = re.compile(
    r"[\[【(（]?(?:(?:claim|[权權]利要求|請求項|청구항)\s*(\d{1,4})(?:\s*[.:：、．\]】]|$)"
    r"|(\d{1,4})(?:\.?\s*[-–]\s*\d{1,4})?\s*[.、．)）](?!\d+(?![\d-]*[^\W\d])))",
    re.IGNORECASE,
)
_CLAIM_WORDS = re.compile(
    r"compris|consist|wherein|characteri[sz]ed|claims? ?\d|cancell?ed|gekennzeichnet|umfassend|caractéris|comprenant"
    r"|特[征徵徴]|一[种種]|[权權]利要求|包括|請求項|備え|포함|^\W*\d+\W+an? [a-z].{15}",
    re.IGNORECASE,
)
_REFERS_BACK = re.compile(r"(?:claim|[权權]利要求|anspruch|revendication)s? ?1(?!\d)", re.IGNORECASE)
_ONE_CLAIM = re.compile(r"(?:An? |一[种種])(?:[^.。]|\.(?!\s))*[.。]?")
_TITLE = re.compile(r"(?:title(?: of (?:the )?invention)?|(?:发明|实用新型|发明创造)名称)\s*[:：]\s*(.+)", re.I)
_PLACEHOLDER = re.compile(r"\d+\W\s*<[^<>]*>")
# A US patent ends in a row of stars, which OCR reads as letters.
_END_MARK = re.compile(r"(?:(?:[*∗#]|[ckx>:]{1,2}\b)[ .]*){3,9}|[-_=—]{3,}")
_SENTENCE_END = tuple(".。;；:：,，")
_LEAD_PARAGRAPHS = 4
_RUN_IN_CLAIM = re.compile(r"(.{1,200}?[:：]|[权權]利要求[书書])\s*(1\s*[.、．].+)")
_CJK = r"[\u3000-\u9fff\uff00-\uffef]"
_SPACE_BY_CJK = re.compile(rf"(?<={_CJK}) | (?={_CJK})")


@dataclass
class _Section:
    kind: str
    heading: str = ""
    paragraphs: list[str] = field(default_factory=list)


def heading_kind(paragraph: str) -> str:
    """Which list of headings.toml the paragraph is in, or "" for ordinary text."""
    if len(paragraph) > 250:
        return ""
    bare = re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", paragraph).lower())
    kind = next((kind for kind, pattern in _headings().items() if pattern.fullmatch(bare)), "")
    # The last words of a sentence can fall on a line of their own.
    return "" if paragraph.endswith(tuple(".。,，;；")) and len(bare) < 15 and not paragraph[0].isupper() else kind


def close_cjk_spaces(text: str) -> str:
    """Without the spaces that typesetting and line ends leave beside Chinese characters."""
    return _SPACE_BY_CJK.sub("", text)


def claim_number(paragraph: str) -> int | None:
    match = CLAIM_START.match(paragraph)
    return int(match[1] or match[2]) if match else None


def opens_claims(paragraphs: Sequence[str]) -> bool:
    """Whether the first paragraph starts a numbered claim, rather than a numbered heading or list."""
    return claim_number(paragraphs[0]) is not None and (
        bool(_CLAIM_WORDS.search(paragraphs[0]))
        or (len(paragraphs[0]) < 12 and bool(_CLAIM_WORDS.search(" ".join(paragraphs[:2]))))
        or any(claim_number(each) and _REFERS_BACK.search(each) for each in paragraphs[1:])
    )


def divide(paragraphs: Sequence[str], is_patent: bool = False) -> Publication:
    """A record of the text alone. A document with no claims, unless known to be a patent, is all description."""
    sections = _sections(paragraphs)
    claims = _take_claims(sections, is_patent) or _take_unheaded_claims(sections)
    whole = "\n".join(paragraphs)
    if not claims and _ONE_CLAIM.fullmatch(whole) and _CLAIM_WORDS.search(whole):
        return Publication(claims=whole, language=language_of(whole))
    if not claims and not is_patent:
        return Publication(description=whole, language=language_of(whole))
    abstract = _take_abstract(sections)
    description = [paragraph for section in sections for paragraph in section.paragraphs]
    titles = (match[1] for paragraph in description[:40] if (match := _TITLE.fullmatch(paragraph)))
    return Publication(
        title=next(titles, ""),
        abstract="\n".join(abstract),
        claims="\n".join(each for each in claims if not _PLACEHOLDER.fullmatch(each) and not _END_MARK.fullmatch(each)),
        description="\n".join(description),
        language=language_of("\n".join(description) or whole),
    )


def language_of(text: str) -> str:
    """The language code, where the script or the commonest words show it."""
    if code := {"chinese": "zh", "japanese": "ja", "korean": "ko"}.get(script_of(text)):
        return code
    words = text[:5000].lower().split()
    counts = {
        code: sum(word in common for word in words)
        for code, common in [("en", ("the", "of", "and")), ("de", ("der", "und", "eine")), ("fr", ("le", "et", "une"))]
    }
    code = max(counts, key=counts.__getitem__)
    return code if counts[code] > len(words) / 50 else ""


def _sections(paragraphs: Sequence[str]) -> list[_Section]:
    sections = [_Section("description")]
    after_claims = False
    for paragraph in (each for whole in paragraphs for each in _heading_apart(whole)):
        kind, current = heading_kind(paragraph), sections[-1]
        wrapped = paragraph[:1].islower() and current.paragraphs and not current.paragraphs[-1].endswith(".")
        if wrapped or (kind == "citations" and not after_claims):
            kind = ""
        if not kind:
            if current.kind != "citations":
                current.paragraphs.append(paragraph)
        elif kind in ("subheading", "amended_claims"):
            # A Chinese description opens with the title, above its first heading.
            last = current.paragraphs[-1] if current.kind == "claims" and current.paragraphs else "."
            title = [] if last.endswith(_SENTENCE_END) or claim_number(last) else [current.paragraphs.pop()]
            sections.append(_Section("description" if kind == "subheading" else kind, "", [*title, paragraph]))
        elif (kind, paragraph) != (current.kind, current.heading):
            sections.append(_Section(kind, paragraph))
            after_claims |= kind == "claims"
    return sections


def _heading_apart(paragraph: str) -> tuple[str, ...]:
    match = _RUN_IN_CLAIM.fullmatch(paragraph)
    return match.groups() if match and heading_kind(match[1]) == "claims" else (paragraph,)


def _take_claims(sections: list[_Section], is_patent: bool) -> list[str]:
    """Remove and return the claims under a heading. Of a European grant's three languages, English is taken."""
    headed = [section for section in sections if section.kind == "claims" and section.paragraphs]
    numbered = [section for section in headed if any(map(claim_number, section.paragraphs[:_LEAD_PARAGRAPHS]))]
    if not numbered:
        numbered = [each for each in sections if each.kind == "amended_claims" and not is_patent][:1] or [
            each for each in headed[-1:] if is_patent or _ONE_CLAIM.fullmatch(" ".join(each.paragraphs))
        ]
    if not numbered:
        return []
    languages = [language_of(" ".join(section.paragraphs)) for section in numbered]
    language = "en" if "en" in languages else languages[0]
    chosen = numbered[languages.index(language)]
    for section, other in zip(numbered, languages, strict=True):
        if is_patent and other != language:
            section.paragraphs = []
    start = next((index for index, each in enumerate(chosen.paragraphs) if claim_number(each)), 0)
    claims, chosen.paragraphs = chosen.paragraphs[start:], chosen.paragraphs[:start]
    chosen.paragraphs = [each for each in chosen.paragraphs if not heading_kind(each)]
    return claims


def _take_unheaded_claims(sections: list[_Section]) -> list[str]:
    """Claims with no heading open the document, or else show themselves by referring to claim 1."""
    opening = sections[0].paragraphs
    first = next((index for index, each in enumerate(opening[:_LEAD_PARAGRAPHS]) if claim_number(each)), None)
    if first is not None and opens_claims(opening[first:]):
        return _cut(sections, sections[0], first)
    for section in reversed(sections):
        referred = False
        for index in reversed(range(len(section.paragraphs))):
            number = claim_number(section.paragraphs[index])
            if number == 1 and referred:
                return _cut(sections, section, index)
            referred |= bool(number and _REFERS_BACK.search(section.paragraphs[index]))
    return []


def _cut(sections: list[_Section], section: _Section, start: int) -> list[str]:
    end = len(section.paragraphs)
    last = section.paragraphs[-1]
    if section is not sections[-1] and not last.endswith(_SENTENCE_END) and not claim_number(last):
        end -= 1
    claims = section.paragraphs[start:end]
    del section.paragraphs[start:end]
    return claims


def _take_abstract(sections: list[_Section]) -> list[str]:
    section = next((each for each in sections if each.kind == "abstract" and each.paragraphs), None)
    if section is None:
        return []
    ends = (index for index, each in enumerate(section.paragraphs) if index and not each.endswith(_SENTENCE_END))
    end = next(ends, len(section.paragraphs))
    abstract, section.paragraphs = section.paragraphs[:end], section.paragraphs[end:]
    return abstract


@cache
def _headings() -> dict[str, re.Pattern[str]]:
    table = tomllib.loads(files("esbench.formats").joinpath("headings.toml").read_text(encoding="utf-8"))
    return {kind: re.compile("|".join(patterns)) for kind, patterns in table.items()}
