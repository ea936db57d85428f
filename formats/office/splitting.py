"""Cuts a stream of XML or SGML into its documents, so that memory stays flat and a broken one spoils no other."""

import codecs
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from io import BufferedReader

from esbench.formats import limits

_CHUNK = 1 << 20
# Longer than any declaration or start tag, so that none is cut in two where a chunk ends.
_OVERLAP = 1 << 14
_ENCODING = re.compile(rb"""encoding\s*=\s*["']([\w.-]+)""")
_UTF16 = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


@dataclass(frozen=True, slots=True)
class Piece:
    """One document, from its start tag to its end tag, or with a `fault` what there is of it.

    The DOCTYPE is left behind, so no parser ever sees a DTD or an entity's declaration. `namespaces` holds the
    declarations of the elements around the document.
    """

    data: bytes
    encoding: str = "utf-8"
    namespaces: bytes = b""
    fault: str = ""


def readable_head(head: bytes) -> bytes:
    """The start of a file with its ASCII as ASCII, and without a byte-order mark or white space in front."""
    if head.startswith(_UTF16):
        head = head.decode("utf-16", "replace").encode()
    return head.removeprefix(codecs.BOM_UTF8).lstrip()


def chunks(stream: BufferedReader) -> Iterator[bytes]:
    """The stream in parts, as UTF-8 if it was UTF-16. What was unpacked before an archive broke off comes first."""
    wide = stream.peek(2).startswith(_UTF16)
    parts = iter(lambda: stream.read1(_CHUNK), b"")
    return map(str.encode, codecs.iterdecode(parts, "utf-16", "replace")) if wide else parts


class Splitter:
    """Finds the elements named in `roots`, whether they follow one another or stand inside a wrapper."""

    def __init__(self, stream: BufferedReader, roots: Iterable[str]) -> None:
        self._is_wide = stream.peek(2).startswith(_UTF16)
        self._chunks = chunks(stream)
        self._buffer = bytearray()
        self._marks = re.compile(
            rb"<(?:\?xml\s(?P<declaration>[^<>]{0,200})>|(?P<comment>!--)"
            rb"|(?P<end>/?)(?P<root>(?:[\w.-]{1,40}:)?(?:%s))(?=[\s/>])[^<>]{0,8000}>"
            rb"|[\w:.-]{1,80}\s(?P<wrapper>[^<>]{0,8000})>)" % "|".join(roots).encode()
        )

    def __iter__(self) -> Iterator[Piece]:
        encoding, namespaces, awaited = "utf-8", dict[bytes, bytes](), False
        unknown = Piece(b"", fault="It holds no patent in a format that esbench reads; remove it or download it again.")
        while mark := self._next_mark():
            if mark["root"]:
                awaited = False
                data, fault = self._document(mark)
                yield Piece(data, encoding, b" ".join(namespaces.values()), fault)
                continue
            del self._buffer[: len(mark[0])]
            if mark["comment"]:
                self._skip_comment()
            elif mark["wrapper"]:
                found = re.finditer(rb"""xmlns:(\w+)\s*=\s*(?:"[^"]+"|'[^']+')""", mark["wrapper"])
                namespaces.update((each[1], each[0]) for each in found)
            elif mark["declaration"]:
                if awaited:
                    yield unknown
                named = None if self._is_wide else _ENCODING.search(mark["declaration"])
                encoding, namespaces, awaited = named[1].decode().lower() if named else "utf-8", {}, True
        if awaited:
            yield unknown

    def _read(self) -> bool:
        chunk = next(self._chunks, None)
        self._buffer += chunk or b""
        return chunk is not None

    def _next_mark(self) -> re.Match[bytes] | None:
        """Drops all before the next mark. The match is of a copy, since the buffer changes."""
        while not (mark := self._marks.search(self._buffer)):
            del self._buffer[:-_OVERLAP]
            if not self._read():
                return None
        text = bytes(mark[0])
        del self._buffer[: mark.start()]
        return self._marks.match(text)

    def _skip_comment(self) -> None:
        # One that does not end soon is taken for damage, lest it swallow the documents after it.
        while len(self._buffer) < _OVERLAP and self._read():
            pass
        if (end := self._buffer.find(b"-->", 0, _OVERLAP)) >= 0:
            del self._buffer[:end]

    def _document(self, mark: re.Match[bytes]) -> tuple[bytes, str]:
        end, fault = len(mark[0]), ""
        if mark["end"]:
            fault = "The start of the document is missing; download the file again."
        elif not mark[0].endswith(b"/>"):
            end, fault = self._end(mark["root"], end)
        data = bytes(self._buffer[: min(end, _CHUNK) if fault else end])
        # After a fault the search goes on inside the document, where one of another format may start.
        del self._buffer[: len(mark[0]) if fault and end <= limits.MAX_DOCUMENT_BYTES else end]
        return data, fault

    def _end(self, root: bytes, start: int) -> tuple[int, str]:
        tag = re.compile(rb"</%s\s*>|<%s[\s>]" % (re.escape(root), re.escape(root)))
        cut_short = "The document is cut short; download the file again."
        while True:
            at = self._buffer.find(root, start, len(self._buffer))
            if at >= 0 and (found := tag.search(self._buffer, at - 2, at + len(root) + 100)):
                return (found.end(), "") if found[0].startswith(b"</") else (found.start(), cut_short)
            if 0 <= at < len(self._buffer) - len(root) - 100:
                start = at + 1
                continue
            start = at if at >= 0 else max(start, len(self._buffer) - len(root))
            if len(self._buffer) > limits.MAX_DOCUMENT_BYTES:
                return len(self._buffer), limits.DOCUMENT_TOO_LARGE
            if not self._read():
                return len(self._buffer), cut_short
