"""The changes to a matter. Each answers with the new version, and where the page should go if it must be redrawn."""

import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path
from typing import Annotated, Literal
from urllib.parse import quote

from fastapi import APIRouter, Depends, Form, UploadFile

from esbench.arguments import critical_dates
from esbench.claim_sets import Target, read_claims
from esbench.errors import InputError
from esbench.patents.claims import parse_claim_numbers, parse_claims
from esbench.patents.dates import parse_date
from esbench.patents.law import Law
from esbench.patents.passages import Passage
from esbench.patents.publication import TEXT_FIELDS
from esbench.search.filters import Filters
from esbench.web import features, work
from esbench.web.matter import Mark, Matter, SearchKind, SearchSettings
from esbench.web.site import TheSite
from esbench.web.words import Refusal

router = APIRouter(prefix="/matters/{key}", include_in_schema=False)
Text = Annotated[str, Form()]
Year = Annotated[int | None, Form(ge=1, le=9999)]
Answer = dict[str, object]


@dataclass
class _Change:
    key: str
    site: TheSite
    version: Annotated[int, Form(ge=1, le=2**62)]

    @contextmanager
    def of_matter(self) -> Iterator[Matter]:
        matter, _ = self.site.matters.open(self.key, self.version)
        yield matter
        self.version = self.site.matters.save(self.key, self.version, matter)

    def answer(self, place: str | None = None) -> Answer:
        return {"version": self.version, "location": None if place is None else f"/matters/{self.key}{place}"}


Change = Annotated[_Change, Depends()]


@router.post("/claims-source")
def set_claims(change: Change, text: Text = "", number: Text = "", file: UploadFile | None = None) -> Answer:
    """A file goes before a number, and a number before the text. A patent's own dates become the matter's."""
    with change.of_matter() as matter:
        if file and file.filename:
            target = _read(file)
        elif number.strip():
            patent = change.site.index(matter.settings.index).patent(number.strip())
            if not patent.claims.strip():
                raise Refusal("no_claims_in", number=patent.label)
            target = Target(parse_claims(patent.claims), patent)
        else:
            target = Target(parse_claims(text.replace("\r\n", "\n")))
        if not target.claims.live:
            raise Refusal("no_claims")
        matter.claims, matter.patent = target.claims, target.patent
        if target.patent:
            dates = critical_dates(target.patent, None, None, "none", undated=False)
            matter.settings = replace(matter.settings, before=dates.filing, priority=dates.priority)
    return change.answer("")


@router.post("/settings")
def set_settings(
    change: Change,
    law: Annotated[Law, Form()],
    top: Annotated[int, Form(ge=1, le=100)],
    index: Text = "",
    before: Text = "",
    priority: Text = "",
    undated: Annotated[bool, Form()] = False,
    challenged: Text = "",
    countries: Text = "",
    classes: Text = "",
    applicant: Text = "",
    year_from: Year = None,
    year_to: Year = None,
    require: Text = "",
) -> Answer:
    years = date(year_from, 1, 1) if year_from else None, date(year_to, 12, 31) if year_to else None
    filters = Filters(_items(countries, r"[\s,;，；、]"), _items(classes), _items(applicant, "[;；]"), *years, require)
    filing, claimed = (parse_date(day) if day.strip() else None for day in (before, priority))
    if challenged.strip():
        parse_claim_numbers(challenged)
    with change.of_matter() as matter:
        matter.settings = SearchSettings(index, filing, claimed, law, undated, challenged.strip(), top, filters)
    return change.answer()


@router.post("/feature")
def set_feature(
    change: Change,
    row: Text,
    weight: Annotated[float, Form(ge=0, le=1000)],
    text: Text = "",
    synonyms: Text = "",
    act: Annotated[Literal["", "split", "merge"], Form()] = "",
    head: Text = "",
) -> Answer:
    """`head` is the text before the cursor."""
    text, head = (each.replace("\r\n", "\n") for each in (text, head))
    with change.of_matter() as matter:
        matter.claims = features.reworded(matter.claims, row, text, weight, synonyms)
        if act == "split":
            matter.claims = features.split(matter.claims, row, len(head.lstrip()))
        elif act == "merge":
            matter.claims = features.merged_with_next(matter.claims, row)
    return change.answer(f"#feature-{row}" if act else None)


@router.post("/search")
def search(change: Change, kind: Annotated[SearchKind, Form()], like: Text = "") -> Answer:
    with change.of_matter() as matter:
        work.search(matter, change.site.index(matter.settings.index), kind, like)
    return change.answer(f"?read={quote(next(iter(matter.strips), ''))}")


@router.post("/assessment")
def assess(change: Change, reference: Text, mark: Annotated[Mark, Form()] = "", note: Text = "") -> Answer:
    with change.of_matter() as matter:
        work.assess(matter, reference, mark, note)
    return change.answer()


@router.post("/reference")
def add_reference(change: Change, number: Text) -> Answer:
    with change.of_matter() as matter:
        work.add_reference(matter, change.site.index(matter.settings.index), number.strip())
    return change.answer("/chart")


@router.post("/correction")
def correct(
    change: Change,
    row: Text,
    reference: Text,
    verdict: Annotated[Literal["", "strong", "partial", "not_found"], Form()] = "",
    passage: Text = "",
    comment: Text = "",
) -> Answer:
    with change.of_matter() as matter:
        work.correct(matter, row, reference, verdict or None, _passage(passage) if passage else None, comment.strip())
    return change.answer(f"/chart#row-{row}")


@router.post("/quote")
def quote_selection(change: Change, row: Text, reference: Text, passage: Text = "") -> Answer:
    """Change only the cell's passage."""
    with change.of_matter() as matter:
        old = next((edit for edit in matter.edits() if (edit.row, edit.reference) == (row, reference)), None)
        work.correct(
            matter, row, reference, old.verdict if old else None, _passage(passage), old.comment if old else ""
        )
    return change.answer(f"?read={quote(reference)}#passage-{row}")


@router.post("/delete")
def delete(change: Change) -> Answer:
    change.site.matters.delete(change.key, change.version)
    return {"location": "/"}


def _read(file: UploadFile) -> Target:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, re.sub(r"[^\w.-]", "_", file.filename or "")[-60:].lstrip(".") or "claims")
        with path.open("wb") as stream:
            shutil.copyfileobj(file.file, stream)
        try:
            return read_claims(path)
        except InputError as error:
            raise InputError(str(error).replace(f"{folder}/", "")) from None


def _items(text: str, separators: str = "[,;，；、]") -> tuple[str, ...]:
    return tuple(filter(None, (item.strip() for item in re.split(separators, text))))


def _passage(text: str) -> Passage:
    if not (match := re.fullmatch(rf"({'|'.join(TEXT_FIELDS)}):([0-9]{{1,9}}):([0-9]{{1,9}})", text)):
        raise Refusal("no_selection")
    return Passage(match[1], int(match[2]), int(match[3]))  # type: ignore[arg-type]
