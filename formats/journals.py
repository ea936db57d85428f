"""A table of journals and their impact: SCImago's, the Journal Citation Reports', or the user's own."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from esbench.errors import InputError
from esbench.formats import cells, paper_cells
from esbench.formats.items import Notice, Rejected, Source
from esbench.formats.paper_columns import Headers
from esbench.formats.rows import Row, open_table
from esbench.patents.names import unaccented
from esbench.patents.paper import Paper


@dataclass(frozen=True)
class Journals:
    """Impact by ISSN and by name. `left` is what reading the table could not take, or had to remark."""

    impacts: dict[str, float]
    left: list[Rejected | Notice]

    def with_impact(self, paper: Paper) -> Paper:
        keys = (*paper.issn, _name_key(paper.journal))
        return replace(paper, impact=next((self.impacts[key] for key in keys if key in self.impacts), paper.impact))


def read_journals(path: Path, encoding: str | None = None) -> Journals:
    """Of several rows for a journal, that of the latest year counts, or else the first."""
    headers = Headers("journals")
    dated: dict[str, tuple[float, float]] = {}
    left: list[Rejected | Notice] = []
    try:
        with path.open("rb") as stream:
            table = open_table(Source(str(path), stream), headers.is_known, encoding)
            layout = headers.layout(table.headers)
            headers.require(table.headers, "impact", "issn" if "issn" in layout else "journal")
            for item in table.items:
                try:
                    _add(item, layout, dated) if isinstance(item, Row) else left.append(item)
                except InputError as error:
                    assert isinstance(item, Row)
                    left.append(Rejected(str(path), item.place, f"{error}; correct it.", dict(item.values)))
    except InputError as error:
        raise InputError(f"{path} is not a table of journals. {error}") from None
    return Journals({key: impact for key, (_, impact) in dated.items()}, left)


def _add(row: Row, layout: dict[str, list[str]], dated: dict[str, tuple[float, float]]) -> None:
    def values(field: str) -> list[object]:
        return [row.values[name] for name in layout.get(field, ()) if not paper_cells.is_empty(row.values.get(name))]

    if not values("impact"):
        return
    entry = max(map(paper_cells.as_count, values("year")), default=0), paper_cells.as_impact(values("impact")[0])
    keys = [issn for value in values("issn") for issn in paper_cells.as_issns(value)]
    for key in filter(None, [*keys, *(_name_key(cells.as_text(name)) for name in values("journal"))]):
        if key not in dated or entry[0] > dated[key][0]:
            dated[key] = entry


def _name_key(name: str) -> str:
    return "".join(word for word in re.findall(r"\w+", unaccented(name).casefold()) if word not in ("the", "and"))
