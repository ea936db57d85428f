"""One document's bytes to a tree whose tags have no namespace."""

import re
from functools import cache
from html.entities import html5

from lxml import etree

from esbench.errors import InputError
from esbench.formats.decoding import choose_encoding
from esbench.formats.office.splitting import Piece

Element = etree._Element

_ENTITY = re.compile(
    r"&(?:([A-Za-z][\w.-]{0,40}) ?;|(?!#\d+;|#x[\da-fA-F]+;))|(<!\[CDATA\[.{0,100000}?\]\]>)", re.DOTALL
)
# The grants of 2001 are SGML, in which these elements have no end tag.
_SGML_EMPTY = re.compile(
    r"<(/?)(CITED-BY-\w+|B(?:221|473|597)US|EMI|COLSPEC|SPANSPEC|CHEMCDX|CHEMMOL|MATHEMATICA|CUSTOM-CHARACTER"
    r"|(?:DEL|INS)-[SE]|none|mprescripts|mspace|maligngroup|malignmark)(?=[\s/>])[^<>]*>",
    re.IGNORECASE,
)
_CONTROLS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]")
# ISO 8879 names the Greek letters agr, bgr and so on, which HTML lacks.
_GREEK = "a b g d e z ee th i k l m n x o p r sf s t u ph kh ps oh"


def parse(piece: Piece, encoding: str | None) -> Element:
    """Raises `InputError` if the document is not well formed. `encoding` serves where the declared one is wrong."""
    try:
        if piece.encoding == "utf-8":
            return _tree(piece.data, piece.namespaces)
    except etree.XMLSyntaxError:
        pass
    try:
        return _tree(_without_dtd(_text(piece, encoding)).encode(), piece.namespaces)
    except etree.XMLSyntaxError as error:
        cause = re.sub(r",? (?:use|try) XML_PARSE_HUGE(?: option)?", "", " ".join(error.msg.split()))
        raise InputError(f"Its XML is broken ({cause[:200]}); correct it or download it again.") from None


def _tree(data: bytes, namespaces: bytes) -> Element:
    parser = etree.XMLParser(
        resolve_entities=False, huge_tree=True, remove_comments=True, remove_pis=True, collect_ids=False
    )
    root = etree.fromstring(b"<w %s>%s</w>" % (namespaces, data), parser)[0] if namespaces else None
    root = etree.fromstring(data, parser) if root is None else root
    if root.nsmap:
        for element in root.iter("*"):
            element.tag = str(element.tag).rpartition("}")[2]
    return root


def _text(piece: Piece, encoding: str | None) -> str:
    for name in filter(None, (piece.encoding, encoding)):
        try:
            return piece.data.decode(choose_encoding(b"", name))
        except (UnicodeError, InputError):
            continue
    raise InputError(f"It is not in {encoding or piece.encoding}; name its encoding with --encoding.")


def _without_dtd(text: str) -> str:
    """The document with what only its DTD explains written out. An unknown entity stays as the text `&name;`."""
    if text.startswith("<PATDOC"):
        text = _SGML_EMPTY.sub("", text)
    return _ENTITY.sub(
        lambda entity: entity[2] or _entities().get(entity[1]) or "&amp;" + entity[0][1:], _CONTROLS.sub(" ", text)
    )


@cache
def _entities() -> dict[str, str]:
    characters = {name[:-1]: value for name, value in html5.items() if name.endswith(";")}
    for code, name in enumerate(_GREEK.split(), ord("α")):
        characters |= {f"{name}gr": chr(code), f"{name.upper()}gr": chr(code).upper()}
    return {name: "".join(f"&#{ord(each)};" for each in value) for name, value in characters.items()}
