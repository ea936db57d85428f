"""Zip, tar, gzip, bzip2 and xz, unpacked as streams. No member is ever written under its own name."""

import bz2
import gzip
import io
import lzma
import re
import shutil
import tarfile
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import PurePosixPath
from typing import IO, Any, Self

from esbench.formats import limits
from esbench.formats.items import Source

HEAD_BYTES = 1 << 16

_COMPRESSIONS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    rb"\x1f\x8b\x08": gzip.open,
    rb"BZh[1-9]1AY&SY": bz2.open,
    rb"\xfd7zXZ\x00": lzma.open,
}


class ExpansionError(BaseException):
    """An archive outgrew its allowance. Not an Exception, so that no reader takes it for a fault of one member."""


class Allowance:
    """The bytes that one file on disk may still unpack to."""

    def __init__(self, packed_bytes: int) -> None:
        self._limit = max(limits.EXPANSION_FLOOR_BYTES, limits.MAX_EXPANSION_RATIO * packed_bytes)
        self._spent = 0

    def check(self, size: int) -> None:
        if self._spent + size > self._limit:
            raise ExpansionError(
                f"It unpacks to over {self._limit // limits.MB:,} MB, more than {limits.MAX_EXPANSION_RATIO} times "
                "its size; if you trust it, unpack it yourself and give the folder."
            )

    def spend(self, size: int) -> None:
        self.check(size)
        self._spent += size


@dataclass(frozen=True)
class Member:
    """A file in an archive. It can be opened only until the next is asked for."""

    name: str
    open: Callable[[], IO[bytes] | None]


class _Metered(io.RawIOBase):
    def __init__(self, stream: IO[bytes], allowance: Allowance | None) -> None:
        self._stream = stream
        self._allowance = allowance

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._stream.read(len(buffer))
        if self._allowance:
            self._allowance.spend(len(data))
        buffer[: len(data)] = data
        return len(data)


def buffered(stream: IO[bytes], allowance: Allowance | None = None) -> io.BufferedReader:
    """`stream` with a `peek` that sees `HEAD_BYTES`, and charged to `allowance`."""
    return io.BufferedReader(_Metered(stream, allowance), HEAD_BYTES)


@contextmanager
def seekable(source: Source) -> Iterator[Source]:
    """`source` itself, or a temporary copy if it can only be read forwards."""
    if source.stream.seekable():
        yield source
        return
    with tempfile.TemporaryFile() as copy:
        shutil.copyfileobj(source.stream, copy)
        copy.seek(0)
        with open(copy.fileno(), "rb", HEAD_BYTES, closefd=False) as stream:
            assert isinstance(stream, io.BufferedReader)
            yield Source(source.name, stream)


def is_zip(head: bytes) -> bool:
    return head.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def zip_members(archive: zipfile.ZipFile, name: str, allowance: Allowance) -> Iterator[Member]:
    for entry in sorted(archive.infolist(), key=lambda entry: entry.filename):
        if not entry.is_dir():
            yield Member(f"{name}/{entry.filename}", partial(archive.open, entry))


def stream_members(source: Source, head: bytes) -> Iterator[Member] | None:
    """The members of a tar, the one file in a gzip, bzip2 or xz, or None if `source` is none of those."""
    if head[257:263] in (b"ustar\0", b"ustar "):
        return _tar_members(source)
    for signature, decompress in _COMPRESSIONS.items():
        if re.match(signature, head):
            inner = re.sub(r"(?i)\.(gz|bz2|xz)$", "", PurePosixPath(source.name).name)
            return iter([Member(f"{source.name}/{inner}", partial(decompress, source.stream))])
    return None


class _CheckedHeader(tarfile.TarInfo):
    """tarfile takes a damaged header for the end of the archive, which would drop the rest without a word."""

    @classmethod
    def fromtarfile(cls, archive: tarfile.TarFile) -> Self:
        try:
            return super().fromtarfile(archive)
        except tarfile.HeaderError as error:
            if str(error) in ("end of file header", "empty header"):
                raise
            raise tarfile.ReadError(str(error)) from error


def _tar_members(source: Source) -> Iterator[Member]:
    with tarfile.open(fileobj=source.stream, mode="r|", tarinfo=_CheckedHeader, ignore_zeros=True) as archive:
        while entry := archive.next():
            # tarfile remembers every header, and a bulk download has millions.
            vars(archive)["members"].clear()
            if entry.isfile():
                yield Member(f"{source.name}/{entry.name.removeprefix('./')}", partial(archive.extractfile, entry))
