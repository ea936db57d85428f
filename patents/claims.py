"""A claim set: numbered claims, what each inherits, and their features."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from esbench.errors import InputError
from esbench.patents.claim_text import read_numbering
from esbench.patents.clauses import split_clauses
from esbench.patents.dependencies import referred_claims
from esbench.patents.features import Feature, split_features
from esbench.patents.numbering import Numbering

__all__ = ["Branches", "Claim", "ClaimSet", "Feature", "count_claims", "parse_claim_numbers", "parse_claims"]

MAX_CLAIM_NUMBER = 9999
MAX_BRANCHES = 64
MAX_DEPENDENCIES = 1_000_000
_PARENT_OPENING = 400
_LONG_HEADING = 150
_NUMBERED_LINE = re.compile(r"\n(\d+)\. ")
_SHORTEST_LIVE = 40


@dataclass(frozen=True)
class Claim:
    """One claim. `text` lacks its number; `features` are its own, without those of the claims in `depends_on`."""

    number: int
    text: str
    depends_on: tuple[int, ...] = ()
    features: tuple[Feature, ...] = ()
    cancelled: bool = False


@dataclass(frozen=True)
class Branches:
    """The ways to read one claim: each chain runs from an independent claim to it. `cut` says that there are more."""

    chains: tuple[tuple[Claim, ...], ...]
    cut: bool = False


@dataclass(frozen=True)
class ClaimSet:
    """The claims of one patent, and the `text` that they were read from.

    Text that is not claims is one claim numbered 1, with `is_claims` false. `notes` are for the user to read.
    `selected` holds the numbers given to `select`, and is empty in a whole set.
    """

    claims: tuple[Claim, ...]
    text: str = ""
    is_claims: bool = True
    notes: tuple[str, ...] = ()
    selected: tuple[int, ...] = ()

    @classmethod
    def of_features(cls, features: Iterable[Feature]) -> Self:
        """Some features by themselves, to search for."""
        own = tuple(features)
        text = "; ".join(feature.text for feature in own)
        return cls((Claim(1, text, features=own),), text, is_claims=False)

    @property
    def live(self) -> tuple[Claim, ...]:
        """The claims that are not cancelled."""
        return tuple(claim for claim in self.claims if not claim.cancelled)

    @property
    def asked(self) -> tuple[Claim, ...]:
        """The claims to attack: the selected ones without those that they only inherit, or else all live ones."""
        return tuple(self._by_number[number] for number in self.selected) or self.live

    def claim(self, number: int) -> Claim:
        """The live claim of this number. Raises `InputError` if it is absent or cancelled."""
        claim = self._by_number.get(number)
        if claim is None or claim.cancelled:
            cause = f"Claim {number} is cancelled" if claim else f"There is no claim {number}"
            choices = format_claim_numbers(claim.number for claim in self.live)
            raise InputError(
                f"{cause}; choose from {choices}." if choices else f"{cause}; give a set with live claims."
            )
        return claim

    def select(self, numbers: str | Iterable[int]) -> Self:
        """These claims, such as "1,3-5", and all that they inherit; `text` stays whole. With none, the set itself."""
        if isinstance(numbers, str):
            numbers = parse_claim_numbers(numbers) if numbers.strip() else ()
        selected = tuple(sorted(set(numbers)))
        if not selected:
            return self
        waiting = [self.claim(number) for number in selected]
        kept = set(selected)
        while waiting:
            for parent in self._parents(waiting.pop()):
                if parent.number not in kept:
                    kept.add(parent.number)
                    waiting.append(parent)
        return replace(self, claims=tuple(claim for claim in self.claims if claim.number in kept), selected=selected)

    def branches(self, number: int, limit: int = MAX_BRANCHES) -> Branches:
        """Each branch of a multiple dependency, which in law is a claim of its own, up to `limit` of them."""
        chains: list[tuple[Claim, ...]] = []
        waiting: list[tuple[Claim, ...]] = [(self.claim(number),)]
        while waiting and len(chains) < limit:
            chain = waiting.pop()
            seen = {claim.number for claim in chain}
            parents = [parent for parent in self._parents(chain[0]) if parent.number not in seen]
            waiting.extend((parent, *chain) for parent in reversed(parents))
            if not parents:
                chains.append(chain)
        return Branches(tuple(chains), cut=bool(waiting))

    def to_record(self) -> dict[str, object]:
        """Plain JSON values."""
        return {
            "claims": [
                {
                    "number": claim.number,
                    "text": claim.text,
                    "depends_on": claim.depends_on,
                    "features": [feature.text for feature in claim.features],
                    "parts": [feature.part for feature in claim.features],
                    "weights": [feature.weight for feature in claim.features],
                    "synonyms": [feature.synonyms for feature in claim.features],
                }
                for claim in self.live
            ],
            "cancelled": [claim.number for claim in self.claims if claim.cancelled],
            "is_claims": self.is_claims,
            "notes": self.notes,
        }

    def _parents(self, claim: Claim) -> list[Claim]:
        found = (self._by_number.get(number) for number in claim.depends_on)
        return [parent for parent in found if parent and not parent.cancelled]

    @cached_property
    def _by_number(self) -> dict[int, Claim]:
        return {claim.number: claim for claim in self.claims}


def parse_claims(text: str) -> ClaimSet:
    """Read a Chinese or English claim set, on one line or many."""
    numbering = read_numbering(text)
    if numbering is None:
        words = text.strip()
        whole = Claim(1, words, features=tuple(map(Feature, split_clauses(words))))
        return ClaimSet((whole,) if words else (), text, is_claims=False)
    live = {each.number: each.text for each in numbering.claims if not each.cancelled}
    numbers = list(live)
    claims = []
    links = 0
    for each in numbering.claims:
        parents = referred_claims(each.text, each.number, numbers)
        links += len(parents)
        if links > MAX_DEPENDENCIES:
            raise InputError(f"The claims have over {MAX_DEPENDENCIES:,} dependencies; give one patent's claims.")
        parent = live.get(parents[0], "")[:_PARENT_OPENING] if parents else ""
        features = () if each.cancelled else split_features(each.text, parent)
        claims.append(Claim(each.number, each.text, parents, features, each.cancelled))
    return ClaimSet(tuple(claims), text, notes=tuple(_notes(numbering, claims)))


def _notes(numbering: Numbering, claims: list[Claim]) -> Iterator[str]:
    if numbering.guessed:
        yield "The claims have no numbers, so they were numbered in order; check the dependencies."
    if len(heading := numbering.heading.strip()) > _LONG_HEADING:
        yield f"The {len(heading):,} characters before claim {claims[0].number} were left out as a heading."
    if missing := set(range(claims[0].number, claims[-1].number)) - {claim.number for claim in claims}:
        yield f"No claim numbered {format_claim_numbers(missing)} was found; check the numbers in the text."
    if numbering.strays:
        yield (
            f"A number is repeated or out of order ({format_claim_numbers(numbering.strays)}), so its words were read "
            "as part of the text before it; renumber it if it starts a claim."
        )
    live = {claim.number for claim in claims if not claim.cancelled}
    if orphans := [claim.number for claim in claims if not live.issuperset(claim.depends_on)]:
        yield f"Nothing is inherited from an absent or cancelled claim; check claim {format_claim_numbers(orphans)}."


def count_claims(text: str) -> int:
    """How many live claims the text holds, without the cost of reading them. Unnumbered text is one main claim."""
    if count := _count_if_tidy(text):
        return count
    numbering = read_numbering(text)
    return sum(not claim.cancelled for claim in numbering.claims) if numbering else int(bool(text.strip()))


def _count_if_tidy(text: str) -> int:
    """The count of an office's usual English claims: lines numbered from 1 up, none short enough to be cancelled."""
    first, *claims = _NUMBERED_LINE.split(f"\n{text}")
    numbers, texts = claims[::2], claims[1::2]
    if first or len(numbers) < 2 or numbers != list(map(str, range(1, len(numbers) + 1))):
        return 0
    has_more = re.search(rf"\D{len(numbers) + 1}\s*[.．、]", texts[-1])
    return 0 if has_more or min(map(len, texts)) < _SHORTEST_LIVE or "claim 1" not in text else len(numbers)


def parse_claim_numbers(text: str) -> tuple[int, ...]:
    """Read a list such as `1,3-5`, into rising order."""
    spelled = re.sub(r"\s*[-‐‑‒–—−~〜至到]\s*", "-", unicodedata.normalize("NFKC", text))
    numbers: set[int] = set()
    for item in re.findall(r"[^\s,、;]+", spelled) or [""]:
        match = re.fullmatch(r"([0-9]{1,4})(?:-([0-9]{1,4}))?", item)
        if not match or not 1 <= int(match[1]) <= int(match[2] or match[1]):
            raise InputError(
                f"{text[:40]!r} is not a list of claims; write numbers from 1 to {MAX_CLAIM_NUMBER}, such as 1,3-5."
            )
        numbers.update(range(int(match[1]), int(match[2] or match[1]) + 1))
    return tuple(sorted(numbers))


def format_claim_numbers(numbers: Iterable[int]) -> str:
    """The inverse of `parse_claim_numbers`."""
    runs: list[list[int]] = []
    for number in sorted(set(numbers)):
        if runs and runs[-1][1] == number - 1:
            runs[-1][1] = number
        else:
            runs.append([number, number])
    return ", ".join(str(first) if first == last else f"{first}-{last}" for first, last in runs)
