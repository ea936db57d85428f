"""Patents to be scored, with the columns that a table of them may add: score, split, field and four indicators."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Literal

from esbench.errors import InputError
from esbench.formats import cells, paper_cells
from esbench.formats.columns import Columns, check_columns
from esbench.formats.decoding import decode
from esbench.formats.items import Found, Notice, ReadOptions, Rejected, Source
from esbench.formats.paper_columns import NAMES, Headers
from esbench.formats.reading import read_paths
from esbench.formats.rows import Row, open_table
from esbench.patents.paper_portfolio import INDICATORS, Indicators, RatedPatent

_SPLITS: dict[str, Literal["train", "test"]] = {
    **dict.fromkeys(("train", "training", "训练", "训练集"), "train"),
    **dict.fromkeys(("test", "testing", "测试", "测试集"), "test"),
}
_Item = RatedPatent | Rejected | Notice


def read_portfolio(path: Path, options: ReadOptions) -> Iterator[_Item]:
    """The patents of any file or folder that `ingest` reads. Those in a table come with their ratings."""
    own = {field: header for field, header in options.columns.items() if field in NAMES["portfolio"]}
    options = replace(options, columns={field: name for field, name in options.columns.items() if field not in own})
    check_columns(options.columns)
    ratings: dict[str, Mapping[str, object]] | None = None
    for item in read_paths([path], options):
        if isinstance(item, Found):
            if ratings is None:
                ratings = _ratings(path, own, options) if item.file == str(path) else {}
            try:
                yield _rated(item, ratings.get(item.place, {}))
            except InputError as error:
                yield Rejected(item.file, item.place, str(error), dict(ratings[item.place]))
        # The reader of patents takes the ratings for columns that nothing uses.
        elif not (isinstance(item, Notice) and item.message.startswith("Columns not used")):
            yield item


def read_glossary(path: Path, encoding: str | None = None) -> list[str]:
    """The terms of a text file, a line each or parted by `;`, commas or tabs. # starts a comment line."""
    text = decode(path.read_bytes(), encoding).text
    lines = (line for line in text.splitlines() if not line.lstrip().startswith("#"))
    terms = [term for line in lines for part in re.split(r"[;；，、\t]|,(?!\d)", line) if (term := part.strip(' "'))]
    if "\0" in text or not terms:
        raise InputError(f"{path} is not a glossary; save it as text, with a term on each line.")
    return terms


def _ratings(path: Path, choices: Mapping[str, str], options: ReadOptions) -> dict[str, Mapping[str, object]]:
    """For each row's place, its filled cells by field."""
    headers = Headers("portfolio", choices)
    with path.open("rb") as stream:
        try:
            table = open_table(Source(str(path), stream), Columns(options.columns).is_known, options.encoding)
        except InputError:
            return {}
        headers.require(table.headers)
        ratings: dict[str, Mapping[str, object]] = {}
        for row in (item for item in table.items if isinstance(item, Row)):
            values = {field: row.values[names[0]] for field, names in headers.layout(row.values).items()}
            ratings[row.place] = {field: value for field, value in values.items() if not paper_cells.is_empty(value)}
    return ratings


def _rated(found: Found, values: Mapping[str, object]) -> RatedPatent:
    split = cells.as_text(values.get("split", "")).lower()
    if split and split not in _SPLITS:
        raise InputError(f"Its split is {split[:40]!r}; write train or test.")
    try:
        score = paper_cells.as_number(values["score"]) if "score" in values else None
        indicators = _indicators(values)
    except InputError as error:
        raise InputError(f"{error}; correct it, or leave the cell empty.") from None
    if score is not None and not 0 <= score <= 100:
        raise InputError(f"Its score is {score:g}; give one from 0 to 100.")
    field = cells.as_text(values.get("field", "")).casefold()
    return RatedPatent(found.publication, score, _SPLITS.get(split), field, indicators)


def _indicators(values: Mapping[str, object]) -> Indicators | None:
    def judged(value: object) -> tuple[float, ...]:
        parts = value if isinstance(value, list) else re.split(r"[;；|、]|, ", cells.as_text(value).strip("{}[]"))
        return tuple(paper_cells.as_number(part) for part in parts if part != "")

    indicators = tuple(judged(values[name]) for name in INDICATORS if name in values)
    return indicators if len(indicators) == len(INDICATORS) and all(indicators) else None
