"""Why evidence was missed, and the best score that an index allows."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from esbench.evaluate.cases import Case
from esbench.evaluate.matching import Matcher
from esbench.evaluate.scoring import Averages, CaseScore, Reference, average, measure_group
from esbench.patents.publication import Publication

Cause = Literal["absent", "cut_by_date", "undated", "ranked_low"]
CAUSES: tuple[Cause, ...] = get_args(Cause)


@dataclass(frozen=True)
class Collection:
    """An index, as far as misses need it. `admits` says whether a record's dates let a search return it for a case."""

    name: str
    publications: int
    lookup: Callable[[Sequence[str]], Mapping[str, Sequence[Publication]]]
    admits: Callable[[Publication, Case], bool]


@dataclass(frozen=True)
class Miss:
    """A document of a case's evidence that the list lacks."""

    case: str
    number: str
    cause: Cause


@dataclass(frozen=True)
class Diagnosis:
    """`ceiling` is the score of a perfect ranking of what the index can return.

    `absent` gives each document that the index lacks, even if some other system's list has it, with its cases.
    """

    index: str
    publications: int
    ceiling: Mapping[str, Averages]
    misses: tuple[Miss, ...]
    absent: Mapping[str, tuple[str, ...]]

    @property
    def counts(self) -> dict[Cause, int]:
        counts = Counter(miss.cause for miss in self.misses)
        return {cause: counts[cause] for cause in CAUSES}


def diagnose(
    scores: Sequence[CaseScore], collection: Collection, matcher: Matcher, depths: Sequence[int], seed: int
) -> Diagnosis:
    references = [reference for score in scores for reference in score.references]
    records = _records(references, collection, matcher)
    spellings = {reference.key: reference.number for reference in reversed(references)}
    misses: list[Miss] = []
    absent: dict[str, list[str]] = {}
    ideals = []
    for score in scores:
        case = score.case
        causes = {one: _cause(records.get(one.key, []), case, collection) for one in score.references}
        misses += (Miss(case.id, one.number, cause) for one, cause in causes.items() if one.rank is None)
        for one in score.references:
            if causes[one] == "absent":
                absent.setdefault(spellings[one.key], []).append(case.id)
        ideals.append(_ideal(score, [one for one, cause in causes.items() if cause == "ranked_low"], depths))
    return Diagnosis(
        index=collection.name,
        publications=collection.publications,
        ceiling=average(ideals, depths, seed),
        misses=tuple(misses),
        absent={number: tuple(cases) for number, cases in absent.items()},
    )


def _records(references: Sequence[Reference], collection: Collection, matcher: Matcher) -> dict[str, list[Publication]]:
    """The records that would count as each document, by its key."""
    numbers = {number for one in references for number in (one.number, *matcher.relatives(one.number))}
    records: dict[str, list[Publication]] = {}
    for publications in collection.lookup(sorted(numbers - matcher.unparsed)).values():
        for publication in publications:
            records.setdefault(matcher.key(publication.id), []).append(publication)
    return records


def _cause(records: Sequence[Publication], case: Case, collection: Collection) -> Cause:
    """Why the document would be missing, if it is."""
    if not records:
        return "absent"
    if case.filing_date is None:
        return "undated"
    if any(collection.admits(record, case) for record in records):
        return "ranked_low"
    return "cut_by_date" if all(record.publication_date for record in records) else "undated"


def _ideal(score: CaseScore, reachable: Sequence[Reference], depths: Sequence[int]) -> CaseScore:
    """Each group's own best: no single list need reach that of all groups at once."""
    metrics = {}
    for group in score.metrics:
        found, relevant = (sum(group in one.groups for one in some) for some in (reachable, score.references))
        metrics[group] = measure_group(group, range(1, found + 1), relevant, depths)
    return CaseScore(score.case, len(reachable), score.references, metrics)
