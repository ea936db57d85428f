"""A paper: one work of non-patent literature, and a date that may be known only to its year or month."""

import calendar
import hashlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from datetime import date
from typing import Any, Self

from esbench.errors import InputError
from esbench.patents.law import CriticalDates, Standing, standing_of, standing_within
from esbench.patents.publication import Publication

_DOI = re.compile(r"\b10\.\d{4,9}/\S+")


@dataclass(frozen=True)
class PaperDate:
    """A year, a month or a day. The paper came out on one of the days from `earliest` to `latest`."""

    year: int
    month: int | None = None
    day: int | None = None

    @classmethod
    def from_iso(cls, text: str) -> Self:
        return cls(*map(int, text.split("-")))

    def __str__(self) -> str:
        return "-".join(f"{part:02}" for part in (self.year, self.month, self.day) if part)

    @property
    def earliest(self) -> date:
        return date(self.year, self.month or 1, self.day or 1)

    @property
    def latest(self) -> date:
        month = self.month or 12
        return date(self.year, month, self.day or calendar.monthrange(self.year, month)[1])


@dataclass(frozen=True)
class Paper:
    """What is known of one paper. Unknown text is empty; an unknown date or number is None, never 0.

    `id` is the DOI in lower case, or else the source's own id, or else made from the title, year and first author.
    `impact` is its journal's.
    """

    id: str
    title: str = ""
    abstract: str = ""
    keywords: tuple[str, ...] = ()
    authors: tuple[str, ...] = ()
    institutions: tuple[str, ...] = ()
    journal: str = ""
    issn: tuple[str, ...] = ()
    published: PaperDate | None = None
    citations: int | None = None
    impact: float | None = None
    language: str = ""

    @property
    def text(self) -> str:
        return "\n".join(filter(None, (self.title, self.abstract, "; ".join(self.keywords))))

    def as_publication(self) -> Publication:
        """The paper as a document to chart, named by its id. It has a date only if the day is known."""
        day = self.published.earliest if self.published and self.published.day else None
        text = "\n".join(filter(None, (self.abstract, "; ".join(self.keywords))))
        return Publication(
            title=self.title, abstract=text, publication_date=day, inventors=self.authors, file_name=self.id
        )

    def standing(self, dates: CriticalDates) -> Standing:
        if not self.published or self.published.day:
            return standing_of(self.as_publication(), dates)
        return standing_within(str(self.published), self.published.earliest, self.published.latest, dates)

    def to_record(self) -> dict[str, Any]:
        """Plain JSON values."""
        record = {name: list(value) if isinstance(value, tuple) else value for name, value in vars(self).items()}
        return record | {"published": str(self.published) if self.published else None}

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> Self:
        """The inverse of `to_record`."""
        values: dict[str, Any] = {field.name: record[field.name] for field in fields(cls) if field.name in record}
        values |= {name: tuple(value) for name, value in values.items() if isinstance(value, list)}
        values["published"] = PaperDate.from_iso(record["published"]) if record.get("published") else None
        return cls(**values)


def doi_in(text: str) -> str:
    """The DOI in a link or a cell, in lower case since case does not matter in one. Empty if there is none."""
    return match[0].lower() if (match := _DOI.search(text)) else ""


def made_id(title: str, published: PaperDate | None, authors: Sequence[str]) -> str:
    key = f"{_letters(title)} {published.year if published else ''} {_letters(''.join(authors[:1]))}"
    return f"paper:{hashlib.sha256(key.encode(errors='replace')).hexdigest()[:16]}"


def earlier(one: PaperDate | None, other: PaperDate | None) -> PaperDate | None:
    """The date by which a paper had surely come out first: an article is often online a year before its issue."""
    return min(filter(None, (one, other)), key=lambda day: (day.latest, -day.earliest.toordinal()), default=None)


def merge_papers(one: Paper, other: Paper) -> Paper:
    """Two records of a paper as one, the same in either order.

    The longer text or list wins, the higher count and the earlier date. Raises `InputError` if they share only an id
    that is no DOI, such as a row number.
    """
    titles = sorted((_letters(one.title), _letters(other.title)), key=len)
    if not doi_in(one.id) and titles[0] not in titles[1]:
        raise InputError(f"The id {one.id!r} is already that of {one.title[:60]!r}; give each paper its own id.")
    merged: dict[str, Any] = {}
    for field in fields(Paper):
        known = [value for paper in (one, other) if (value := getattr(paper, field.name)) is not None]
        if field.name == "published":
            merged[field.name] = earlier(one.published, other.published)
        elif field.name in ("citations", "impact"):
            merged[field.name] = max(known, default=None)
        else:
            merged[field.name] = max(known, key=lambda value: (len(value), len("".join(value)), value))
    return Paper(**merged)


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.casefold())
