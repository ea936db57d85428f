"""A few names in a sentence."""

from collections.abc import Collection
from itertools import islice

_SHOWN = 8


def listed(names: Collection[str]) -> str:
    shown = ", ".join(name[:60] for name in islice(names, _SHOWN))
    return f"{shown} and {len(names) - _SHOWN:,} more" if len(names) > _SHOWN else shown
