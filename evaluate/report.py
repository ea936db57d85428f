"""The evaluation of one system: its figures, and all that a reader needs in order to trust them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from esbench.evaluate.cases import Case
from esbench.evaluate.listing import listed
from esbench.evaluate.matching import MATCH_RULES, Match, Matcher
from esbench.evaluate.misses import Diagnosis
from esbench.evaluate.results import Results
from esbench.evaluate.scoring import Averages, CaseScore, average, score_case, slice_by

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Evaluation:
    """`metrics` is by group of evidence, and `slices` by column, then value, then group.

    `unknown_cases` are in the results but not among the cases, and were not scored. `diagnosis` needs an index.
    `run_settings` are known for the results of `esbench run`.
    """

    name: str
    match: Match
    depths: tuple[int, ...]
    seed: int
    metrics: Mapping[str, Averages]
    slices: Mapping[str, Mapping[str, Mapping[str, Averages]]]
    cases: tuple[CaseScore, ...]
    unparsed: tuple[str, ...]
    unknown_cases: tuple[str, ...]
    notes: tuple[str, ...]
    diagnosis: Diagnosis | None = None
    run_settings: Mapping[str, Any] = field(default_factory=dict)

    @property
    def mean_length(self) -> float:
        return sum(score.length for score in self.cases) / len(self.cases)

    def to_record(self) -> dict[str, Any]:
        return {
            "format_version": FORMAT_VERSION,
            "results": self.name,
            "match": self.match,
            "match_rule": MATCH_RULES[self.match],
            "seed": self.seed,
            "mean_length": self.mean_length,
            **_figures(self.metrics),
            "slices": {
                column: {value: _figures(metrics) for value, metrics in values.items()}
                for column, values in self.slices.items()
            },
            "run_settings": dict(self.run_settings),
            "index": _index(self.diagnosis) if self.diagnosis else None,
            "unparsed": list(self.unparsed),
            "unknown_cases": list(self.unknown_cases),
            "notes": list(self.notes),
            "cases": [_case(score) for score in self.cases],
        }


def score_results(
    cases: Sequence[Case], results: Results, matcher: Matcher, depths: tuple[int, ...], by: Sequence[str], seed: int
) -> Evaluation:
    scores = tuple(score_case(case, results.lists.get(case.id, ()), matcher, depths) for case in cases)
    slices = {
        column: {value: average(members, depths, seed) for value, members in slice_by(scores, column).items()}
        for column in by
    }
    return Evaluation(
        name=results.name,
        match=matcher.match,
        depths=depths,
        seed=seed,
        metrics=average(scores, depths, seed),
        slices=slices,
        cases=scores,
        unparsed=tuple(sorted(matcher.unparsed)),
        unknown_cases=tuple(results.unknown_cases),
        notes=(*results.notes, *_notes(scores, results, matcher)),
    )


def _notes(scores: Sequence[CaseScore], results: Results, matcher: Matcher) -> Iterator[str]:
    ids = [score.case.id for score in scores]
    evidence = {reference.number for score in scores for reference in score.references}
    findings = {
        "case(s) of the results are not among the cases, and were not scored": [
            f"{case} ({place})" for case, place in results.unknown_cases.items()
        ],
        "case(s) are not in the results, and score 0": [case for case in ids if case not in results.lists],
        "case(s) have an empty list, and score 0": [case for case, numbers in results.lists.items() if not numbers],
        "case(s) have no evidence, and are in no average": [score.case.id for score in scores if not score.references],
        "number(s) could not be parsed; each keeps its rank and matches only the same spelling": sorted(
            matcher.unparsed
        ),
        "number(s) of the evidence have no known family, and match by number": sorted(
            number for number in evidence if matcher.match == "family" and not matcher.relatives(number)
        ),
    }
    return (f"{len(names):,} {finding}: {listed(names)}." for finding, names in findings.items() if names)


def _figures(metrics: Mapping[str, Averages]) -> dict[str, Any]:
    return {
        "metrics": {group: {"n": averages.n, **averages.means} for group, averages in metrics.items()},
        "intervals": {group: dict(averages.intervals) for group, averages in metrics.items()},
    }


def _index(diagnosis: Diagnosis) -> dict[str, Any]:
    return {
        "name": diagnosis.index,
        "publications": diagnosis.publications,
        "ceiling": _figures(diagnosis.ceiling),
        "miss_counts": diagnosis.counts,
        "misses": [asdict(miss) for miss in diagnosis.misses],
    }


def _case(score: CaseScore) -> dict[str, Any]:
    evidence = [{"number": one.number, "groups": list(one.groups), "rank": one.rank} for one in score.references]
    return {"data_id": score.case.id, "length": score.length, "evidence": evidence, "metrics": dict(score.metrics)}
