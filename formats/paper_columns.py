"""Which column or tag holds which field of a paper, a journal or a rating. The names are in paper_columns.toml."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from importlib.resources import files

from esbench.errors import InputError
from esbench.formats.header_row import header_key

NAMES: dict[str, dict[str, list[str]]] = tomllib.loads(
    files("esbench.formats").joinpath("paper_columns.toml").read_text(encoding="utf-8")
)
# CNKI writes `Title-题名`, and the Journal Citation Reports `2023 JIF`.
_PREFIX = re.compile(r"^[A-Za-z ]+-(?=[一-鿿])|^\d{4} ")


class Headers:
    """The names of one section of the file, and the user's `choices` of a header for a field, which replace them."""

    def __init__(self, section: str, choices: Mapping[str, str] | None = None) -> None:
        self._choices = dict(choices or {})
        names = NAMES[section] | {field: [header] for field, header in self._choices.items()}
        self._keys = {field: [_key(header) for header in headers] for field, headers in names.items()}
        self._known = {key for keys in self._keys.values() for key in keys}

    def is_known(self, header: str) -> bool:
        return _key(header) in self._known

    def layout(self, headers: Iterable[str]) -> dict[str, list[str]]:
        """For each field that is there, its headers, best first."""
        present = {_key(header): header for header in reversed(list(headers))}
        found = {field: [present[key] for key in keys if key in present] for field, keys in self._keys.items()}
        return {field: names for field, names in found.items() if names}

    def require(self, headers: Iterable[str], *fields: str) -> None:
        """Raise `InputError` unless there is a column for these fields and for each of the user's choices."""
        headers = list(headers)
        layout, seen = self.layout(headers), ", ".join(header[:60] for header in headers[:40])
        for field in (*self._choices, *fields):
            if field in self._choices and field not in layout:
                raise InputError(f"It has no column {self._choices[field]!r} for {field}; choose one of: {seen}.")
            if field not in layout:
                raise InputError(f"No column holds the {field} ({seen}); head the one that does {field!r}.")


def _key(header: str) -> str:
    # EndNote's tags are all punctuation.
    return header if header.startswith("%") else header_key(_PREFIX.sub("", header))
