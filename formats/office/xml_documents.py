"""A file of one or many XML documents, each given to the reader that its root element calls for."""

import re
from collections.abc import Callable, Iterator

from esbench.errors import InputError
from esbench.formats import limits
from esbench.formats.items import Item, Notice, ReadOptions, Rejected, Source
from esbench.formats.office import cnipa, st32, st36, uspto_pap, uspto_xml4ip
from esbench.formats.office.draft import Draft, items_of
from esbench.formats.office.parsing import Element, parse
from esbench.formats.office.splitting import Piece, Splitter, readable_head

_READERS: dict[str, Callable[[Element], Draft]] = {
    "us-patent-grant": st36.read,
    "us-patent-application": st36.read,
    "patent-document": st36.read,
    "wo-patent-document": st36.read,
    "wo-published-application": st36.read,
    "application-body": st36.read,
    "exchange-document": st36.read,
    "fulltext-document": st36.read,
    "cn-patent-document": st36.read,
    "cn-application-body": st36.read,
    "PATDOC": st32.read_us_grant,
    "ep-patent-document": st32.read_ep_document,
    "patent-application-publication": uspto_pap.read,
    "ClaimsDocument": uspto_xml4ip.read,
    "SpecificationDocument": uspto_xml4ip.read,
    "AbstractDocument": uspto_xml4ip.read,
    "PatentDocumentAndRelated": cnipa.read,
}
# A weekly file has these between its patents.
_LISTING = "sequence-cwu"
_ROOTS = (*_READERS, _LISTING)
_SIGN = re.compile(rb"<(?:!DOCTYPE\s+)?(?:[\w.-]{1,40}:)?(?:%s|world-patent-data)[\s/>]" % "|".join(_ROOTS).encode())


def recognises(head: bytes) -> bool:
    head = readable_head(head)
    return head.startswith(b"<") and bool(_SIGN.search(head))


def read(source: Source, options: ReadOptions) -> Iterator[Item]:
    ordinal = listings = 0
    for ordinal, piece in enumerate(Splitter(source.stream, _ROOTS), 1):
        place = f"document {ordinal}"
        if piece.data.startswith(f"<{_LISTING}".encode()):
            listings += 1
            continue
        try:
            yield from _items(piece, source.name, place, options)
        except InputError as error:
            yield Rejected(source.name, place, str(error), piece.data[: limits.MB].decode(errors="replace") or None)
    if listings:
        yield Notice(source.name, f"Passed over {listings:,} sequence listing(s).")
    if not ordinal:
        raise InputError("It holds no patent document; download it again.")


def _items(piece: Piece, file: str, place: str, options: ReadOptions) -> Iterator[Item]:
    if piece.fault:
        raise InputError(piece.fault)
    root = parse(piece, options.encoding)
    draft = _READERS[str(root.tag)](root)
    if draft.is_empty and root.find(".//img") is not None:
        yield Notice(file, "Passed over, since it holds only drawings.")
    else:
        yield from items_of(draft, file, place)
