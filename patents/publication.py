"""A publication: one patent document, as one record."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, fields
from datetime import date
from functools import cached_property
from typing import Any, Literal, Self

from esbench.errors import InputError
from esbench.patents.numbers import PatentNumber, parse_application_number, parse_number

TextField = Literal["title", "abstract", "claims", "description"]
TEXT_FIELDS: tuple[TextField, ...] = ("title", "abstract", "claims", "description")
DATE_FIELDS = ("publication_date", "filing_date", "priority_date")
LIST_FIELDS = ("ipc", "cpc", "applicants", "inventors", "priority_numbers")


@dataclass(frozen=True)
class Publication:
    """What is known of one document. Unknown text is empty, and an unknown date is None.

    `publication_number` keeps the source's spelling less its separators; `id` is the canonical form. A record with no
    such number is known by its `application_number`, or failing that by its `file_name`. Claims are one text in which
    each claim starts a line with its number. A description has a line a paragraph, led by its number: `[0023] ...`.
    `conflicting_dates` holds `field=date` for each later date that another record of this publication gave.
    """

    publication_number: str = ""
    title: str = ""
    abstract: str = ""
    claims: str = ""
    description: str = ""
    publication_date: date | None = None
    filing_date: date | None = None
    priority_date: date | None = None
    ipc: tuple[str, ...] = ()
    applicants: tuple[str, ...] = ()
    inventors: tuple[str, ...] = ()
    family_id: str = ""
    language: str = ""
    application_number: str = ""
    cpc: tuple[str, ...] = ()
    priority_numbers: tuple[str, ...] = ()
    file_name: str = ""
    conflicting_dates: tuple[str, ...] = ()

    @cached_property
    def number(self) -> PatentNumber | None:
        """The number that identifies this record. Raises `InputError` if it cannot be read."""
        if self.publication_number:
            return parse_number(self.publication_number)
        return parse_application_number(self.application_number) if self.application_number else None

    @cached_property
    def id(self) -> str:
        """The key under which records merge. Raises `InputError` if nothing identifies the record."""
        if self.number:
            return str(self.number)
        if not self.file_name:
            raise InputError("The record has no publication or application number; add one.")
        # Unrelated files often share a name such as 100001.xml, so the text tells them apart.
        text = "\0".join(self.text(name) for name in TEXT_FIELDS)
        return f"FILE:{self.file_name[-100:]}#{hashlib.sha256(text.encode(errors='replace')).hexdigest()[:8]}"

    @property
    def identified_by(self) -> Literal["publication_number", "application_number", "file_name"]:
        if self.number is None:
            return "file_name"
        return "application_number" if self.number.is_application else "publication_number"

    @property
    def label(self) -> str:
        """What a person calls this document."""
        return self.publication_number or self.application_number or self.file_name

    @property
    def country(self) -> str:
        return self.number.country if self.number else ""

    def text(self, field: TextField) -> str:
        text: str = getattr(self, field)
        return text

    def to_record(self) -> dict[str, Any]:
        """Plain JSON values: ISO dates, lists, and null for what is unknown."""
        record = {name: getattr(self, name) or None for name in _FIELDS}
        for name in DATE_FIELDS:
            if day := record[name]:
                record[name] = day.isoformat()
        for name in (*LIST_FIELDS, "conflicting_dates"):
            record[name] = list(record[name] or ())
        record["identified_by"] = self.identified_by
        return record

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> Self:
        """The inverse of `to_record`. Users' files go through `formats`, which forgives more."""
        values: dict[str, Any] = {}
        for name in _FIELDS:
            if value := record.get(name):
                if name in DATE_FIELDS:
                    value = date.fromisoformat(value)
                values[name] = tuple(value) if isinstance(value, list) else value
        return cls(**values)


_FIELDS = tuple(field.name for field in fields(Publication))
