"""A system's ranked lists, from the benchmark's JSON, a TREC run or a table."""

import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from esbench.errors import InputError
from esbench.evaluate import trec
from esbench.evaluate.case_rows import case_id
from esbench.evaluate.columns import WORKBOOK_SIGNATURES, read_columns
from esbench.evaluate.listing import listed
from esbench.formats.cells import as_numbers
from esbench.formats.decoding import TextStream

# The id as the file spells it, where it first stands, and its value.
_Entry = tuple[object, str, object]


@dataclass(frozen=True)
class Results:
    """Each case's numbers as spelled, best first. `unknown_cases` has the place of each id that no case has."""

    name: str
    lists: Mapping[str, Sequence[str]]
    unknown_cases: Mapping[str, str]
    notes: tuple[str, ...] = ()


def read_results(path: Path, known: Collection[str]) -> Results:
    """The content tells the format, whatever the file's name."""
    if not path.is_file():
        raise InputError(f"{path} is not a file; give the results as JSON, a TREC run, CSV or XLSX.")
    try:
        entries, notes = _entries(path)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    return _checked(str(path), entries, known, notes)


def results_of(name: str, lists: Mapping[str, Sequence[str]], known: Collection[str]) -> Results:
    return _checked(name, _numbered(lists.items()), known, ())


def _entries(path: Path) -> tuple[list[_Entry], tuple[str, ...]]:
    with path.open("rb") as stream:
        signature = stream.read(4)
        if signature == b"PAR1":
            raise InputError("it is Parquet, as cases are; give the results as JSON, a TREC run, CSV or XLSX.")
        if signature in WORKBOOK_SIGNATURES:
            return _table(path), ()
        text = TextStream(stream)
        head = text.head(2**16).lstrip()
        if not head:
            raise InputError("it is empty; run the search again.")
        if head.startswith(("{", "[")):
            return _json(text.read()), ()
        if trec.is_run(head):
            lists, notes = trec.read_run(text)
            return [(case, f"line {line}", numbers) for case, line, numbers in lists], notes
    return _table(path), ()


class _Pairs(tuple[tuple[str, object], ...]):
    """A JSON object with its repeated keys, which a dict would drop."""


def _json(text: str) -> list[_Entry]:
    shape = 'write it as {"<data_id>": [numbers, best first]}'
    try:
        document = json.loads(text, object_pairs_hook=_Pairs)
    except (ValueError, RecursionError) as error:
        raise InputError(f"it is not valid JSON ({error}); {shape}.") from error
    if not isinstance(document, _Pairs):
        raise InputError(f"it is a JSON list; {shape}.")
    return _numbered(document)


def _numbered(pairs: Iterable[tuple[object, object]]) -> list[_Entry]:
    return [(case, f"entry {entry}", numbers) for entry, (case, numbers) in enumerate(pairs, 1)]


def _table(path: Path) -> list[_Entry]:
    """A case's rows are ordered by their rank, or else their score, or else as they stand."""
    cases: dict[str, list[tuple[float, int, list[str]]]] = {}
    ranked: dict[tuple[str, float], int] = {}
    for row, cells in read_columns(path, ("case", "number"), ("rank", "score")):
        case, numbers = case_id(cells["case"]), as_numbers(cells["number"])
        if numbers and not case:
            raise InputError(f"row {row} has a number but no case; write the case on every row.")
        order = _order(row, cells) if numbers else 0.0
        if numbers and "rank" in cells and (first := ranked.setdefault((case, order), row)) != row:
            raise InputError(f"row {row}: case {case} already has rank {order:g} at row {first}; keep one list a case.")
        if case:
            cases.setdefault(case, []).append((order, row, numbers))
    return [
        (case, f"row {rows[0][1]}", [number for *_, numbers in sorted(rows) for number in numbers])
        for case, rows in cases.items()
    ]


def _order(row: int, cells: Mapping[str, str]) -> float:
    for column, sign in (("rank", 1), ("score", -1)):
        if column in cells:
            # Neither needs a thousands separator, but a score may have a decimal comma.
            value = trec.as_number(cells[column].replace(",", "." if column == "score" else ""))
            if value is None:
                raise InputError(f"row {row}: the {column} {cells[column][:40]!r} is not a number; correct it.")
            return sign * value
    return 0.0


def _checked(name: str, entries: Iterable[_Entry], known: Collection[str], notes: tuple[str, ...]) -> Results:
    lists: dict[str, Sequence[str]] = {}
    places: dict[str, str] = {}
    for spelled, place, value in entries:
        case = case_id(spelled)
        if case in places:
            raise InputError(f"{name}, {place}: case {case} was already given at {places[case]}; keep one of them.")
        places[case] = place
        lists[case] = _numbers(value, f"{name}, {place}: case {case}")
    unknown = {case: place for case, place in places.items() if case not in known}
    if unknown and len(unknown) == len(lists):
        raise InputError(
            f"{name} names only unknown cases ({listed(unknown)}), where the cases are {listed(known)}; "
            "give the cases that it was run on."
        )
    return Results(name, {case: numbers for case, numbers in lists.items() if case in known}, unknown, notes)


def _numbers(value: object, place: str) -> Sequence[str]:
    """Null is a failed case, and a null or blank item is no result."""
    if value is None:
        return []
    if isinstance(value, list | tuple) and not isinstance(value, _Pairs):
        types = set(map(type, value))
        if all(issubclass(kind, str | None) for kind in types):
            return list(filter(str.strip, filter(None, value)))
    raise InputError(f'{place} is not a list of numbers as text; write it as ["CN102890692A", ...].')
