"""Records of one publication, merged so that their order does not matter and a thin one erases nothing."""

from dataclasses import fields
from typing import Any

from esbench.patents.publication import DATE_FIELDS, LIST_FIELDS, Publication


def merge(first: Publication, second: Publication) -> Publication:
    """Longer text wins and lists unite. The earliest date wins, since it hides no prior art; later ones are kept."""
    if first == second:
        return first
    conflicts = {*first.conflicting_dates, *second.conflicting_dates}
    values: dict[str, Any] = {}
    for name in (field.name for field in fields(Publication) if field.name != "conflicting_dates"):
        one, other = getattr(first, name), getattr(second, name)
        if one == other or not one or not other:
            values[name] = one or other
        elif name in DATE_FIELDS:
            values[name] = min(one, other)
            conflicts.add(f"{name}={max(one, other)}")
        elif name in LIST_FIELDS:
            values[name] = tuple(sorted({*one, *other}))
        else:
            values[name] = max(one, other, key=lambda text: (len(text), text))
    return Publication(**values, conflicting_dates=tuple(sorted(conflicts)))
