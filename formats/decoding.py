"""Bytes to text, for every reader."""

import codecs
from dataclasses import dataclass

import chardet

from esbench.errors import InputError

# An open choice among all encodings misreads short files, so it is limited to those that patent files come in.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "cp1252")
SAMPLE_BYTES = 200_000


@dataclass(frozen=True)
class Decoded:
    """Text with no byte-order mark. `note` is for the user, and empty for plain UTF-8."""

    text: str
    encoding: str
    note: str


def decode(data: bytes, encoding: str | None = None) -> Decoded:
    """Decode a whole file, in the user's `encoding` if given. A byte that does not fit becomes U+FFFD."""
    chosen = choose_encoding(data, encoding)
    note = "" if encoding or chosen == "utf-8-sig" else f"Read as {chosen}; if that is wrong, give --encoding."
    return Decoded(data.decode(chosen, errors="replace"), chosen, note)


def choose_encoding(sample: bytes, encoding: str | None = None) -> str:
    """The codec for a file of which `sample` is a part."""
    name = (
        encoding
        or chardet.detect(sample, include_encodings=_ENCODINGS, no_match_encoding="utf-8", compat_names=False)[
            "encoding"
        ]
    )
    try:
        name = codecs.lookup(name or "utf-8").name
    except LookupError:
        raise InputError(f"{encoding!r} is not an encoding; give one such as utf-8, gbk or utf-16.") from None
    return "utf-8-sig" if name == "utf-8" else name
