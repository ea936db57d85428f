"""A search's hits as a terminal table and as CSV."""

import csv
import io
from collections.abc import Iterator

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from esbench.reports.spreadsheet_text import inert
from esbench.reports.terminal import plain
from esbench.search.results import Hit, PaperHit, SearchResult

_QUOTED_COLUMNS = 260
_MARKS = {"P": "P", "E": "E", "undated": "?"}


def print_table(result: SearchResult, *, explain: bool = False) -> None:
    console = Console(highlight=False)
    _print_hits(console, result, explain)
    if result.log.settings.get("papers"):
        _print_papers(console, result.papers)


def _print_papers(console: Console, papers: tuple[PaperHit, ...]) -> None:
    table = Table("#", Column("Paper", overflow="fold"), "Published", box=box.SIMPLE_HEAD, leading=1, pad_edge=False)
    for hit in papers:
        lines = [plain(hit.paper.title, _QUOTED_COLUMNS, "bold"), plain(f"{hit.paper.id} {hit.paper.journal}")]
        warnings = [*[hit.standing.reason] * (hit.standing.category in _MARKS), *hit.standing.conditions]
        lines += [plain(str(message), style="yellow") for message in warnings]
        if match := hit.inventor:
            lines.append(
                plain(f"{match.in_paper} may be the inventor {match.in_patent}: {match.certainty.name.lower()}.")
            )
        table.add_row(str(hit.rank), Text("\n").join(lines), str(hit.paper.published or "no date"))
    console.print(table if papers else "No paper was found.")


def _print_hits(console: Console, result: SearchResult, explain: bool) -> None:
    if not result.hits:
        console.print(f"No document was found among the {result.log.searched:,} that the dates and filters admit.")
        return
    columns = [Column("#", justify="right", no_wrap=True), Column("Document", overflow="fold", min_width=16)]
    columns += [Column("Title and best passage", overflow="fold", ratio=1), Column("Rank in", no_wrap=True)]
    table = Table(*columns, box=box.SIMPLE_HEAD, pad_edge=False, expand=True, leading=1, show_edge=False)
    for hit in result.hits:
        day = f"{hit.publication.publication_date or 'no date'} {_MARKS.get(hit.standing.category, '')}"
        document = [plain(hit.publication.label, style="bold"), plain(day), plain(" ".join(hit.standing.grounds))]
        ranks = (f"{name} {rank}" + f" {hit.shares[name]:.0%}" * explain for name, rank in hit.ranks.items())
        lines = Text("\n").join
        table.add_row(str(hit.rank), lines(document), lines(_details(hit)), lines(map(plain, ranks)))
    console.print(table)
    console.print(f"Searched {result.log.searched:,} of the {result.log.publications:,} documents in the index.")


def explanation(result: SearchResult) -> str:
    lists = [f"{one.name} (weight {one.weight:.2g}, found {one.found:,}): {one.query}" for one in result.log.lists]
    rule = f"A document scores the sum of weight / ({result.log.settings['k']:g} + rank) over these lists."
    return "\n\n".join(plain(line).plain for line in [rule, *lists])


def as_csv(result: SearchResult) -> str:
    names = [one.name for one in result.log.lists]
    columns = "rank publication_number publication_date title category grounds reason conditions flags family"
    rows: list[list[object]] = [[*columns.split(), "citation", "quote", "score", *(f"rank_{name}" for name in names)]]
    for hit in result.hits:
        record = hit.to_record()
        record["family"] = [member.publication.label for member in hit.family]
        values = [record[name] for name in columns.split()]
        values += [(record["passage"] or {}).get(name) for name in ("citation", "quote")]
        values += [record["score"], *map(hit.ranks.get, names)]
        rows.append(["; ".join(value) if isinstance(value, list) else value for value in values])
    for paper in result.papers:
        record = paper.to_record()
        record |= {"publication_number": record["id"], "publication_date": record["published"], "flags": "paper"}
        rows.append(["; ".join(v) if isinstance(v, list) else v for v in map(record.get, columns.split())])
    stream = io.StringIO()
    csv.writer(stream).writerows([inert(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    return stream.getvalue()


def _details(hit: Hit) -> Iterator[Text]:
    publication, passage = hit.publication, hit.passage
    yield plain(publication.title or "(no title)", _QUOTED_COLUMNS, "bold")
    if passage and passage.field != "title":
        yield plain(f"{passage.citation(publication)}: {passage.quote(publication)}", _QUOTED_COLUMNS)
    if hit.standing.category in _MARKS:
        yield plain(str(hit.standing.reason), style="yellow")
    for message in (*hit.standing.conditions, *hit.flags):
        yield plain(str(message), style="yellow")
    if hit.family:
        members = (one.publication.label + " (not prior art)" * (not one.standing.grounds) for one in hit.family)
        yield plain(f"Family: {', '.join(members)}", style="dim")
