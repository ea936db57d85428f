"""Labelled cases: the evidence that a search should have found."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

from esbench.errors import InputError
from esbench.evaluate.case_rows import CaseRow, read_rows

# The misspelling is the benchmark's.
_EVIDENCE = "invalid_evdience_patent"
_GROUP_COLUMNS = {
    "core": (f"{_EVIDENCE}_role", "primary_reference"),
    "all": (_EVIDENCE,),
    "新颖性": (f"{_EVIDENCE}_legal_basis", "新颖性"),
    "创造性": (f"{_EVIDENCE}_legal_basis", "创造性"),
    "secondary": (f"{_EVIDENCE}_role", "secondary_reference"),
}
_ALWAYS_ATTRIBUTES = ("country", "ipc_main", "final_outcome")


@dataclass(frozen=True)
class Case:
    """`evidence` has the numbers of each labelled group, as spelled. `attributes` are the columns to slice by."""

    id: str
    evidence: Mapping[str, tuple[str, ...]]
    attributes: Mapping[str, str] = field(default_factory=dict)
    filing_date: date | None = None

    @property
    def country(self) -> str:
        return self.attributes.get("country", "")


def read_cases(source: str | Path) -> list[Case]:
    cases = [_case(row) for row in read_rows(source, (_EVIDENCE,))]
    if not any(numbers for case in cases for numbers in case.evidence.values()):
        raise InputError(f"No case in {source} has evidence in {_EVIDENCE}; score against the labelled file.")
    return cases


def _case(row: CaseRow) -> Case:
    scalars = [name for name, value in row.values.items() if not isinstance(value, list | dict) and name != "claims"]
    attributes = {name: row.text(name) for name in (*_ALWAYS_ATTRIBUTES, *scalars)}
    attributes |= {name: attributes[name].upper() for name in ("country", "ipc_main")}
    filing_date = None
    # Scoring needs no date, and the account of misses says when it had none.
    with suppress(InputError):
        filing_date = row.filing_date()
    return Case(row.id, {group: _numbers(row, path) for group, path in _GROUP_COLUMNS.items()}, attributes, filing_date)


def _numbers(row: CaseRow, path: tuple[str, ...]) -> tuple[str, ...]:
    numbers = row.items(*path)
    if not all(isinstance(number, str) for number in numbers):
        raise InputError(f"{row.place}: {'.'.join(path)} holds something that is not text; list patent numbers there.")
    return tuple(number.strip() for number in numbers if number.strip())
