"""WIPO ST.32, whose tags are INID numbers: US grants of 2001 to 2004, and the EPO's publication XML."""

from collections.abc import Iterator

from lxml import etree

from esbench.formats.office import st36
from esbench.formats.office.draft import Draft, Reference
from esbench.formats.office.parsing import Element
from esbench.formats.office.text import claim_lines, lines, words


def read_us_grant(root: Element) -> Draft:
    etree.strip_tags(root, "PDAT", "STEXT", "HIL")
    return Draft(
        publication=Reference("US", _at(root, "B100/B110"), _at(root, "B100/B130"), _at(root, "B100/B140")),
        application=Reference("US", _at(root, "B200/B210"), date=_at(root, "B200/B220")),
        earlier=[*_priorities(root), *_us_filings(root)],
        title=_at(root, "B500/B540"),
        abstract=lines(root.find("SDOAB")),
        claims=claim_lines(root.find("SDOCL"), "CLM"),
        description=lines(root.find("SDODE")),
        ipc=_old_ipc(root),
        applicants=_us_names(root, "B731"),
        inventors=_us_names(root, "B721"),
        language="en",
    )


def read_ep_document(root: Element) -> Draft:
    """Only its front page is ST.32. The text is ST.36."""
    titles = {words(code).lower(): words(code.getnext()) for code in root.iterfind("SDOBI/B500/B540/B541")}
    draft = Draft(
        publication=Reference(
            root.get("country", "EP"),
            root.get("doc-number") or _at(root, "B100/B110"),
            root.get("kind") or _at(root, "B100/B130"),
            root.get("date-publ") or _at(root, "B100/B140/date"),
        ),
        application=Reference("EP", _at(root, "B200/B210"), date=_at(root, "B200/B220/date")),
        earlier=list(_priorities(root)),
        title=titles.get("en") or _at(root, "B500/B540/B542"),
        ipc=[*map(st36.symbol, root.iterfind("SDOBI/B500//classification-ipcr")), *_old_ipc(root)],
        cpc=list(map(st36.symbol, root.iterfind("SDOBI/B500//classification-cpc"))),
        applicants=[words(name) for tag in ("B711", "B731") for name in root.iterfind(f"SDOBI/B700//{tag}/snm")],
        inventors=list(map(words, root.iterfind("SDOBI/B700//B721/snm"))),
    )
    return st36.with_text(draft, root)


def _at(root: Element, path: str) -> str:
    return words(root.find(f"SDOBI/{path}"))


def _old_ipc(root: Element) -> list[str]:
    return [each.text or "" for each in root.iterfind("SDOBI/B500/B510/*") if each.tag != "B516"]


def _priorities(root: Element) -> Iterator[Reference]:
    """Number, date and country follow one another, for any number of priorities in one B300."""
    claims: list[dict[object, str]] = []
    for part in root.iterfind("SDOBI/B300/*"):
        if not claims or part.tag in claims[-1]:
            claims.append({})
        claims[-1][part.tag] = words(part)
    return (Reference(each.get("B330", ""), each.get("B310", ""), date=each.get("B320", "")) for each in claims)


def _us_filings(root: Element) -> Iterator[Reference]:
    for path in ("B600//PDOC/DOC", "B600/B680US/DOC", "B800/B860/B861/DOC"):
        for filing in root.iterfind(f"SDOBI/{path}"):
            yield Reference("US", words(filing.find("DNUM")), date=words(filing.find("DATE")))


def _us_names(root: Element, tag: str) -> list[str]:
    return [" ".join(filter(None, map(words, name))) for name in root.iterfind(f"SDOBI/B700//{tag}//NAM")]
