"""Files that come with a download and hold no patent: drawings, DTDs, READMEs, and what the system leaves behind."""

import re
from collections import Counter
from pathlib import PurePosixPath

from esbench.formats import rejects

_IMAGE = re.compile(rb"II\*\0|MM\0\*|\x89PNG\r\n|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP", re.DOTALL)
_SUFFIXES = re.compile(r"\.(dtd|ent|mod|dec|dcl|cat|xsd|xslt?|css|js|svg|bmp|ico|woff2?|cdx|mol|nb|md5|sha\d*)", re.I)
_NOTES = re.compile(
    r"(.*[-_ .])?(read[-_ ]?me|licen[cs]e|copyright|说明文件)([-_ .][^.]*)?(\.(txt|md|rst|html?))?", re.I
)
_LITTER = re.compile(r"\..*|~\$.*|__MACOSX|Thumbs\.db|desktop\.ini|\$RECYCLE\.BIN", re.I | re.DOTALL)
_EXAMPLES = 3


def is_litter(name: str) -> bool:
    """Whether a file or folder of this name is hidden, a lock file of Office, or the system's own."""
    return name != ".." and bool(_LITTER.fullmatch(name))


def is_image(head: bytes) -> bool:
    return bool(_IMAGE.match(head))


def kind_of(name: str, head: bytes) -> str | None:
    """What to call this file if it is a companion."""
    path = PurePosixPath(name)
    if is_image(head):
        return "images"
    if head.startswith(rejects.SIGNATURE):
        return "rejects files"
    if _SUFFIXES.fullmatch(path.suffix):
        return f"{path.suffix.lower()} files"
    return "notes" if _NOTES.fullmatch(path.name) else None


class Tally:
    """The files passed over, by kind, since a week of drawings is too many to name one by one."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._examples: dict[str, list[str]] = {}

    def add(self, kind: str, name: str) -> None:
        self._counts[kind] += 1
        if self._counts[kind] <= _EXAMPLES:
            self._examples.setdefault(kind, []).append(PurePosixPath(name).name)

    def messages(self) -> list[str]:
        return [
            f"Passed over {kind} ({count:,}): {', '.join(self._examples[kind])}{', ...' if count > _EXAMPLES else '.'}"
            for kind, count in self._counts.items()
        ]
