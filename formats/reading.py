"""Paths to records: walks folders and archives, and gives each file to the reader that its content calls for."""

import importlib
import io
import re
import zipfile
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import asdict
from pathlib import Path, PurePosixPath

from esbench.errors import EsbenchError, InputError
from esbench.formats import archives, companions, limits
from esbench.formats.items import Found, Item, Notice, ReadOptions, Rejected, Source

# Readers are modules of this package, imported when first needed. These read forwards only, so need no copy on disk.
_STREAMED = ("office.xml_documents", "office.aps")
# Formats that are zip files, by the part that shows it.
_ZIPPED = {"word/document.xml": "word", "xl/workbook.xml": "tables", "xl/workbook.bin": "tables"}


def read_paths(
    paths: Sequence[Path], options: ReadOptions, skip: Collection[Path] = (), reader: str | None = None
) -> Iterator[Item]:
    """Every record under `paths`, in order. What cannot be read is yielded as `Rejected`, and reading goes on.

    Each `Found` has an id, is within the size limit and encodes as UTF-8. A missing path raises `InputError` at once.
    `skip` names files that the caller is writing, in case they lie in a folder that is read. `reader` names
    the module that reads every file, whatever its content.
    """
    for path in paths:
        if not path.exists():
            raise InputError(f"{path} does not exist; check the path.")
    return (item for path in paths for item in _Walk(options, skip, reader).items(path))


def read_bytes(data: bytes, name: str, options: ReadOptions) -> Iterator[Item]:
    """As `read_paths`, for one file that is held in memory."""
    return map(_checked, _guarded(name, _Walk(options, ()).held(data, name)))


def is_plain_text(data: bytes) -> bool:
    """Whether this is text that a person could have typed, and neither a binary file nor an office's markup."""
    head = data[: archives.HEAD_BYTES]
    is_binary = b"\0" in head and not head.startswith((b"\xff\xfe", b"\xfe\xff"))
    is_markup = head.lstrip(b"\xef\xbb\xbf \r\n").startswith((b"<?xml", b"{\\rtf"))
    return not is_binary and not is_markup and _reader(head) in ("plain_text", "tables")


