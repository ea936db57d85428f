"""The whole work product as a file: claims and dates, grounds, chart, hits and the search log."""

import json
import os
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from datetime import date
from pathlib import Path

from esbench.chart.results import Chart
from esbench.errors import InputError
from esbench.patents.message import Language
from esbench.patents.text import script_of
from esbench.reports.chart_tables import ChartTables, Phrases
from esbench.reports.document import Box, Document, Run, Section, Table, box
from esbench.search.results import Hit, PaperHit, SearchResult

FORMATS = ("html", "docx", "xlsx", "json")
# For a document's number, the searcher's mark (X, Y, A, irrelevant or none) and note.
Marks = Mapping[str, tuple[str, str]]


def write_report(
    path: str | os.PathLike[str], chart: Chart, search: SearchResult | None = None, *, language: Language | None = None
) -> None:
    """Write a chart, with the search behind it, as .html, .docx, .xlsx or .json, by default in its language."""
    Path(path).write_bytes(render_report(report_format(Path(path)), chart, search, language=language))


def report_format(path: Path) -> str:
    if (form := path.suffix.lower()[1:]) not in FORMATS:
        raise InputError(f"The name {path} tells no format; end it in .html, .docx, .xlsx or .json.")
    if not path.parent.is_dir():
        raise InputError(f"The folder {path.parent} does not exist; create it or choose another.")
    return form


def render_report(
    form: str, chart: Chart, search: SearchResult | None, *, language: Language | None, marks: Marks | None = None
) -> bytes:
    if form == "json":
        record = (search.to_record() if search else {}) | {"format_version": 1, "chart": chart.to_record()}
        record["claim_texts"] = {claim.number: claim.text for claim in chart.claims.live}
        return json.dumps(record, ensure_ascii=False, indent=1).encode(errors="backslashreplace")
    document = compose(chart, search, language or language_of(chart), marks or {})
    if form == "docx":
        from esbench.reports.document_docx import as_docx

        return as_docx(document)
    if form == "xlsx":
        from esbench.reports.document_xlsx import as_xlsx

        return as_xlsx(document)
    from esbench.reports.document_html import as_html

    return as_html(document).encode()


def language_of(chart: Chart) -> Language:
    return "zh" if script_of(" ".join(claim.text for claim in chart.claims.live)) == "chinese" else "en"


def compose(chart: Chart, search: SearchResult | None, language: Language, marks: Marks) -> Document:
    tables = ChartTables(chart, language)
    say = tables.say
    claims = [[box(str(claim.number)), box(claim.text)] for claim in chart.claims.live]
    parts: dict[str, list[Table | Run]] = {
        "claims_and_dates": [_facts(_dates(chart, search, say)), Table(say.header("claim", "text"), claims, (8, 92))],
        "grounds": [tables.grounds()],
        "references": [tables.references()],
        "heat_map": [Run(say("legend"), "faint"), tables.heat_map()],
        "chart": [tables.cells()],
    }
    if marks:
        rows = [
            [box(key), box(say(mark) if mark == "irrelevant" else mark), box(note)]
            for key, (mark, note) in marks.items()
        ]
        parts["assessments"] = [Table(say.header("document", "mark", "note"), rows, (20, 10, 70))]
    if search:
        header = say.header("", "document", "title_and_passage", "standing")
        parts["hits"] = [Table(header, [_hit(hit, say) for hit in search.hits], (4, 16, 50, 30))]
        if search.papers:
            parts["papers"] = [Table(header, [_paper(hit, say) for hit in search.papers], (4, 16, 50, 30))]
    parts["log"] = [_facts(_log(chart, search, say))]
    notice = [Run(note.text(language), "warning") for note in chart.notes[-2:]]
    sections = [Section(say(key), blocks) for key, blocks in parts.items()]
    return Document(say("title" if search else "chart_title"), language, notice, sections)


def _facts(facts: Iterator[tuple[str, Box]]) -> Table:
    return Table([], [[box(Run(name, "bold")), value] for name, value in facts], (20, 80))


def _dates(chart: Chart, search: SearchResult | None, say: Phrases) -> Iterator[tuple[str, Box]]:
    if search and search.target and search.target.label:
        yield say("patent"), box(f"{search.target.label} {search.target.title}")
    yield say("filing_date"), box(str(chart.dates.filing or say("not_given")))
    yield say("priority_date"), box(str(chart.dates.priority or say("not_given")))
    yield say("law"), box(say(f"law_{chart.dates.law}"))
    yield say("written"), box(str(date.today()))


def _hit(hit: Hit, say: Phrases) -> list[Box]:
    record, passage = hit.publication, hit.passage
    members = (one.publication.label + f" ({say('no_ground')})" * (not one.standing.grounds) for one in hit.family)
    quote = []
    if passage and passage.field != "title":
        quote = [Run(f"{passage.place(record).text(say.language)}: ", "faint"), Run(passage.quote(record))]
    family = Run(say("family", members=", ".join(members)) if hit.family else "", "faint")
    return [
        box(str(hit.rank)),
        say.document(record, Run("; ".join(record.applicants[:3]), "faint")),
        box(Run(record.title, "bold"), quote, family),
        say.standing(hit.standing, *(flag.text(say.language) for flag in hit.flags)),
    ]


def _paper(hit: PaperHit, say: Phrases) -> list[Box]:
    paper = hit.paper
    source = Run(" · ".join(filter(None, ("; ".join(paper.authors[:6]), paper.journal))), "faint")
    inventor = [say("same_name", name=hit.inventor.in_paper)] if hit.inventor else []
    return [
        box(str(hit.rank)),
        box(Run(paper.id, "bold"), str(paper.published or say("no_date"))),
        box(Run(paper.title, "bold"), source, paper.abstract),
        say.standing(hit.standing, *inventor),
    ]


def _log(chart: Chart, search: SearchResult | None, say: Phrases) -> Iterator[tuple[str, Box]]:
    if search:
        log = search.log
        size = say("index_size", name=log.index, total=log.publications, embedded=log.embedded, searched=log.searched)
        yield say("index"), box(size)
        yield (
            say("settings"),
            box(_listed({name: value for name, value in log.settings.items() if name != "retrievers"})),
        )
        yield say("filters"), box(_listed(asdict(search.filters)) or say("nothing"))
        left = [say(f"left_{cause}", count=count) for cause, count in log.left_out.items()]
        yield say("left_out"), box(*[*left, *log.excluded] or [say("nothing")])
        for one in log.lists:
            yield say("query", name=one.name, weight=one.weight, found=one.found), box(Run(one.query, "faint"))
    for second in chart.second_searches:
        yield say("second_search", rows=", ".join(second.rows)), box(", ".join(second.found) or say("nothing"))
    if chart.model:
        yield say("model"), box(chart.model)
    notes = (*(search.notes if search else ()), *chart.notes)
    yield say("notes"), box(*chart.claims.notes, *(note.text(say.language) for note in notes))


def _listed(values: Mapping[str, object]) -> str:
    texts = {name: ", ".join(value) if isinstance(value, list | tuple) else value for name, value in values.items()}
    return "; ".join(f"{name} = {text}" for name, text in texts.items() if text)
