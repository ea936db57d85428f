"""Patent records from tables: esbench's own, and the exports of search vendors."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import fields
from datetime import date, time, timedelta
from functools import lru_cache
from itertools import chain, islice

from esbench.errors import InputError
from esbench.formats import cells
from esbench.formats.columns import Columns
from esbench.formats.date_orders import DateOrders
from esbench.formats.header_row import SEARCHED_ROWS
from esbench.formats.items import Found, Item, Notice, ReadOptions, Rejected, Source
from esbench.formats.nested import flatten
from esbench.formats.row_fields import RowReader
from esbench.formats.rows import Row, Table, open_table
from esbench.patents.publication import LIST_FIELDS, Publication

_LISTS = {*LIST_FIELDS, "conflicting_dates"}
_RECORD_KEYS = {field.name for field in fields(Publication)} | {"identified_by"}
_EXAMPLES = 3
_LEFT = {
    "numbers": "name several numbers, of which one was taken",
    "date": "were left without a publication date, since their dates may be another publication's",
    "filing date": "were left without a filing date, since they give several",
    "application": "have an application number that was not taken",
}


def read(source: Source, options: ReadOptions) -> Iterator[Item]:
    """Every row of a table, as a record or as the reason why it is none, and then what the user should know.

    A file that is no table of patents is rejected as a whole. Raises `InputError` if `options` names no field.
    """
    reader = _TableReader(source, options)
    try:
        yield from reader.items()
    except InputError as error:
        yield Rejected(source.name, "", str(error))


class _TableReader:
    def __init__(self, source: Source, options: ReadOptions) -> None:
        self._source = source
        self._options = options
        self._columns = Columns(options.columns)
        self._layout = lru_cache(256)(self._columns.layout)
        self._orders = DateOrders(self._rows, options.date_order)
        self._unused: dict[str, None] = {}
        self._spare: dict[str, str] = {}
        self._left: Counter[str] = Counter()
        self._examples: dict[str, list[str]] = {}

    def items(self) -> Iterator[Item]:
        table = self._open()
        first = list(islice(table.items, SEARCHED_ROWS))
        keys = [key for row in first if isinstance(row, Row) for key in self._flat(row, table)]
        if headers := list(dict.fromkeys(keys or table.headers)):
            self._columns.check(headers)
        if all(isinstance(item, Notice) for item in first):
            yield Notice(self._source.name, "It has no rows.")
        for item in chain(first, table.items):
            yield self._item(item, table) if isinstance(item, Row) else item
        for message in self._messages():
            yield Notice(self._source.name, message)

    def _open(self) -> Table:
        return open_table(self._source, self._columns.is_known, self._options.encoding)

    def _flat(self, row: Row, table: Table) -> Mapping[str, object]:
        if table.typed and any(
            type(value) is dict or (type(value) is list and value and type(value[0]) is dict)
            for value in row.values.values()
        ):
            return flatten(row.values, self._columns.nested)
        return row.values

    def _item(self, row: Row, table: Table) -> Item:
        if table.typed and not self._options.columns and (written := _as_written(row.values)):
            return Found(written, self._source.name, row.place)
        values = self._flat(row, table)
        layout = self._layout(tuple(values))
        reader = RowReader(values, layout, table.typed, self._orders.of)
        try:
            publication = reader.publication()
        except InputError as error:
            content = {header: _printable(value) for header, value in row.values.items()}
            return Rejected(self._source.name, row.place, str(error), content)
        for header in layout.unused:
            if header not in self._unused and not cells.is_blank(values[header]):
                self._unused[header] = None
        for header, better in layout.spare.items():
            if header not in self._spare and not cells.is_blank(values[header]) and not cells.is_blank(values[better]):
                self._spare[header] = better
        for kind, example in reader.left:
            self._left[kind] += 1
            if self._left[kind] <= _EXAMPLES:
                self._examples.setdefault(kind, []).append(f"{row.place}: {example[:200]}")
        return Found(publication, self._source.name, row.place)

    def _rows(self) -> Iterator[Row]:
        table = self._open()
        return (Row(item.place, self._flat(item, table)) for item in table.items if isinstance(item, Row))

    def _messages(self) -> Iterator[str]:
        yield from self._orders.messages()
        for kind, count in self._left.items():
            more = "; and more" if count > _EXAMPLES else ""
            yield f"{count:,} row(s) {_LEFT[kind]} ({'; '.join(self._examples[kind])}{more})."
        if self._spare:
            pairs = ", ".join(f"{better!r} over {header!r}" for header, better in self._spare.items())
            yield f"Where a row has both, took {pairs}; --column FIELD=HEADER chooses another."
        if self._unused:
            yield f"Columns not used: {', '.join(self._unused)}; --column FIELD=HEADER reads one."


def _as_written(values: Mapping[str, object]) -> Publication | None:
    """The record unchanged, if it is what `Publication.to_record` writes."""
    if "identified_by" not in values or values.keys() - {"claim_count"} != _RECORD_KEYS:
        return None
    for name in _RECORD_KEYS:
        value = values[name]
        if name in _LISTS:
            if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
                return None
        elif value is not None and not isinstance(value, str):
            return None
    try:
        publication = Publication.from_record(values)
        _ = publication.id
    except (InputError, ValueError):
        return None
    return publication if publication.identified_by == values["identified_by"] else None


def _printable(value: object) -> object:
    return str(value) if isinstance(value, date | time | timedelta | bytes) else value
