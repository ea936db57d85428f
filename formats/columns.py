"""Which column of a table holds which field. The header names are in columns.toml."""

import re
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from importlib.resources import files

from esbench.errors import InputError
from esbench.formats.header_row import header_key
from esbench.patents.publication import Publication

_DATA = tomllib.loads(files("esbench.formats").joinpath("columns.toml").read_text(encoding="utf-8"))
_OWN_FIELDS = [field.name for field in fields(Publication)]
_OWN_KEYS = {header_key(name) for name in _OWN_FIELDS + _DATA["headers"]["derived"]}
_NUMBER_FIELDS = {"publication_number", "laid_open_number", "grant_number", "application_number"}
_BILINGUAL = re.compile(r"[A-Za-z ]+-(?=[一-鿿])")
CHOOSABLE_FIELDS = tuple(name for name in _DATA["headers"] if name not in ("conflicting_dates", "derived"))

_Meanings = dict[str, tuple[int, str]]


def _meanings(headers: Mapping[str, Sequence[str]]) -> _Meanings:
    return {header_key(name): (rank, field) for field, names in headers.items() for rank, name in enumerate(names)}


_GENERAL = _meanings(_DATA["headers"])
_VENDORS = [
    (name, set(map(header_key, vendor["when"])), _meanings(vendor.get("headers", {})))
    for name, vendor in _DATA["vendors"].items()
]
_ALL_KEYS = set(_GENERAL).union(*(meanings for _, _, meanings in _VENDORS))


@dataclass(frozen=True)
class Layout:
    """`headers` lists each field's columns, best first. `own` means that all of them have esbench's own names.

    `spare` maps each column that is read only in the absence of a better one to that one.
    """

    headers: Mapping[str, Sequence[str]]
    spare: Mapping[str, str]
    unused: Sequence[str]
    vendor: str
    own: bool


def check_columns(choices: Mapping[str, str]) -> None:
    """Raise `InputError` if a `--column FIELD=HEADER` names no field."""
    for field in choices:
        if header_key(field) not in map(header_key, CHOOSABLE_FIELDS):
            raise InputError(f"--column has no field {field!r}; use one of {', '.join(CHOOSABLE_FIELDS)}.")


class Columns:
    """The known headers, and the user's `choices` of a header for a field, which come first."""

    def __init__(self, choices: Mapping[str, str]) -> None:
        check_columns(choices)
        names = {header_key(field): field for field in CHOOSABLE_FIELDS}
        self._choices = {names[header_key(field)]: header for field, header in choices.items()}
        self._chosen = set(map(_key, choices.values()))
        paths = [name for names in _DATA["headers"].values() for name in names] + list(choices.values())
        self.nested = frozenset(header_key(path[: dot.start()]) for path in paths for dot in re.finditer(r"\.\b", path))
        """Keys of the objects that hold a known field somewhere below them."""

    def is_known(self, header: str) -> bool:
        return _key(header) in self._chosen or _known_key(header) in _ALL_KEYS

    def layout(self, headers: Iterable[str]) -> Layout:
        keys = {header: _known_key(header) for header in headers}
        vendor, _, special = next((v for v in _VENDORS if v[1] & set(keys.values())), ("", set(), {}))
        meanings = _GENERAL | special
        by_field: dict[str, list[str]] = {}
        for header in sorted((header for header in keys if keys[header] in meanings), key=lambda h: meanings[keys[h]]):
            if _key(header) not in self._chosen:
                by_field.setdefault(meanings[keys[header]][1], []).append(header)
        for field, choice in self._choices.items():
            by_field[field] = [header for header in keys if _key(header) == _key(choice)][:1]
        if "main_claim" in self._choices and "claims" not in self._choices:
            by_field.pop("claims", None)
        used = {header for names in by_field.values() for header in names}
        own = all(keys[header] in _OWN_KEYS for header in used)
        single = [names for field, names in by_field.items() if field not in ("ipc", "cpc", "derived")]
        spare = {header: names[0] for names in single for header in names[1:] if "." not in header}
        return Layout(by_field, spare, [header for header in keys if header not in used], vendor, own)

    def check(self, headers: Sequence[str]) -> None:
        """Raise `InputError`, naming the headers, unless they are those of a table of patents."""
        seen = ", ".join(header[:60] for header in headers[:40]) + (" and more" if len(headers) > 40 else "")
        layout = self.layout(headers)
        for field, choice in self._choices.items():
            if not layout.headers[field]:
                raise InputError(f"It has no column {choice!r} for --column {field}; choose one of: {seen}.")
        if set(map(header_key, headers)) & set(map(header_key, _DATA["not_patents"])):
            raise InputError(f"It holds benchmark cases, not patents ({seen}); give it to run or evaluate.")
        found = set(layout.headers)
        if not found & _NUMBER_FIELDS and not ("file_name" in found and not layout.unused):
            raise InputError(
                f"No column holds a patent number ({seen}); if one does, give --column publication_number=HEADER."
            )
        if layout.unused and found <= _NUMBER_FIELDS:
            raise InputError(f"Only its numbers are recognised ({seen}); name its text with --column title=HEADER.")


def _key(header: str) -> str:
    return header_key(header) or header.strip()


def _known_key(header: str) -> str:
    """CNKI gives each header in two languages, `PubNo-公开号`, of which the Chinese is the exact one."""
    key = header_key(header)
    return header_key(header[prefix.end() :]) if key not in _ALL_KEYS and (prefix := _BILINGUAL.match(header)) else key
