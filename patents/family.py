"""What ties publications together: one application, or one family."""

from contextlib import suppress

from esbench.errors import InputError
from esbench.patents.numbers import compact, parse_application_number
from esbench.patents.publication import Publication

# What exports write where they know no family.
_NO_FAMILY = {"", "0", "-1", "-", "n/a", "na", "none", "null"}


def application_keys(publication: Publication) -> set[str]:
    """Keys that an application shares with its own grant: the number less its kind, and the application number."""
    keys = {publication.number.document if publication.number else publication.id}
    if publication.application_number:
        with suppress(InputError):
            keys.add(str(parse_application_number(publication.application_number, publication.country)))
    return keys


def family_keys(publication: Publication) -> set[str]:
    """Keys of which two members of a family share at least one."""
    family = publication.family_id.strip()
    return application_keys(publication) | (set() if family.lower() in _NO_FAMILY else {f"FAMILY:{family[:200]}"})


def are_relatives(one: Publication, other: Publication) -> bool:
    """Whether the two share a family or a priority, or one claims the other's."""
    return bool(family_keys(one) & family_keys(other) or _lineage(one) & _lineage(other))


def _lineage(publication: Publication) -> set[str]:
    keys = {key for key in application_keys(publication) if key.startswith("APP:")}
    for number in publication.priority_numbers:
        try:
            keys.add(str(parse_application_number(number)))
        except InputError:
            keys.add(compact(number))
    return keys
