"""A saved page of Google Patents, as the server sends it or as a browser has rendered it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date

from lxml import etree
from lxml.etree import _Element

from esbench.errors import InputError
from esbench.formats import limits
from esbench.formats.decoding import decode
from esbench.formats.items import Found, Item, Notice, ReadOptions, Source
from esbench.formats.sections import claim_number, heading_kind, language_of
from esbench.patents.classes import parse_classes
from esbench.patents.dates import parse_date
from esbench.patents.numbers import compact
from esbench.patents.publication import Publication

_SIGNS = re.compile(
    rb"""- Google Patents\s*</(?:title|h1)>|itemprop=["']?publicationNumber|name=["']?citation_patent_"""
    rb"""|(?:canonical["']? href=["']?|saved from url=\(\d+\))https://patents\.google\.com/patent/"""
)
_PAGE_TITLE = re.compile(r"([A-Z]{2}[A-Z]{0,3}\d[A-Z\d]*) - (.*?) ?- Google Patents")
_BLOCKS = {"div", "p", "li", "tr", "br", "heading", "h1", "h2", "h3", "h4", "pre", "dt", "dd", "invention-title"}
_BLOCKS |= {"claim", "claim-text", "claim-statement"}
_PARAGRAPH_NUMBER = re.compile(r"[\[【](\d{4,5})[\]】] ?")
_SPACE_IN_CJK = re.compile(r"(?<=[\u3000-\u9fff\uff00-\uffef]) (?=[\u3000-\u9fff\uff00-\uffef])")


def recognises(head: bytes) -> bool:
    return head.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<") and bool(_SIGNS.search(head))


def read(source: Source, options: ReadOptions) -> Iterator[Item]:
    """The page's own patent. Of a machine-translated page, the original text."""
    data = source.stream.read(limits.MAX_DOCUMENT_BYTES + 1)
    if len(data) > limits.MAX_DOCUMENT_BYTES:
        raise InputError(f"The page is over {limits.MAX_DOCUMENT_BYTES // limits.MB} MB; save it again as HTML only.")
    decoded = decode(data, options.encoding)
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, no_network=True, huge_tree=True)
    page = etree.fromstring(decoded.text.encode(), parser)
    if page is None or (publication := _bibliography(page)) is None:
        raise InputError("This Google Patents page shows no patent; open one result and save that page.")
    notes = [decoded.note] if decoded.note else []
    parts = {name: _part(page, name) for name in ("abstract", "claims", "description")}
    translated = [name for name, part in parts.items() if _restore_original(part)]
    claims, description = _claims(parts["claims"]), _description(parts["description"])
    marked = (each.get("lang", "").lower() for name in ("description", "claims") for each in parts[name].iter())
    publication = replace(
        publication,
        abstract="\n".join(_lines(parts["abstract"])),
        claims="\n".join(claims),
        description="\n".join(description),
        language=("" if translated else next(filter(None, marked), "")) or language_of(" ".join(description or claims)),
    )
    if translated:
        notes.append("The page is machine-translated; the original text was kept, and the title as the page gives it.")
    if any(_PARAGRAPH_NUMBER.match(line) and heading_kind(line[6:] or "-") for line in description):
        notes.append("The page numbers headings as paragraphs, so check paragraph numbers in the PDF before citing.")
    if not claims and not description:
        notes.append("The page has no claims or description; if the site shows them, save it again once it has loaded.")
    if not publication.publication_date:
        notes.append("The page gives no publication date, so it is unknown.")
    yield from (Notice(source.name, note) for note in notes)
    yield Found(publication, source.name)


def _bibliography(page: _Element) -> Publication | None:
    own = _own_properties(page)
    titles = (_PAGE_TITLE.fullmatch(_text(each)) for each in page.iter("title", "h1"))
    heading = next(filter(None, titles), None)
    head = _head(page)
    numbers = head.get("citation_patent_number") or head.get("citation_patent_publication_number") or [""]
    in_head = compact(numbers[0].replace(":", ""))
    number = compact(own.get("publicationNumber", [heading[1] if heading else in_head])[0])
    if not number:
        return None
    # The site moves from one patent to the next without reloading, which leaves the first one's tags in the head.
    if in_head not in (number, ""):
        head = {}

    def values(name: str, tag: str = "") -> list[str]:
        return own.get(name) or head.get(tag) or []

    def day(name: str, *tags: str) -> date | None:
        found = [value for tag in tags or [""] for value in values(name, tag)]
        return parse_date(found[0]) if found else None

    leaves = page.findall(".//*[@itemprop='Leaf']/..")
    classes = [(_text(each.find("*[@itemprop='Code']")), each.find("*[@itemprop='IsCPC']") is None) for each in leaves]
    application = "".join(values("applicationNumber", "citation_patent_application_number")[:1]).replace(":", "")
    priorities = (
        _text(each)
        for table in ("appsClaimingPriority", "priorityApps")
        for each in page.iterfind(f".//*[@itemprop='{table}']//*[@itemprop='applicationNumber']")
    )
    family = re.search(r"ID=(\d+)", " ".join(map(_text, page.iterfind(".//*[@itemprop='family']/h2"))))
    return Publication(
        publication_number=number,
        title=(values("title", "DC.title") or [heading[2] if heading else ""])[0],
        publication_date=day("publicationDate", "DC.date issue", "DC.date"),
        filing_date=day("filingDate", "DC.date dateSubmitted"),
        priority_date=day("priorityDate"),
        ipc=parse_classes("; ".join(code for code, is_ipc in classes if is_ipc)),
        cpc=parse_classes("; ".join(code for code, is_ipc in classes if not is_ipc)),
        applicants=tuple(values("assigneeOriginal", "DC.contributor assignee") or values("assigneeCurrent")),
        inventors=tuple(values("inventor", "DC.contributor inventor")),
        family_id=family[1] if family else "",
        application_number=_without_kind(application),
        priority_numbers=tuple(dict.fromkeys(_without_kind(each) for each in priorities if each != application)),
    )


