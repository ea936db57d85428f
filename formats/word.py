"""A Word (DOCX) file of claims or of a whole application, read as Word shows it with all changes accepted."""

import posixpath
import re
import string
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from pathlib import PurePath

from lxml import etree
from lxml.etree import _Element

from esbench.errors import InputError
from esbench.formats import limits
from esbench.formats.items import Found, Item, Notice, ReadOptions, Source
from esbench.formats.sections import divide, heading_kind
from esbench.formats.word_numbering import Numbering, attribute

MAX_PART_BYTES = 100 * limits.MB

_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_UNSHOWN = {"del", "moveFrom", "pPr", "rPr", "Fallback", "rt"}
# The Symbol font's own codes. Without them, 5 μm would be read as 5 m.
_SYMBOLS = str.maketrans(
    "".join(chr(0xF000 + ord(code)) for code in string.ascii_letters + "\xa3\xb3\xb0\xb1\xb4\xb9\xbb\xae\xd7-+<>="),
    "αβχδεφγηιϕκλμνοπθρστυϖωξψζΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ≤≥°±×≠≈→·-+<>=",
)


def read(source: Source, options: ReadOptions) -> Iterator[Item]:
    """One record, kept under the file's name."""
    try:
        with zipfile.ZipFile(source.stream) as archive:
            body = _part(archive, "document.xml")
            paragraphs = _Text(archive).paragraphs(body)
    except (zipfile.BadZipFile, etree.XMLSyntaxError) as error:
        raise InputError(f"The Word file is damaged ({error}); open it in Word and save it again.") from error
    if not paragraphs:
        raise InputError("The Word file holds no text; if its pages are pictures, save it as PDF to have them read.")
    if next(body.iter("{*}ins", "{*}del", "{*}moveFrom"), None) is not None or any(map(_is_struck, body.iter("{*}r"))):
        yield Notice(source.name, "It has tracked changes or struck-out text, and was read with the changes accepted.")
    if pictures := sum(1 for _ in body.iter("{*}drawing", "{*}object")):
        yield Notice(source.name, f"Its pictures ({pictures}) were not read; type out any formula that they show.")
    yield Found(replace(divide(paragraphs), file_name=PurePath(source.name).name), source.name)


def _part(archive: zipfile.ZipFile, name: str) -> _Element:
    path = posixpath.normpath(posixpath.join("/word", name)).lstrip("/")
    if path not in archive.namelist():
        return etree.Element("absent")
    if archive.getinfo(path).file_size > MAX_PART_BYTES:
        raise InputError(f"The Word file's text unpacks to over {MAX_PART_BYTES // limits.MB} MB; split it.")
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
    with archive.open(path) as stream:
        return etree.parse(stream, parser).getroot()


class _Text:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._numbering = Numbering(_part(archive, "numbering.xml"), _part(archive, "styles.xml"))
        self._targets = {each.get("Id"): each.get("Target", "") for each in _part(archive, "_rels/document.xml.rels")}
        self._autonumbers = count(1)
        self._carried = ""

    def paragraphs(self, document: _Element) -> list[str]:
        """A Chinese application names each part only in its page header, so that is put before the part."""
        paragraphs: list[str] = []
        section: list[str] = []
        for block in document.iterfind("{*}body/*"):
            section += self._blocks(block)
            header = next(block.iterfind(".//{*}headerReference"), None)
            if next(block.iter("{*}sectPr"), None) is not None:
                paragraphs += self._heading(header) + section
                section = []
        lines = "\n".join([*paragraphs, *section, self._carried]).translate(_SYMBOLS).splitlines()
        return [" ".join(line.split()) for line in lines if line.strip()]

    def _heading(self, reference: _Element | None) -> list[str]:
        if reference is None:
            return []
        names = [attribute(each, "id") for each in (reference, *reference.itersiblings("{*}headerReference"))]
        # Popping reads each header once, however many sections share it.
        headers = [_part(self._archive, self._targets.pop(name)) for name in names if name in self._targets]
        texts = (re.sub(r"\d", "", self._inline(each)) for header in headers for each in header.iter("{*}p"))
        return [text for text in texts if heading_kind(text.strip() or "-")][:1]

    def _blocks(self, element: _Element) -> list[str]:
        name = _name(element)
        if name in _UNSHOWN or element.find("{*}trPr/{*}del") is not None:
            return []
        if name == "p":
            return self._paragraph(element)
        children = [self._blocks(child) for child in element]
        if name != "tr":
            return [text for child in children for text in child]
        cells = [text for child in children if (text := "\n".join(child).strip())]
        if len(cells) == 2 and re.fullmatch(r"\d{1,3}", cells[0]):
            cells[0] += "."
        return [" ".join(cells)]

    def _paragraph(self, paragraph: _Element) -> list[str]:
        text, self._carried = self._carried + self._inline(paragraph), ""
        if any(paragraph.find(f"{{*}}pPr/{{*}}rPr/{{*}}{mark}") is not None for mark in ("del", "moveFrom")):
            # With its mark deleted, a paragraph runs into the next and has no number of its own.
            self._carried = text
            return []
        label = self._numbering.label(paragraph)
        # An empty numbered paragraph is a leftover, unless it is the number cell of a table.
        if not text.strip() and next(paragraph.iterancestors("{*}tc"), None) is None:
            return []
        return [f"{label}{'.' if label.isdecimal() else ''} {text}"]

    def _inline(self, element: _Element) -> str:
        name = _name(element)
        if name in _UNSHOWN or (name == "r" and (_is_struck(element) or _is_set(element, "vanish"))):
            return ""
        if name == "t":
            return (element.text or "").replace("\n", " ")
        if name == "sym" and attribute(element, "font") == "Symbol":
            code = attribute(element, "char") or ""
            return chr(int(code, 16) | 0xF000) if re.fullmatch(r"[0-9A-Fa-f]{4}", code) else ""
        if name == "txbxContent":
            return "\n".join(["", *map(self._inline, element), ""])
        # An AUTONUM field, alone among fields, stores no result.
        instruction = element.text if name == "instrText" else attribute(element, "instr")
        if instruction and "AUTONUM" in instruction:
            return f"{next(self._autonumbers)}. "
        return _CHARACTERS.get(name) or "".join(map(self._inline, element))


def _name(element: _Element) -> str:
    return str(element.tag).rpartition("}")[2]


def _is_struck(run: _Element) -> bool:
    return _is_set(run, "strike") or _is_set(run, "dstrike")


def _is_set(run: _Element, switch: str) -> bool:
    element = run.find(f"{{*}}rPr/{{*}}{switch}")
    return element is not None and attribute(element) not in ("0", "false", "off")
