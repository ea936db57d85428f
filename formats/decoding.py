"""Bytes to text, for every reader."""

import codecs
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO, Any

import chardet

from esbench.errors import InputError
from esbench.formats import limits

# An open choice among all encodings misreads short files, so it is limited to those that patent files come in.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "cp1252")
_SAMPLE_BYTES = 2**16
_SEARCHED_BYTES = 2**26
# No decoder gives this character, so it tells a byte that did not fit from a U+FFFD that the file itself holds.
_MISFIT = "\udfff"
codecs.register_error("esbench-misfit", lambda error: (_MISFIT, error.end))


@dataclass(frozen=True)
class Decoded:
    """Text with no byte-order mark. `note` is for the user, and empty for sound UTF-8."""

    text: str
    encoding: str
    note: str


def decode(data: bytes, encoding: str | None = None) -> Decoded:
    """Decode a whole file, in the user's `encoding` if given. A byte that does not fit becomes U+FFFD."""
    stream = TextStream(io.BytesIO(data), encoding)
    return Decoded(stream.read(), stream.encoding, stream.note)


def choose_encoding(sample: bytes, encoding: str | None = None) -> str:
    """The codec for a file of which `sample` is a part."""
    found = encoding or chardet.detect(sample, include_encodings=_ENCODINGS, no_match_encoding="utf-8")["encoding"]
    try:
        "a".encode(found or "utf-8")
    except (LookupError, ValueError):
        raise InputError(f"{encoding!r} is not an encoding; give one such as utf-8, gbk or utf-16.") from None
    name = codecs.lookup(found or "utf-8").name
    return {"ascii": "utf-8", "utf-8-sig": "utf-8", "gb2312": "gb18030", "gbk": "gb18030"}.get(name, name)


class TextStream:
    """A seekable file as text, from its start, with its line ends unchanged. Several can read one file at once."""

    def __init__(self, stream: IO[bytes], encoding: str | None = None) -> None:
        self.encoding = choose_encoding(b"" if encoding else _sample(_Cursor(stream)), encoding)
        self._chosen = not encoding and self.encoding != "utf-8"
        self._misfits = 0
        codec = "utf-8-sig" if self.encoding == "utf-8" else self.encoding
        self._text = io.TextIOWrapper(io.BufferedReader(_Cursor(stream), 2**18), codec, "esbench-misfit", newline="")

    def read(self, size: int = -1) -> str:
        try:
            return self._counted(self._text.read(size))
        except UnicodeError as error:
            raise InputError(f"It is not in {self.encoding} ({error}); give another --encoding.") from None

    def head(self, size: int) -> str:
        """The first characters, which are left to be read again."""
        text = self.read(size)
        self._text.seek(0)
        self._misfits = 0
        return text

    def __iter__(self) -> Iterator[str]:
        while line := self._text.readline(limits.MAX_DOCUMENT_BYTES):
            if len(line) == limits.MAX_DOCUMENT_BYTES:
                raise InputError(f"A line has over {len(line):,} characters, and reading stopped there; remove it.")
            yield self._counted(line)

    @property
    def note(self) -> str:
        """What to tell the user of the text read so far."""
        if self._misfits:
            return (
                f"Read as {self.encoding}, with \ufffd in {self._misfits:,} place(s) where the bytes did not fit; "
                "if the encoding is another, give --encoding."
            )
        return f"Read as {self.encoding}; if letters look wrong, give --encoding." if self._chosen else ""

    def _counted(self, text: str) -> str:
        if _MISFIT not in text:
            return text
        self._misfits += text.count(_MISFIT)
        return text.replace(_MISFIT, "\ufffd")


def _sample(cursor: "_Cursor") -> bytes:
    """The cells that are not plain ASCII: only they tell encodings apart, and English headers would outvote a few."""
    stream = io.BufferedReader(cursor)
    if b"\0" in (head := stream.peek(_SAMPLE_BYTES)) or head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return stream.read(_SAMPLE_BYTES)
    sample = b""
    while len(sample) < _SAMPLE_BYTES and cursor.tell() < _SEARCHED_BYTES and (line := stream.readline(_SAMPLE_BYTES)):
        if not line.isascii():
            sample += b"".join(cell + b" " for cell in re.split(rb'[,;\t\r\n"]', line) if not cell.isascii())
    return sample or head


class _Cursor(io.RawIOBase):
    """A position of its own in a stream that others read too. Closing it leaves the stream open."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        self._position = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._stream.seek(self._position)
        self._position = self._stream.seek(offset, whence)
        return self._position

    def tell(self) -> int:
        return self._position

    def readinto(self, buffer: Any) -> int:
        self._stream.seek(self._position)
        data = self._stream.read(len(buffer))
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)
