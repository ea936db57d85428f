"""A chart as plain JSON values."""

from dataclasses import asdict
from typing import Any

from esbench.chart.results import Chart, Grounds, Quote, Reference, Row
from esbench.search.results import standing_record

FORMAT_VERSION = 1


def chart_record(chart: Chart) -> dict[str, Any]:
    """`rows` has an entry for each feature and reference. Everywhere, a reference is named by its label."""
    return {
        "format_version": FORMAT_VERSION,
        "rows": [_cell(chart, row, reference) for row in chart.rows for reference in chart.references],
        "references": [
            standing_record(each.publication, each.standing)
            | {"title": each.publication.title, "origin": each.origin, "link": each.link}
            for each in chart.references
        ],
        "grounds": [_grounds(chart, grounds) for grounds in chart.grounds],
        "second_searches": [asdict(search) for search in chart.second_searches],
        "model": chart.model or None,
        "notes": [str(note) for note in chart.notes],
    }


def _cell(chart: Chart, row: Row, reference: Reference) -> dict[str, Any]:
    cell = chart.cells[row.id, reference.id]
    return {
        "row": row.id,
        "claim": row.claim,
        "feature": row.feature.text,
        "publication_number": reference.label,
        **(_quote(cell.quote) if cell.quote else {"field": None, "quote": ""}),
        "score": cell.score,
        "verdict": cell.verdict,
        "values": [asdict(value) for value in cell.values],
        "alternative": cell.alternative or None,
        "missing": list(cell.missing),
        "verdict_by_user": cell.verdict_by_user,
        "quote_by_user": cell.quote_by_user,
        "comment": cell.comment,
    }


def _quote(quote: Quote) -> dict[str, Any]:
    return asdict(quote.passage) | {
        "quote": quote.text,
        "citation": str(quote.citation),
        "marks": [list(mark) for mark in quote.marks],
        "embodiment": quote.embodiment or None,
    }


def _grounds(chart: Chart, grounds: Grounds) -> dict[str, Any]:
    def label(reference: str) -> str:
        return chart.reference(reference).label

    return {
        "claim": grounds.claim,
        "chain": list(grounds.chain),
        "新颖性": [asdict(one) | {"reference": label(one.reference)} for one in grounds.novelty],
        "创造性": [
            asdict(one)
            | {
                "closest": label(one.closest),
                "additions": [{"reference": label(each.reference), "rows": list(each.rows)} for each in one.additions],
            }
            for one in grounds.inventive_step
        ],
        "uncovered": list(grounds.uncovered),
        "weak": list(grounds.weak),
    }
