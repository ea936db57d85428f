"""What readers take and what they yield."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from io import BufferedReader
from typing import Literal

from esbench.patents.publication import Publication

DateOrder = Literal["day-first", "month-first"]


@dataclass(frozen=True)
class ReadOptions:
    """The user's answers to what a file cannot say itself. `columns` maps a record field to a table's header."""

    columns: Mapping[str, str] = field(default_factory=dict)
    encoding: str | None = None
    date_order: DateOrder | None = None


@dataclass(frozen=True)
class Source:
    """One file, or one member of an archive (named `archive.zip/member.xml`), open at its first byte."""

    name: str
    stream: BufferedReader


@dataclass(frozen=True)
class Found:
    """A record, and where it stood: `place` is such as "row 12" or "document 3"."""

    publication: Publication
    file: str
    place: str = ""


@dataclass(frozen=True)
class Rejected:
    """A record, or with no `place` a whole file, that was not taken. `content` is the record as read, if at hand."""

    file: str
    place: str
    cause: str
    content: object = None

    @property
    def where(self) -> str:
        return ", ".join(filter(None, (self.file, self.place)))


@dataclass(frozen=True)
class Notice:
    """Something the user should know that lost no record: an unused column, the encoding chosen."""

    file: str
    message: str


Item = Found | Rejected | Notice
