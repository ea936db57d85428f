"""What the workbench does to a matter: search, chart, mark and correct."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime

from esbench.chart.results import Chart, Reference, Verdict, rows_of
from esbench.charting import chart_search
from esbench.errors import StoreError
from esbench.index import Index
from esbench.patents.claims import ClaimSet
from esbench.patents.law import standing_of
from esbench.patents.passages import Passage
from esbench.search.results import SearchResult
from esbench.web.matter import Assessment, Correction, Mark, Matter, PastSearch, SearchKind
from esbench.web.words import Refusal

_CHARTED = {"claims": 4, "like": 1, "uncovered": 2}
_AT_A_TIME = 10


def challenged(matter: Matter) -> ClaimSet:
    return matter.claims.select(matter.settings.challenged)


def search(matter: Matter, index: Index, kind: SearchKind, like: str = "") -> None:
    """A search on the claims charts its best hits anew. A follow-up adds its best to the chart. The user's own stay."""
    settings, claims = matter.settings, challenged(matter)
    if not claims.live:
        raise Refusal("no_claims")
    if not settings.before and (settings.priority or settings.law != "none"):
        raise Refusal("no_filing_date")
    asked, subject = (claims, "") if kind == "claims" else (None, like) if kind == "like" else _uncovered(matter, index)
    # Only the settings give dates, since the user may have cleared those of the patent.
    patent = matter.patent and replace(matter.patent, priority_date=None, filing_date=settings.before)
    own = matter.result.log.excluded if matter.result and kind != "claims" else ()
    result = index.search(
        asked,
        patent=None if kind == "like" else patent,
        before=settings.before,
        priority=settings.priority,
        law=settings.law,
        undated=settings.undated,
        filters=settings.filters,
        exclude=own,
        like=[like] if kind == "like" else (),
        top=settings.top,
    )
    # Each hit keeps its passage, and sheds the query's terms that chose it.
    hits = tuple(replace(hit, nearest=hit.passage, terms={}) for hit in result.hits)
    matter.result = result = replace(result, claims=claims, hits=hits, target=matter.patent or result.target)
    found = [Reference(hit.publication, hit.standing, "search") for hit in hits]
    kept = [each for each in matter.references if kind != "claims" or matter.is_pinned(each.id)]
    kept = [replace(each, standing=standing_of(each.publication, result.dates)) for each in kept]
    best = [each for each in found if matter.mark_of(each.id) != "irrelevant"][: _CHARTED[kind]]
    chart = _chart(matter, index, kept + best, second_search=kind == "claims")
    matter.references = [each for each in chart.references if matter.mark_of(each.id) != "irrelevant"]
    if kind == "claims":
        matter.second_searches = list(chart.second_searches)
    matter.strips = _strips(result, index, found)
    matter.searches.append(PastSearch(datetime.now(), kind, subject, settings, tuple(each.label for each in found)))


def chart_of(matter: Matter, index: Index) -> Chart:
    return replace(_chart(matter, index, matter.references), second_searches=tuple(matter.second_searches))


def reading_of(matter: Matter, index: Index, reference: str) -> Chart:
    """The chart of one document alone."""
    return _chart(matter, index, [reference_of(matter, reference)])


def reference_of(matter: Matter, key: str) -> Reference:
    hits = matter.result.hits if matter.result else ()
    known = (*matter.references, *(Reference(hit.publication, hit.standing) for hit in hits))
    if not (reference := next((each for each in known if each.id == key), None)):
        raise StoreError("That document is in neither the hits nor the chart; search again, or add it by its number.")
    return reference


def add_reference(matter: Matter, index: Index, number: str) -> None:
    """Chart a document of the index, marked Y until the user says otherwise, so that a new search keeps it."""
    record = index.publication(number)
    if all(each.id != record.id for each in matter.references):
        matter.references.append(Reference(record, standing_of(record, _result(matter).dates)))
    old = matter.assessments.get(record.id) or Assessment(record.label)
    matter.assessments[record.id] = old if old.mark == "X" else replace(old, mark="Y")


def assess(matter: Matter, key: str, mark: Mark, note: str) -> None:
    """X and Y put the document in the chart, and irrelevant takes it out."""
    old = matter.assessments.get(key)
    matter.assessments[key] = Assessment(old.label if old else reference_of(matter, key).label, mark, note)
    if mark == "irrelevant":
        matter.references = [each for each in matter.references if each.id != key]
    _keep(matter, key)


def correct(matter: Matter, row: str, key: str, verdict: Verdict | None, passage: Passage | None, comment: str) -> None:
    """With no verdict, passage or comment, the cell is esbench's own again."""
    found = next((each for each in rows_of(_result(matter).claims) if each.id == row), None)
    text = reference_of(matter, key).publication.text(passage.field) if passage else ""
    if not found or (passage and not 0 <= passage.start < passage.end <= len(text)):
        raise Refusal("no_cell")
    cell = (found.claim, found.feature.text, key)
    matter.corrections = [one for one in matter.corrections if (one.claim, one.feature, one.reference) != cell]
    if verdict or passage or comment:
        matter.corrections.append(Correction(*cell, verdict, passage, comment))
    _keep(matter, key)


def _keep(matter: Matter, key: str) -> None:
    if matter.is_pinned(key) and all(each.id != key for each in matter.references):
        matter.references.append(reference_of(matter, key))


def _uncovered(matter: Matter, index: Index) -> tuple[ClaimSet, str]:
    """The features that no charted prior art discloses strongly."""
    chart = chart_of(matter, index)
    usable = [each.id for each in chart.references if each.standing.grounds]
    rows = [row for row in chart.rows if all(chart.cells[row.id, each].verdict != "strong" for each in usable)]
    if not rows:
        raise Refusal("all_covered")
    return ClaimSet.of_features(row.feature for row in rows), ", ".join(row.id for row in rows)


def _chart(matter: Matter, index: Index, references: Iterable[Reference], *, second_search: bool = False) -> Chart:
    result = _result(matter)
    return chart_search(
        result,
        index,
        top=0,
        references=references,
        edits=matter.edits(),
        second_search=second_search,
        words_only=not result.log.embedded,
    )


def _strips(result: SearchResult, index: Index, found: list[Reference]) -> dict[str, list[Verdict]]:
    """By words alone, since embedding every hit's whole text would take a minute."""
    strips: dict[str, list[Verdict]] = {}
    for start in range(0, len(found), _AT_A_TIME):
        some = found[start : start + _AT_A_TIME]
        chart = chart_search(result, index, top=0, references=some, second_search=False, words_only=True)
        strips |= {each.id: [chart.cells[row.id, each.id].verdict for row in chart.rows] for each in some}
    return strips


def _result(matter: Matter) -> SearchResult:
    if not matter.result:
        raise Refusal("no_search")
    return matter.result