def _without_kind(application: str) -> str:
    """Google adds a letter for the kind of right, as in CN201410201865.4A. An X there is the check digit."""
    return re.sub(r"(?<=[\dX])[AUFP]$", "", application)


def _own_properties(page: _Element) -> dict[str, list[str]]:
    """The patent's own microdata. The tables of family and citations use the same names, in scopes of their own."""
    found: dict[str, list[str]] = {}
    for element in page.iterfind(".//*[@itemprop]"):
        scopes = (each for each in element.iterancestors() if each.tag == "tr" or "itemprop" in each.attrib)
        if "itemscope" not in element.attrib and next(scopes, None) is None:
            value = element.get("datetime") or element.get("content") or _text(element)
            if value:
                found.setdefault(element.get("itemprop", ""), []).append(value)
    return found


def _head(page: _Element) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for meta in page.iterfind(".//meta[@name]"):
        if value := " ".join(meta.get("content", "").split()):
            found.setdefault(f"{meta.get('name')} {meta.get('scheme', '')}".strip(), []).append(value)
    return found


def _part(page: _Element, name: str) -> _Element:
    section = page.find(f".//section[@itemprop='{name}']")
    if section is not None:
        content = section.find(".//*[@itemprop='content']")
        if content is None:
            etree.strip_elements(section, "h2", "aside", with_tail=False)
        return section if content is None else content
    rendered = (each for text in page.iter("patent-text") for each in text.iterdescendants())
    return next((each for each in rendered if name in (each.tag, *_classes(each))), etree.Element("absent"))


def _restore_original(part: _Element) -> bool:
    """Each translated sentence follows a hidden span that holds the original. Says whether there were any."""
    originals = [each for each in part.iter("span") if "google-src-text" in _classes(each)]
    for original in originals:
        original.tail = " "
        original.attrib.pop("style", "")
        for translation in original.itersiblings():
            if "google-src-text" in _classes(translation) or translation.tag in _BLOCKS - {"br"}:
                break
            translation.clear()
    return bool(originals)


def _claims(part: _Element) -> list[str]:
    claims = [each for each in part.iter() if each.get("num") and "claim" in (each.tag, *_classes(each))]
    if not claims:
        return [line for line in _lines(part) if not heading_kind(line)]
    lines = []
    for claim in claims:
        own = [line for line in _lines(claim) if not heading_kind(line)]
        number = re.search(r"[1-9]\d{0,3}", claim.get("num", ""))
        if own and number and not claim_number(own[0]):
            own[0] = f"{number[0]}. {own[0].removeprefix(number[0] + ' ')}"
        lines += own
    return lines


def _description(part: _Element) -> list[str]:
    for element in part.iter("div", "p", "para-num"):
        number = re.fullmatch(r"\[?(\d{1,5})\]?", element.get("num", ""))
        if number and int(number[1]):
            element.text = f"[{number[1].zfill(4)}] {element.text or ''}"
    lines: list[str] = []
    waiting = ""
    for line in _lines(part):
        # The number may be given up to three times; the last, in the text itself, is the printed one.
        while marker := _PARAGRAPH_NUMBER.match(line):
            waiting, line = f"[{marker[1]}] ", line[marker.end() :]
        if line:
            lines.append(waiting + line)
            waiting = ""
    return lines


def _lines(part: _Element) -> list[str]:
    pieces: list[str] = []
    walk = etree.iterwalk(part, events=("start", "end"))
    for event, element in walk:
        pieces.append("\0" if element.tag in _BLOCKS else " " if element.tag in ("td", "th") else "")
        if event == "end":
            pieces.append("" if element is part else element.tail or "")
        elif element.tag in ("script", "style") or re.search(r"display:\s*none", element.get("style", "")):
            walk.skip_subtree()
        else:
            pieces.append(element.text or "")
    lines = (_SPACE_IN_CJK.sub("", " ".join(line.split())) for line in "".join(pieces).split("\0"))
    return [line for line in lines if line]


def _classes(element: _Element) -> list[str]:
    return element.get("class", "").split()


def _text(element: _Element | None) -> str:
    return "" if element is None else " ".join("".join(map(str, element.itertext())).split())
