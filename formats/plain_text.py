"""A text file of numbered claims."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePath

from esbench.errors import InputError
from esbench.formats import limits
from esbench.formats.decoding import decode
from esbench.formats.items import Found, Item, Notice, ReadOptions, Source
from esbench.formats.sections import claim_number, divide, opens_claims

_TITLE_LINES = 3
# A table or markup can hold claims too, but has one of these before the first of them.
_NOT_A_TITLE = re.compile(r'^[<{\[]|[\t"]|[,;|]\D.*[,;|]|[,;|]\s*1\s*[.、．]')


def recognises(head: bytes) -> bool:
    """Whether the file opens with a numbered claim, after at most a few lines of title."""
    lines = _lines(decode(head[:8000]).text)
    for index, line in enumerate(lines[: _TITLE_LINES + 1]):
        if claim_number(line):
            return opens_claims(lines[index:])
        if _NOT_A_TITLE.search(line):
            break
    return False


def read(source: Source, options: ReadOptions) -> Iterator[Item]:
    """One record, kept under the file's name."""
    data = source.stream.read(limits.MAX_DOCUMENT_BYTES + 1)
    if len(data) > limits.MAX_DOCUMENT_BYTES:
        raise InputError(f"The text is over {limits.MAX_DOCUMENT_BYTES // limits.MB} MB; give each patent a file.")
    decoded = decode(data, options.encoding)
    if decoded.note:
        yield Notice(source.name, decoded.note)
    yield Found(replace(divide(_lines(decoded.text)), file_name=PurePath(source.name).name), source.name)


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]
