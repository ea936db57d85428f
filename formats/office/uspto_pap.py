"""US applications published from 2001 to 2004 (`patent-application-publication`, versions 1.5 and 1.6)."""

from collections.abc import Iterator

from lxml import etree

from esbench.formats.office.draft import Draft, Reference
from esbench.formats.office.parsing import Element
from esbench.formats.office.text import claim_lines, lines, paragraph_mark, words

_FRONT = "subdoc-bibliographic-information"
_NAME_PARTS = ("organization-name", "given-name", "middle-name", "family-name")


def read(root: Element) -> Draft:
    etree.strip_tags(root, "highlight")
    for heading in root.findall("subdoc-abstract/heading"):
        if words(heading).lower().startswith("abstract"):
            heading.clear()
    for number in root.iterfind("subdoc-description//paragraph/number"):
        number.text = paragraph_mark(words(number)) or number.text
    number_, kind, day = (_at(root, f"document-id/{tag}") for tag in ("doc-number", "kind-code", "document-date"))
    inventors = list(map(_name, root.iterfind(f"{_FRONT}/inventors/*")))
    return Draft(
        publication=Reference("US", number_, kind, day),
        application=Reference(
            "US",
            _at(root, "domestic-filing-data/application-number"),
            date=_at(root, "domestic-filing-data/filing-date"),
        ),
        earlier=list(_earlier(root)),
        title=_at(root, "technical-information/title-of-invention"),
        abstract=lines(root.find("subdoc-abstract")),
        claims=claim_lines(root.find("subdoc-claims")),
        description=lines(root.find("subdoc-description")),
        ipc=[symbol.text or "" for symbol in root.iterfind(f"{_FRONT}/technical-information//ipc")],
        applicants=list(map(_name, root.iterfind(f"{_FRONT}/assignee"))) or inventors,
        inventors=inventors,
        language="en",
    )


def _at(root: Element, path: str) -> str:
    return words(root.find(f"{_FRONT}/{path}"))


def _name(party: Element) -> str:
    return " ".join(filter(None, map(words, party.iter(*_NAME_PARTS))))


def _earlier(root: Element) -> Iterator[Reference]:
    for path in (
        "foreign-priority-data",
        "continuity-data//parent/document-id",
        "continuity-data/non-provisional-of-provisional/document-id",
        "international-conventions/pct-application",
    ):
        for filing in root.iterfind(f"{_FRONT}/{path}"):
            day = words(next(filing.iter("filing-date", "document-date"), None))
            yield Reference(words(filing.find("country-code")) or "US", words(filing.find(".//doc-number")), date=day)
