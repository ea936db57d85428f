"""The pages of a matter, and its reports."""

from typing import Literal
from urllib.parse import quote

from fastapi import APIRouter, Request
from fastapi.responses import Response

from esbench.chart.results import rows_of
from esbench.errors import InputError
from esbench.index import Index
from esbench.reports.chart_tables import ChartTables
from esbench.reports.work_product import render_report
from esbench.web import work
from esbench.web.home_pages import known_indices
from esbench.web.matter import Matter
from esbench.web.reader import fields_of
from esbench.web.site import Site, TheSite, language_of, page

router = APIRouter(prefix="/matters/{key}", include_in_schema=False)


@router.get("")
def search_page(key: str, request: Request, site: TheSite, read: str = "") -> Response:
    matter, version = site.matters.open(key)
    names, fault = known_indices(site)
    readable = {*matter.strips, *(each.id for each in matter.references)}
    reading = work.reading_of(matter, _searched(site, matter), read) if read in readable else None
    rows = rows_of(matter.result.claims) if matter.result else ()
    strips = dict(matter.strips)
    if reading and read in strips:
        strips[read] = [reading.cells[row.id, read].verdict for row in rows]
    judged = {(edit.reference, edit.row): edit.verdict for edit in matter.edits()}
    strips = {
        each: [judged.get((each, row.id)) or verdict for row, verdict in zip(rows, verdicts, strict=True)]
        for each, verdicts in strips.items()
    }
    shown: dict[str, object] = {
        "reading": reading,
        "fields": list(fields_of(reading)) if reading else [],
        "rows": rows,
        "strips": strips,
    }
    about = {"key": key, "matter": matter, "version": version, "is_stale": _is_stale(matter), "readable": readable}
    return page(request, "search.html", indices=names, fault=fault, **about, **shown)


@router.get("/chart")
def chart_page(key: str, request: Request, site: TheSite) -> Response:
    matter, version = site.matters.open(key)
    tables = (
        ChartTables(work.chart_of(matter, _searched(site, matter)), language_of(request)) if matter.result else None
    )
    return page(
        request, "chart.html", key=key, matter=matter, version=version, is_stale=_is_stale(matter), tables=tables
    )


@router.get("/report.{form}")
def report(key: str, form: Literal["html", "docx", "xlsx"], request: Request, site: TheSite) -> Response:
    matter, _ = site.matters.open(key)
    chart = work.chart_of(matter, _searched(site, matter))
    marks = {one.label: (one.mark, one.note) for one in matter.assessments.values() if one.mark or one.note}
    content = render_report(form, chart, matter.result, language=language_of(request), marks=marks)
    disposition = f"attachment; filename*=UTF-8''{quote(matter.name, safe='')}.{form}"
    return Response(content, headers={"Content-Disposition": disposition}, media_type="application/octet-stream")


def _searched(site: Site, matter: Matter) -> Index:
    return site.index(matter.result.log.index if matter.result else matter.settings.index)


def _is_stale(matter: Matter) -> bool:
    try:
        claims = work.challenged(matter)
    except InputError:
        return True
    return bool(matter.result and (claims != matter.result.claims or matter.settings != matter.searches[-1].settings))
