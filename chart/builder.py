"""A whole chart: every feature against every reference, a second search for what is lacking, and the grounds."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from esbench.chart.grounds import grounds_of
from esbench.chart.links import link_to
from esbench.chart.matcher import Matcher
from esbench.chart.reading import Reading
from esbench.chart.results import Cell, Chart, Edit, Reference, Row, SecondSearch, rows_of
from esbench.errors import InputError
from esbench.patents.claims import MAX_BRANCHES, ClaimSet, Feature
from esbench.patents.law import CriticalDates
from esbench.patents.message import Message, catalogue

MAX_REFERENCES = 50
MAX_CELLS = 20_000
_SECOND_SEARCHES = 8

# Given features and the references already charted, others that may disclose those features.
Finder = Callable[[Sequence[Feature], Sequence[Reference]], Sequence[Reference]]

_say = catalogue("esbench.chart", "notes.toml")


def build_chart(
    claims: ClaimSet,
    dates: CriticalDates,
    references: Iterable[Reference],
    matcher: Matcher,
    *,
    edits: Iterable[Edit] = (),
    find: Finder | None = None,
) -> Chart:
    """Of what `find` gives, the chart keeps only the references that a ground uses."""
    rows = tuple(replace(row, weight=matcher.weight(row.feature)) for row in rows_of(claims))
    listed = list({reference.id: reference for reference in references}.values())
    if len(listed) > MAX_REFERENCES or len(listed) * len(rows) > MAX_CELLS:
        raise InputError(
            f"A chart takes up to {MAX_REFERENCES} references and {MAX_CELLS:,} cells; name fewer, or use --claim."
        )
    by_cell = {(edit.row, edit.reference): edit for edit in edits}

    def adding(chart: Chart, more: Sequence[Reference]) -> Chart:
        cells: dict[tuple[str, str], Cell] = dict(chart.cells)
        for reference in more:
            reading = Reading(reference.publication)
            for row in rows:
                cells[row.id, reference.id] = matcher.cell(row.feature, reading, by_cell.get((row.id, reference.id)))
        linked = tuple(replace(each, link=link_to(each.publication)) for each in more)
        return _judged(replace(chart, references=chart.references + linked, cells=cells))

    chart = adding(Chart(claims, dates, rows, (), {}), listed)
    if find:
        searches, found = [], list(chart.references)
        for wanted in _distinguishing(chart)[:_SECOND_SEARCHES]:
            more = find([row.feature for row in wanted], found)
            searches.append(SecondSearch(tuple(row.id for row in wanted), tuple(each.label for each in more)))
            found += [replace(each, origin="second_search") for each in more]
        chart = _without_unused(adding(chart, found[len(listed) :]))
        chart = replace(chart, second_searches=tuple(searches))
    return replace(chart, model=matcher.meaning.model if matcher.meaning else "", notes=tuple(_notes(chart, matcher)))


def _judged(chart: Chart) -> Chart:
    return replace(chart, grounds=grounds_of(chart))


def _distinguishing(chart: Chart) -> list[list[Row]]:
    """The rows that set each claim apart from its closest references, a claim's own at a time, most pressing first."""
    wanted: dict[tuple[str, ...], tuple[int, int]] = {}
    for grounds in chart.grounds:
        lacking = [candidate.distinguishing for candidate in grounds.inventive_step] or [grounds.uncovered]
        for place, ids in enumerate(lacking):
            for claim in grounds.chain:
                if own := tuple(each for each in ids if chart.row(each).claim == claim and chart.row(each).weight):
                    urgency = (place * (claim != grounds.chain[0]), claim)
                    wanted[own] = min(urgency, wanted.get(own, urgency))
    return [list(map(chart.row, ids)) for ids in sorted(wanted, key=wanted.__getitem__)]


def _without_unused(chart: Chart) -> Chart:
    used = {each.id for each in chart.references if each.origin != "second_search"}
    for grounds in chart.grounds:
        used |= {candidate.reference for candidate in grounds.novelty}
        for candidate in grounds.inventive_step:
            used |= {candidate.closest, *(addition.reference for addition in candidate.additions)}
    references = tuple(each for each in chart.references if each.id in used)
    cells = {key: cell for key, cell in chart.cells.items() if key[1] in used}
    return _judged(replace(chart, references=references, cells=cells))


def _notes(chart: Chart, matcher: Matcher) -> Iterator[Message]:
    if not chart.references:
        yield _say("no_reference")
    for reference in chart.references:
        record = reference.publication
        if not reference.standing.grounds:
            reason = reference.standing.reason
            message = _say("not_prior_art", number=reference.label)
            yield Message(f"{message.en} {reason.en}", f"{message.zh}{reason.zh}")
        if not record.description.strip():
            extent = "claims" if record.claims else "abstract" if record.abstract else "title"
            yield _say(f"only_{extent}", number=reference.label)
    for claim in chart.claims.asked:
        if chart.claims.branches(claim.number).cut:
            yield _say("branches", claim=claim.number, limit=MAX_BRANCHES)
    if not chart.dates.filing:
        yield _say("no_date")
    if not matcher.meaning:
        yield _say("words_only")
    yield _say("not_searched")
    yield _say("not_advice")
