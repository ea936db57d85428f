"""Papers from tables and the exports of CNKI, the Web of Science, Scopus, Lens, OpenAlex and reference managers."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TypeVar, cast

from esbench.errors import InputError
from esbench.formats import cells, paper_cells
from esbench.formats.date_orders import DateOrders
from esbench.formats.decoding import TextStream
from esbench.formats.header_row import header_key
from esbench.formats.items import Notice, ReadOptions, Rejected, Source
from esbench.formats.paper_columns import NAMES, Headers
from esbench.formats.paper_openalex import is_work, work_as_row
from esbench.formats.paper_tagged import dialect_of, tagged_rows
from esbench.formats.reading import read_paths
from esbench.formats.rows import Row, RowItem, open_table
from esbench.patents.dates import AmbiguousDateError
from esbench.patents.paper import Paper, PaperDate, doi_in, earlier, made_id

MAX_PAPER_CHARACTERS = 1_000_000
_MAX_ID_BYTES = 512
_MARKUP = re.compile(r"</?(?:jats:\w+|su[bp]|inf|[ibp]|em|scp)>|<正>|\[No abstract available\]")
_PATENT_HEADERS = {"publicationnumber", "applicationnumber", "公开号", "公开公告号", "申请号"}
_Value = TypeVar("_Value")


@dataclass(frozen=True)
class FoundPaper:
    paper: Paper
    file: str
    place: str


PaperItem = FoundPaper | Rejected | Notice


def read_papers(paths: Sequence[Path], options: ReadOptions) -> Iterator[PaperItem]:
    """Every paper in these files, folders and archives. What cannot be read is yielded as `Rejected`."""
    for field in options.columns:
        if field not in NAMES["table"]:
            raise InputError(f"--column has no field {field!r} for papers; use one of {', '.join(NAMES['table'])}.")
    return cast("Iterator[PaperItem]", read_paths(paths, options, reader="papers"))


def read(source: Source, options: ReadOptions) -> Iterator[PaperItem]:
    """The papers of one file. A date or number that cannot be read is left unknown and reported: the paper stays."""
    headers, items = _open(source, options)
    layout = lru_cache(256)(headers.layout)
    orders = DateOrders(lambda: (row for row in _open(source, options)[1] if isinstance(row, Row)), options.date_order)
    unread: Counter[str] = Counter()
    examples: dict[str, str] = {}
    for item in items:
        if not isinstance(item, Row):
            yield item
            continue
        try:
            values = work_as_row(item.values) if is_work(item.values) else item.values
            record = _Record(values, layout(tuple(values)), orders, pads_dates=_pads_dates(item.values))
            yield FoundPaper(record.paper(), source.name, item.place)
        except InputError as error:
            yield Rejected(source.name, item.place, str(error), dict(item.values))
        else:
            unread.update(record.faults.keys())
            examples = {header: f"{item.place}: {fault}" for header, fault in record.faults.items()} | examples
    yield from (Notice(source.name, message) for message in orders.messages())
    for header, count in unread.items():
        yield Notice(source.name, f"{count:,} value(s) of {header!r} were left unknown ({examples[header]}).")


def _open(source: Source, options: ReadOptions) -> tuple[Headers, Iterator[RowItem]]:
    text = TextStream(source.stream, options.encoding)
    head = text.head(2**12)
    if "\0" not in head and (dialect := dialect_of(head)):

        def rows() -> Iterator[RowItem]:
            yield from tagged_rows(text, dialect)
            if text.note:
                yield Notice(source.name, text.note)

        return Headers(dialect.section), rows()
    general, tags = Headers("table", options.columns), Headers("web_of_science", options.columns)
    table = open_table(source, lambda header: general.is_known(header) or tags.is_known(header), options.encoding)
    keys = set(map(header_key, table.headers))
    if keys & _PATENT_HEADERS:
        raise InputError("It holds patents, not papers; ingest it without --papers.")
    headers = tags if "ti" in keys else general
    if not is_work(dict.fromkeys(table.headers)):
        headers.require(table.headers, "title")
    return headers, table.items


def _pads_dates(values: Mapping[str, object]) -> bool:
    """Lens and OpenAlex write a year as its first of January, and a month as its first day."""
    return is_work(values) or "Lens ID" in values


class _Record:
    def __init__(
        self, values: Mapping[str, object], layout: Mapping[str, Sequence[str]], orders: DateOrders, pads_dates: bool
    ) -> None:
        self._cells = {
            field: {header: values[header] for header in headers if not paper_cells.is_empty(values[header])}
            for field, headers in layout.items()
        }
        self._orders = orders
        self._pads_dates = pads_dates
        self.faults: dict[str, str] = {}

    def paper(self) -> Paper:
        title, abstract, published = self._text("title"), self._text("abstract"), self._published()
        if not title and not abstract:
            raise InputError("It has no title and no abstract; add one.")
        authors = self._first("authors", paper_cells.as_authors) or []
        own_id = self._text("id")
        paper = Paper(
            id=doi_in(self._text("doi")) or doi_in(own_id) or own_id or made_id(title or abstract, published, authors),
            title=title,
            abstract=abstract,
            keywords=self._all("keywords", cells.as_list),
            authors=tuple(dict.fromkeys(authors)),
            institutions=self._all("institutions", paper_cells.as_institutions),
            journal=self._text("journal"),
            issn=self._all("issn", paper_cells.as_issns),
            published=published,
            citations=self._first("citations", paper_cells.as_count),
            impact=self._first("impact", paper_cells.as_impact),
            language=self._text("language").strip(";"),
        )
        return _checked(paper)

    def _published(self) -> PaperDate | None:
        year = self._date("year")
        return earlier(self._date("date", year) or year, self._date("online"))

    def _date(self, field: str, year: PaperDate | None = None) -> PaperDate | None:
        """`year` completes a date that has none, such as `MAR 4`."""
        for header, value in self._cells.get(field, {}).items():
            lacks_year = isinstance(value, str) and not re.search(r"\d{4}", value)
            try:
                day = self._in_order(header, f"{value} {year.year}" if year and lacks_year else value)
            except InputError as error:
                self.faults[header] = str(error).rstrip(".")
                continue
            return (
                PaperDate(day.year, None if day.month == 1 else day.month) if self._pads_dates and day.day == 1 else day
            )
        return None

    def _in_order(self, header: str, value: object) -> PaperDate:
        with suppress(AmbiguousDateError):
            return paper_cells.as_paper_date(value)
        try:
            return paper_cells.as_paper_date(value, self._orders.of(header))
        except InputError as error:
            self.faults[header] = f"only the year is kept, as {str(error).rstrip('.')}"
            return paper_cells.as_rough_date(str(value))

    def _text(self, field: str) -> str:
        return " ".join(cells.tidy(_MARKUP.sub("", self._first(field, cells.as_text) or "")).split())

    def _first(self, field: str, convert: Callable[[object], _Value]) -> _Value | None:
        return next(self._converted(field, convert), None)

    def _all(self, field: str, convert: Callable[[object], list[str]]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(item for items in self._converted(field, convert) for item in items))

    def _converted(self, field: str, convert: Callable[[object], _Value]) -> Iterator[_Value]:
        for header, value in self._cells.get(field, {}).items():
            try:
                yield convert(value)
            except InputError as error:
                self.faults[header] = str(error).rstrip(".")


def _checked(paper: Paper) -> Paper:
    text = "".join("".join(value) for value in vars(paper).values() if isinstance(value, str | tuple))
    if len(text) > MAX_PAPER_CHARACTERS:
        raise InputError(f"It has over {MAX_PAPER_CHARACTERS:,} characters; shorten its text.")
    if re.search("[\ud800-\udfff]", text):
        raise InputError("Its text has a broken character (half a surrogate pair); correct it.")
    if len(paper.id.encode()) > _MAX_ID_BYTES:
        raise InputError(f"Its id has over {_MAX_ID_BYTES} bytes; give a DOI or a shorter id.")
    return paper
