"""Candidate grounds: which references, alone or combined, cover each claim with all that it inherits."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from esbench.chart.results import Addition, Cell, Chart, Grounds, InventiveCandidate, NoveltyCandidate, Reference, Row
from esbench.chart.scoring import CANDIDATE, PARTIAL, STRONG
from esbench.patents.claims import Claim
from esbench.patents.family import family_keys
from esbench.patents.law import INVENTIVE_STEP, NOVELTY, Ground

CLOSEST_REFERENCES = 3
# Pairs are tried among this many of the most useful references.
_SECONDARY_SHORTLIST = 8
# By this much a partial cell must beat the closest reference's own partial one.
_BETTER = 0.15
_USERS_SCORE = {"strong": 1.0, "partial": (PARTIAL + STRONG) / 2, "not_found": 0.0}
# A feature that is plainly disclosed is worth more than two that are only touched.
_SUPPLY = {"strong": 1.0, "partial": 0.4, "not_found": 0.0}


def grounds_of(chart: Chart) -> tuple[Grounds, ...]:
    """The grounds against each branch of each claim asked for. The user's verdicts count in place of esbench's."""
    return tuple(
        _against(chain, chart) for claim in chart.claims.asked for chain in chart.claims.branches(claim.number).chains
    )


def coverage(chart: Chart, rows: Sequence[Row], reference: Reference) -> float:
    """The mean score of these rows, each weighted by how much its feature says and by the user's weight."""
    cells = [(row.weight, _cell(chart, row, reference)) for row in rows]
    total = sum(weight * (_USERS_SCORE[cell.verdict] if cell.verdict_by_user else cell.score) for weight, cell in cells)
    return total / (sum(weight for weight, _ in cells) or 1)


def _against(chain: Sequence[Claim], chart: Chart) -> Grounds:
    claims = [[row for row in chart.rows if row.claim == claim.number] for claim in chain]
    rows = [row for claim in claims for row in claim]
    ranked = sorted(chart.references, key=lambda reference: -coverage(chart, rows, reference))

    def counting(ground: Ground) -> list[Reference]:
        return [reference for reference in ranked if ground in reference.standing.grounds]

    novelty = [each for each in counting(NOVELTY) if all(_covers(chart, claim, each) for claim in claims)]
    combinable = sorted(counting(INVENTIVE_STEP), key=lambda each: -_closeness(chart, rows, each))
    closest = [each for each in _one_a_family(combinable) if _touches(chart, rows, each)][:CLOSEST_REFERENCES]
    verdicts = {row.id: {_cell(chart, row, each).verdict for each in counting(NOVELTY)} - {"not_found"} for row in rows}
    return Grounds(
        tuple(claim.number for claim in chain),
        tuple(_novelty(chart, rows, reference) for reference in novelty),
        tuple(_inventive(chart, rows, reference, combinable) for reference in closest),
        tuple(row for row, found in verdicts.items() if not found),
        tuple(row for row, found in verdicts.items() if found == {"partial"}),
    )


def _closeness(chart: Chart, rows: Sequence[Row], reference: Reference) -> float:
    """The closest prior art shares the claim's features, and also the patent's field: its subject and other claims."""
    parts = ((1, rows), (1, chart.rows), (0.3, rows[:1]))
    return sum(weight * coverage(chart, part, reference) for weight, part in parts)


def _covers(chart: Chart, rows: Sequence[Row], reference: Reference) -> bool:
    """Whether one claim's own features are all found, and well enough taken together.

    Each claim of a chain is judged alone, or a long parent that is disclosed would carry a dependent claim that is not.
    """
    cells = [_cell(chart, row, reference) for row in rows]
    if all(cell.verdict == "strong" for cell in cells):
        return True
    return not any(map(_is_lacking, cells)) and coverage(chart, rows, reference) >= CANDIDATE


def _is_lacking(cell: Cell) -> bool:
    if cell.verdict_by_user:
        return cell.verdict != "strong"
    return cell.verdict == "not_found" or any(value.relation == "outside" for value in cell.values)


def _novelty(chart: Chart, rows: Sequence[Row], reference: Reference) -> NoveltyCandidate:
    quotes = filter(None, (_cell(chart, row, reference).quote for row in rows))
    embodiments = tuple(dict.fromkeys(quote.embodiment for quote in quotes if quote.embodiment))
    return NoveltyCandidate(
        reference.id,
        coverage(chart, rows, reference),
        _ids(_distinguishing(chart, rows, reference)),
        embodiments if len(embodiments) > 1 else (),
    )


def _inventive(
    chart: Chart, rows: Sequence[Row], closest: Reference, references: Sequence[Reference]
) -> InventiveCandidate:
    wanted = _distinguishing(chart, rows, closest)
    family = family_keys(closest.publication)

    def worth(row: Row, reference: Reference) -> float:
        """What the reference adds to the closest one's disclosure of this row."""
        cell, own = _cell(chart, row, reference), _cell(chart, row, closest)
        adds = not _is_lacking(cell) and (
            cell.verdict == "strong" or _is_lacking(own) or cell.score > own.score + _BETTER
        )
        return _SUPPLY[cell.verdict] * adds

    def merit(group: Sequence[Reference]) -> tuple[float, int, float]:
        supplied = sum(max((worth(row, each) for each in group), default=0) for row in wanted)
        return round(supplied, 6), -len(group), sum(coverage(chart, wanted, each) for each in group)

    others = [each for each in references if family.isdisjoint(family_keys(each.publication))]
    useful = sorted(others, key=lambda each: merit([each]), reverse=True)[:_SECONDARY_SHORTLIST]
    group = max((group for size in (0, 1, 2) for group in combinations(useful, size)), key=merit)
    sources = {
        row.id: max(group, key=lambda each: worth(row, each)).id
        for row in wanted
        if any(worth(row, each) for each in group)
    }
    return InventiveCandidate(
        closest.id,
        coverage(chart, rows, closest),
        _ids(wanted),
        tuple(Addition(each.id, tuple(row for row in sources if sources[row] == each.id)) for each in group),
        _ids([row for row in wanted if row.id not in sources]),
    )


def _one_a_family(references: Sequence[Reference]) -> Iterator[Reference]:
    seen: set[str] = set()
    for reference in references:
        if seen.isdisjoint(keys := family_keys(reference.publication)):
            yield reference
        seen |= keys


def _distinguishing(chart: Chart, rows: Sequence[Row], reference: Reference) -> list[Row]:
    return [row for row in rows if _cell(chart, row, reference).verdict != "strong"]


def _touches(chart: Chart, rows: Sequence[Row], reference: Reference) -> bool:
    return any(_cell(chart, row, reference).verdict != "not_found" for row in rows)


def _cell(chart: Chart, row: Row, reference: Reference) -> Cell:
    return chart.cells[row.id, reference.id]


def _ids(rows: Sequence[Row]) -> tuple[str, ...]:
    return tuple(row.id for row in rows)