class _Walk:
    """One path that the user gave, and everything in it."""

    def __init__(self, options: ReadOptions, skip: Collection[Path], reader: str | None = None) -> None:
        self._reader = reader
        self._skip = {path.resolve() for path in skip}
        self._options = options
        self._passed_over = companions.Tally()
        self._folders: set[Path] = set()
        self._allowance = archives.Allowance(0)

    def items(self, path: Path) -> Iterator[Item]:
        items = self._folder(path) if path.is_dir() else self._file(path, named=True)
        yield from map(_checked, _guarded(str(path), items))
        for message in self._passed_over.messages():
            yield Notice(str(path), message)

    def held(self, data: bytes, name: str) -> Iterator[Item]:
        self._allowance = archives.Allowance(len(data))
        yield from self._outermost(Source(name, io.BufferedReader(io.BytesIO(data), archives.HEAD_BYTES)), named=True)

    def _folder(self, folder: Path) -> Iterator[Item]:
        resolved = folder.resolve()
        if resolved in self._folders:
            self._passed_over.add("links to folders already read", folder.name)
            return
        self._folders.add(resolved)
        for path in sorted(folder.iterdir()):
            if resolved / path.name not in self._skip:
                yield from _guarded(str(path), self._entry(path))

    def _entry(self, path: Path) -> Iterator[Item]:
        if companions.is_litter(path.name):
            self._passed_over.add("hidden and system files", path.name)
        elif path.is_dir():
            yield from self._folder(path)
        elif path.is_file():
            yield from self._file(path, named=False)
        else:
            raise InputError("It is a broken link, a pipe or a device; put the file itself in the folder.")

    def _file(self, path: Path, named: bool) -> Iterator[Item]:
        self._allowance = archives.Allowance(path.stat().st_size)
        with path.open("rb", archives.HEAD_BYTES) as opened:
            stream = opened if opened.seekable() else archives.buffered(opened)
            yield from self._outermost(Source(str(path), stream), named)  # type: ignore[arg-type]

    def _outermost(self, source: Source, named: bool) -> Iterator[Item]:
        try:
            yield from self._source(source, 0, named)
        except archives.ExpansionError as error:
            yield Rejected(source.name, "", str(error))

    def _source(self, source: Source, depth: int, named: bool = False) -> Iterator[Item]:
        head = source.stream.peek(archives.HEAD_BYTES)
        if archives.is_zip(head):
            yield from self._zip(source, depth)
        elif members := archives.stream_members(source, head):
            yield from self._members(members, depth + 1)
        elif not named and (kind := companions.kind_of(source.name, head)):
            self._passed_over.add(kind, source.name)
        elif (reader := self._reader or _reader(head)) in _STREAMED:
            yield from self._read(reader, source)
        else:
            with archives.seekable(source) as copy:
                yield from self._read(reader, copy)

    def _zip(self, source: Source, depth: int) -> Iterator[Item]:
        with archives.seekable(source) as copy, zipfile.ZipFile(copy.stream) as archive:
            if parts := _ZIPPED.keys() & archive.namelist():
                self._allowance.spend(sum(entry.file_size for entry in archive.infolist()))
                copy.stream.seek(0)
                yield from self._read(self._reader or _ZIPPED[min(parts)], copy)
            else:
                yield from self._members(archives.zip_members(archive, source.name, self._allowance), depth + 1)

    def _members(self, members: Iterable[archives.Member], depth: int) -> Iterator[Item]:
        if depth > limits.MAX_ARCHIVE_DEPTH:
            raise InputError(f"Archives are nested over {limits.MAX_ARCHIVE_DEPTH} deep; unpack the outer ones.")
        for member in members:
            if companions.is_litter(PurePosixPath(member.name).name):
                self._passed_over.add("hidden and system files", member.name)
            else:
                yield from _guarded(member.name, self._member(member, depth))

    def _member(self, member: archives.Member, depth: int) -> Iterator[Item]:
        stream = member.open()
        assert stream
        with stream:
            yield from self._source(Source(member.name, archives.buffered(stream, self._allowance)), depth)

    def _read(self, reader: str, source: Source) -> Iterator[Item]:
        yield from importlib.import_module(f"esbench.formats.{reader}").read(source, self._options)


def _reader(head: bytes) -> str:
    if not head.strip():
        raise InputError("The file is empty; download or save it again.")
    if head.startswith((b"Rar!\x1a\x07", b"7z\xbc\xaf\x27\x1c")):
        raise InputError("RAR and 7z archives are not read; unpack it and give the folder.")
    if re.search(rb"%PDF-\d", head[:1024]):
        return "pdf"
    for name in ("google_patents", *_STREAMED, "plain_text"):
        if importlib.import_module(f"esbench.formats.{name}").recognises(head):
            return name
    return "tables"


def _guarded(name: str, items: Iterator[Item]) -> Iterator[Item]:
    try:
        yield from items
    except EsbenchError as error:
        yield Rejected(name, "", str(error))
    except Exception as error:
        # Each library has its own errors for a corrupt file, and one such file must not end a run over thousands.
        yield Rejected(name, "", f"It cannot be read ({type(error).__name__}: {error}); download or save it again.")


def _checked(item: Item) -> Item:
    if not isinstance(item, Found):
        return item
    publication = item.publication
    values = [value for value in vars(publication).values() if isinstance(value, str | tuple)]
    texts = [value if isinstance(value, str) else "".join(value) for value in values]
    if sum(map(len, texts)) > limits.MAX_RECORD_CHARACTERS:
        cause = f"{publication.label[:40]} has over {limits.MAX_RECORD_CHARACTERS:,} characters; shorten its text."
        return Rejected(item.file, item.place, cause)
    try:
        for text in texts:
            if not text.isascii():
                text.encode()
        _ = publication.id
    except UnicodeEncodeError:
        cause = "Its text has a broken character (half a surrogate pair); correct it."
    except InputError as error:
        cause = str(error)
    else:
        return item
    return Rejected(item.file, item.place, cause, asdict(publication))
