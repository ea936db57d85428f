"""What scoring, training and evaluating patent quality return."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from statistics import fmean, pstdev
from typing import Any

from esbench.patents.names import NameMatch
from esbench.patents.paper import Paper
from esbench.patents.paper_portfolio import RatedPatent

FORMAT_VERSION = 1
Interval = tuple[float, float]


@dataclass(frozen=True)
class PaperScore:
    """A paper behind a score, and what its network predicts. `is_own` says that it went to the patent's own set."""

    paper: Paper
    similarity: float
    match: NameMatch | None
    is_own: bool
    prediction: float

    def to_record(self) -> dict[str, Any]:
        record = self.paper.to_record()
        return {
            **{name: record[name] for name in ("id", "title", "journal", "published", "citations", "impact")},
            "similarity": round(self.similarity, 4),
            "set": "own" if self.is_own else "others",
            "match": self.match and asdict(self.match) | {"certainty": self.match.certainty.name.lower()},
            "prediction": round(self.prediction, 2),
        }


@dataclass(frozen=True)
class PatentScore:
    """With no `papers` there is no score, and `cause` says why. `controls` are the other models' scores."""

    patent: RatedPatent
    papers: tuple[PaperScore, ...]
    controls: Mapping[str, float]
    cause: str = ""

    @property
    def score(self) -> float | None:
        """The arithmetic mean of its papers' predictions."""
        return fmean(paper.prediction for paper in self.papers) if self.papers else None

    @property
    def spread(self) -> float | None:
        """Their standard deviation."""
        return pstdev(paper.prediction for paper in self.papers) if self.papers else None

    def to_record(self) -> dict[str, Any]:
        return {
            "publication_number": self.patent.publication.label,
            "title": self.patent.publication.title,
            "field": self.patent.field,
            "score": self.score and round(self.score, 2),
            "spread": self.spread and round(self.spread, 2),
            "cause": self.cause or None,
            "papers": [paper.to_record() for paper in self.papers],
        }


@dataclass(frozen=True)
class QualityScores:
    """Every patent that could be read, in the file's order. `rejected` counts the records that could not."""

    patents: tuple[PatentScore, ...]
    notes: tuple[str, ...] = ()
    rejected: int = 0

    def to_record(self) -> dict[str, Any]:
        return {
            "format_version": FORMAT_VERSION,
            "scored": sum(bool(patent.papers) for patent in self.patents),
            "patents": [patent.to_record() for patent in self.patents],
            "notes": list(self.notes),
        }


@dataclass(frozen=True)
class Errors:
    """One model's absolute errors on `n` patents, with 95% intervals. A constant prediction has no `spearman`.

    `beaten` says that the method's mean error is below this model's, by a paired interval that leaves out zero.
    """

    n: int
    mean: float
    mean_interval: Interval
    least: float
    greatest: float
    spearman: float | None
    spearman_interval: Interval | None
    beaten: bool


@dataclass(frozen=True)
class QualityEvaluation:
    """The method and its controls, on those of the labelled, held-out `patents` that kept a paper."""

    patents: tuple[PatentScore, ...]
    models: Mapping[str, Errors]
    consistency_ratio: float | None = None
    notes: tuple[str, ...] = ()
    rejected: int = 0

    @property
    def scored(self) -> int:
        return sum(bool(patent.papers) for patent in self.patents)

    @property
    def verdict(self) -> str:
        if not self.scored:
            return "No held-out patent kept a paper, so the model is untested; add papers or lower --threshold."
        if standing := [name for name, errors in self.models.items() if name != "method" and not errors.beaten]:
            return f"On these labels the method does not clearly beat {', '.join(standing)}; do not rely on its scores."
        return "On these labels the method beats every control."

    def to_record(self) -> dict[str, Any]:
        return {
            "format_version": FORMAT_VERSION,
            "patents": len(self.patents),
            "scored": self.scored,
            "mae": dict.fromkeys(("method", "median", "shuffled"))
            | {name: errors.mean for name, errors in self.models.items()},
            "models": {name: asdict(errors) for name, errors in self.models.items()},
            "ahp_consistency_ratio": self.consistency_ratio,
            "verdict": self.verdict,
            "notes": list(self.notes),
        }


@dataclass(frozen=True)
class QualityTraining:
    """For each field, the patents trained on and how many of them kept a paper; and the test on those held out."""

    fields: Mapping[str, tuple[int, int]]
    evaluation: QualityEvaluation

    def to_record(self) -> dict[str, Any]:
        counts = {name: {"patents": total, "with_papers": kept} for name, (total, kept) in self.fields.items()}
        return {"format_version": FORMAT_VERSION, "fields": counts, "evaluation": self.evaluation.to_record()}
