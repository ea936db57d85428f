"""WIPO ST.36 and what is built on it: USPTO XML 4.x, MAREC, the EPO's OPS, and CNIPA's `cn-` documents."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from lxml import etree

from esbench.errors import InputError
from esbench.formats.office.draft import Draft, Reference
from esbench.formats.office.parsing import Element
from esbench.formats.office.text import claim_lines, in_best_language, language, lines, words

# Elements that only group the ones that are read. Citations and search reports name other documents in the same
# tags, so nothing else is entered.
_GROUPS = frozenset(
    [
        "bibliographic-data",
        "us-bibliographic-data-grant",
        "us-bibliographic-data-application",
        "cn-bibliographic-data",
        "wo-bibliographic-data",
        "technical-data",
        "application-body",
        "cn-application-body",
        "parties",
        "us-parties",
        "cn-parties",
        "applicants",
        "us-applicants",
        "cn-applicants",
        "inventors",
        "cn-inventors",
        "assignees",
        "priority-claims",
        "wo-priority-info",
        "classifications-ipcr",
        "patent-classifications",
    ]
)
_SYMBOL_PARTS = ("section", "class", "subclass", "main-group", "subgroup")
_NAME_PARTS = ("first-name", "middle-name", "last-name")
_DOCDB = ("docdb", "epo")


class _Parts(dict[str, list[Element]]):
    """A document's own elements by tag, less the office's prefix."""

    def __init__(self, root: Element) -> None:
        waiting = [root]
        for group in waiting:
            for element in group:
                if element.tag in _GROUPS:
                    waiting.append(element)
                else:
                    self.setdefault(str(element.tag).removeprefix("us-").removeprefix("cn-"), []).append(element)

    def __missing__(self, tag: str) -> list[Element]:
        return []


def read(root: Element) -> Draft:
    if root.get("status") == "not found":
        raise InputError(f"OPS did not find {root.get('country', '')}{root.get('doc-number', '')}; check the number.")
    etree.strip_elements(root, "boundary-data", with_tail=False)
    parts = _Parts(root)
    publication = _publication(root, parts)
    application = next(map(_filing, parts["application-reference"]), Reference())
    applicants, inventors = _parties(parts)
    draft = Draft(
        publication=publication,
        application=replace(application, country=application.country or publication.country),
        earlier=list(_earlier(parts)),
        title=words(in_best_language(parts["invention-title"])),
        ipc=[*map(symbol, parts["classification-ipcr"]), *_symbols(parts["classification-ipc"])],
        cpc=list(_cpc(parts)),
        applicants=applicants,
        inventors=inventors,
        family_id=root.get("family-id", "").removeprefix("-1"),
    )
    return with_text(draft, root)


def with_text(draft: Draft, root: Element) -> Draft:
    """The draft with the abstract, claims and description: in Chinese if the document is, else in English if given."""
    parts = _Parts(root)
    wanted = "zh" if language(root) == "zh" else "en"
    abstract = in_best_language(parts["abstract"], wanted)
    claims = in_best_language(parts["claims"] or parts["amended-claims"], wanted)
    description = in_best_language(parts["description"], wanted)
    return replace(
        draft,
        title=draft.title or ("" if description is None else words(description.find("invention-title"))),
        abstract=lines(abstract),
        claims=claim_lines(claims),
        description=lines(description, numbered=True, keep_line_ends=root.tag == "fulltext-document"),
        language=language(description, claims, root, abstract),
    )


def symbol(classification: Element) -> str:
    """An IPC or CPC symbol, whether it is given in parts or as text."""
    parts = _texts(classification)
    if parts.get("section"):
        section, class_, subclass, group, subgroup = (parts.get(name, "") for name in _SYMBOL_PARTS)
        return f"{section}{class_}{subclass}" + (f"{group}/{subgroup or '00'}" if group else "")
    return parts.get("text") or classification.text or ""


def _texts(element: Element) -> dict[object, str]:
    return {child.tag: (child.text or "").strip() for child in element}


def _format(element: Element) -> str:
    return element.get("document-id-type") or element.get("data-format") or element.get("format") or ""


def _reference(element: Element) -> Reference:
    texts = _texts(element)
    return Reference(*(texts.get(name, "") for name in ("country", "doc-number", "kind", "date")))


def _publication(root: Element, parts: _Parts) -> Reference:
    ids = [each for reference in parts["publication-reference"] for each in reference.iter("document-id")]
    given = [_reference(each) for each in sorted(ids, key=lambda each: _format(each) not in _DOCDB)]
    day = root.get("date-publ") or root.get("date") or ""
    given.append(Reference(root.get("country", ""), root.get("doc-number", ""), root.get("kind", ""), day))
    return _merged(given)


def _filing(element: Element) -> Reference:
    """An application, in the spelling of its own office if that is among those given."""
    ids = sorted(element.iter("document-id"), key=lambda each: _format(each) != "original") or [element]
    filing = _merged([_reference(each) for each in ids])
    # DOCDB writes US 10/159,555 of 2002 as 15955502 A, and only the letter tells that from US 15/955,502.
    return replace(filing, number=filing.number + filing.kind) if _format(ids[0]) in _DOCDB else filing


def _merged(spellings: list[Reference]) -> Reference:
    numbered = next((each for each in spellings if each.number), Reference())
    return Reference(
        next((each.country for each in spellings if each.country), ""),
        numbered.number,
        next((each.kind for each in spellings if each.kind), ""),
        next((each.date for each in spellings if each.date), ""),
    )


def _earlier(parts: _Parts) -> Iterator[Reference]:
    for claim in parts["priority-claim"]:
        ids = list(claim.iter("document-id"))
        # OPS gives a priority's country only as the start of its epodoc number.
        yield _reference(ids[0]) if ids and _format(ids[0]) == "epodoc" else _filing(claim)
    for related in parts["related-documents"]:
        for filing in related.iter("parent-doc", "us-provisional-application", "provisional-application"):
            yield from map(_reference, filing.iterchildren("document-id"))
    yield from map(_filing, parts["pct-or-regional-filing-data"])


def _symbols(classifications: Iterable[Element]) -> Iterator[str]:
    for classification in classifications:
        yield from (child.text or "" for child in classification if child.tag != "edition")


def _cpc(parts: _Parts) -> Iterator[str]:
    for group in parts["classifications-cpc"]:
        yield from map(symbol, group.iter("classification-cpc"))
    for classification in parts["patent-classification"]:
        if any(scheme.get("scheme", "").startswith("CPC") for scheme in classification.iter("classification-scheme")):
            yield symbol(classification) or classification.findtext("classification-symbol", "")


def _parties(parts: _Parts) -> tuple[list[str], list[str]]:
    """Applicants and inventors. Until 2012 US inventors stood as the applicants, and the company as assignee."""
    inventing = [each for each in parts["applicant"] if "inventor" in each.get("app-type", "")]
    others = [each for each in parts["applicant"] if "inventor" not in each.get("app-type", "")]
    applicants = _names(others) + _names(parts["assignee"])
    return applicants or _names(inventing), _names(parts["inventor"] + inventing)


def _names(parties: list[Element]) -> list[str]:
    """OPS and MAREC list the same parties in several spellings, of which one is taken."""
    formats = {_format(party) for party in parties}
    best = next((name for name in ("original", "intermediate") if name in formats), min(formats, default=""))
    return [_name(party) for party in parties if _format(party) == best]


def _name(party: Element) -> str:
    texts: dict[object, str] = {}
    for part in party.iter("orgname", "name", *_NAME_PARTS):
        texts.setdefault(part.tag, words(part))
    name = texts.get("orgname") or texts.get("name") or " ".join(filter(None, map(texts.get, _NAME_PARTS)))
    return re.sub(r" ?\[[A-Z]{2}\]$|,$", "", name)
