"""CNIPA's published documents in the form `business:PatentDocumentAndRelated`."""

from collections.abc import Iterator

from esbench.formats.office.draft import Draft, Reference
from esbench.formats.office.parsing import Element
from esbench.formats.office.text import claim_lines, in_best_language, language, lines, words

_SYMBOL_PARTS = ("Section", "MainClass", "Subclass", "MainGroup", "Subgroup")


def read(root: Element) -> Draft:
    # A design has a bibliography of its own name, and a brief explanation in place of the abstract.
    front = next(root.iterchildren("BibliographicData", "DesignBibliographicData"), root)
    abstract = in_best_language(root.iterchildren("Abstract", "DesignBriefExplanation"), "zh")
    claims = in_best_language(root.iterchildren("Claims"), "zh")
    description = in_best_language(root.iterchildren("Description"), "zh")
    title = in_best_language(front.iterchildren("InventionTitle", "DesignTitle"), "zh")
    on_root = Reference(*(root.get(name, "") for name in ("country", "docNumber", "kind", "datePublication")))
    published = next(map(_reference, _originals(front, "PublicationReference")), on_root)
    return Draft(
        publication=Reference(
            published.country or on_root.country or "CN",
            published.number or on_root.number,
            published.kind or on_root.kind,
            published.date or on_root.date,
        ),
        application=next(map(_reference, _originals(front, "ApplicationReference")), Reference()),
        earlier=list(map(_reference, _originals(front, ".//Priority"))),
        title=words(title),
        abstract=lines(abstract),
        claims=claim_lines(claims, "Claim"),
        description=lines(description, numbered=True),
        ipc=list(_ipc(front)),
        applicants=_names(front, "Applicant") + _names(front, "Assignee"),
        inventors=_names(front, "Inventor") + _names(front, "Designer"),
        language=language(description, claims, title, root),
    )


def _originals(front: Element, path: str) -> list[Element]:
    """Most facts stand twice: as printed (`original`), and in CNIPA's padded form (`standard`)."""
    found = front.findall(path)
    return [each for each in found if each.get("dataFormat") == "original"] or found


def _reference(element: Element) -> Reference:
    return Reference(*(words(element.find(f".//{tag}")) for tag in ("WIPOST3Code", "DocNumber", "Kind", "Date")))


def _ipc(front: Element) -> Iterator[str]:
    for classification in front.iterfind("ClassificationIPCRDetails/ClassificationIPCR"):
        parts = [words(classification.find(tag)) for tag in _SYMBOL_PARTS]
        yield words(classification.find("Text")) or "{}{}{}{}/{}".format(*parts)
    yield from map(words, _originals(front, "ClassificationIPC/*"))


def _names(front: Element, role: str) -> list[str]:
    return [words(party.find(".//Name")) for party in _originals(front, f".//{role}")]
