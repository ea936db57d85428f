"""What counts as the same document."""

from collections.abc import Iterable, Sequence
from typing import Literal

from esbench.errors import InputError
from esbench.patents.numbers import compact, document_key, parse_number, publication_key

Match = Literal["publication", "number", "family"]
MATCH_RULES: dict[Match, str] = {
    "publication": "the same country, serial and kind code",
    "number": "an application and its grant are one document where they share a number",
    "family": "the members of a family are one document",
}


class Matcher:
    """Gives each number a key that it shares with the same document's other numbers.

    A number that cannot be parsed keeps its place in a list and matches only its own spelling.
    """

    def __init__(self, match: Match = "number", families: Iterable[tuple[str, str]] = ()) -> None:
        if match not in MATCH_RULES:
            raise InputError(f"{match!r} is not a way to match; use publication, number or family.")
        self.match = match
        self.unparsed: set[str] = set()
        self._parsed_key = publication_key if match == "publication" else document_key
        memberships = [(self._number_key(number), family, number) for number, family in families]
        self._family_keys = _join((key, family) for key, family, _ in memberships)
        self._members: dict[str, list[str]] = {}
        for key, _, number in memberships:
            self._members.setdefault(self._family_keys[key], []).append(number)

    def key(self, number: str) -> str:
        return self.keys([number])[0]

    def keys(self, numbers: Sequence[str]) -> list[str]:
        keys = list(map(self._number_key, numbers))
        return list(map(self._family_keys.get, keys, keys)) if self._family_keys else keys

    def relatives(self, number: str) -> Sequence[str]:
        """The known members of the number's family, itself among them. Empty if it has no known family."""
        return self._members.get(self.key(number), ())

    def _number_key(self, number: str) -> str:
        try:
            return self._parsed_key(number)
        except InputError:
            self.unparsed.add(number)
            return f"?{compact(number)}"


def country_of(number: str) -> str:
    try:
        return parse_number(number).country
    except InputError:
        return ""


def _join(memberships: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Each document's least relative. A document in two families makes them one."""
    parents: dict[str, str] = {}

    def root(key: str) -> str:
        while parents.setdefault(key, key) != key:
            parents[key] = parents[parents[key]]
            key = parents[key]
        return key

    first_members: dict[str, str] = {}
    for key, family in memberships:
        least, other = sorted((root(key), root(first_members.setdefault(family, key))))
        parents[other] = least
    return {key: root(key) for key in parents}
