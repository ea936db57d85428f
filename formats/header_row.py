"""Finding the header of a table among the title rows that people and vendors put above it."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

SEARCHED_ROWS = 100
_LONGEST_HEADER = 100

IsKnown = Callable[[str], bool]
"""Whether a cell's text is a header that the caller can use."""


@dataclass(frozen=True, slots=True)
class GridRow:
    """One row of a sheet, numbered as a spreadsheet shows it. With a `fault`, it could not be split into cells."""

    number: int
    cells: Sequence[object]
    fault: str = ""


@lru_cache(4096)
def header_key(header: str) -> str:
    """A header without letter case, spaces or punctuation, so that `公开（公告）号` is `公开(公告)号`."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", header).casefold())


def filled(cells: Sequence[object]) -> int:
    """How many cells are not blank."""
    return sum(cell is not None and bool(str(cell).strip()) for cell in cells)


def count_known(cells: Sequence[object], is_known: IsKnown) -> int:
    """How many different known headers a row holds."""
    return sum(map(is_known, {cell for cell in cells if isinstance(cell, str) and len(cell) <= _LONGEST_HEADER}))


def find_header(rows: Sequence[GridRow], is_known: IsKnown) -> int:
    """The position in `rows` of the first with two known headers, or else of the one most like a header.

    One known header is not enough, since the lines above a table often read `Publication date: 2020 to 2024`.
    """
    counts = [count_known(row.cells, is_known) for row in rows]
    sure = next((position for position, count in enumerate(counts) if count >= 2), None)
    return max(range(len(rows)), key=lambda n: (counts[n], filled(rows[n].cells))) if sure is None else sure


def header_names(cells: Sequence[object]) -> list[str]:
    """A different name for each column. A blank or repeated header is told by its position."""
    names: dict[str, None] = {}
    for position, cell in enumerate(cells, 1):
        name = " ".join(str("" if cell is None else cell).replace("\ufeff", "").split())
        names[f"{name} (column {position})".strip() if not name or name in names else name] = None
    return list(names)
