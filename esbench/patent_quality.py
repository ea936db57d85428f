"""Patent quality from similar papers (韦伟 and 李小娟): train a scorer, score a portfolio, and test it on labels."""

import hashlib
import itertools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from esbench.arguments import PathLike
from esbench.errors import InputError, SetupError
from esbench.formats.items import DateOrder, Notice, ReadOptions
from esbench.formats.portfolio import read_glossary, read_portfolio
from esbench.index import Index
from esbench.patents.paper_portfolio import INDICATORS, RatedPatent
from esbench.quality.ahp import ACCEPTED_RATIO, priorities
from esbench.quality.results import PatentScore, QualityEvaluation, QualityScores, QualityTraining
from esbench.settings import Settings
from esbench.store.papers import PaperStore

if TYPE_CHECKING:
    from esbench.quality.scorer import Scorer

Progress = Callable[[int, int], None]
_FEWEST_TO_TRAIN = 10
_SHOWN = 20


def train_quality(
    patents: PathLike,
    papers: str,
    scorer: PathLike,
    *,
    glossary: PathLike | None = None,
    threshold: float = 0.8,
    judgements: Sequence[float] = (1, 1, 1, 1, 1, 1),
    seed: int = 0,
    columns: Mapping[str, str] | None = None,
    encoding: str | None = None,
    date_order: DateOrder | None = None,
    settings: Settings | None = None,
    progress: Progress | None = None,
) -> QualityTraining:
    """Train a model for each field of the scored `patents` on the index `papers`, and save them in the folder `scorer`.

    Rows whose split is "test", or with no split a fifth of the families, are held out to test it against the
    controls. `judgements` are AHP's, for each pair of the four indicators.
    """
    job = _Job.read(patents, papers, ReadOptions(columns or {}, encoding, date_order), settings, progress)
    from esbench.quality.field_model import FieldModel
    from esbench.quality.keywords import Splitter
    from esbench.quality.scorer import Scorer
    from esbench.quality.similar import Library

    if not 0 <= threshold < 1:
        raise InputError(f"The threshold is {threshold:g}; give one from 0 to under 1.")
    Path(scorer).mkdir(parents=True, exist_ok=True)
    ahp, terms = priorities(judgements, len(INDICATORS)), read_glossary(Path(glossary), encoding) if glossary else []
    labelled = job.labelled()
    has_split = any(patent.split == "test" for patent in labelled)
    held = {each.family for each in labelled if (each.split == "test" if has_split else _is_held(each.family, seed))}
    by_field: dict[str, list[RatedPatent]] = {patent.field: [] for patent in labelled}
    for patent in labelled:
        if patent.family not in held:
            by_field[patent.field].append(patent)
    for name, group in by_field.items():
        if len(group) < _FEWEST_TO_TRAIN:
            where = f" in the field {name!r}" if name or len(by_field) > 1 else ""
            raise InputError(f"{len(group)} patents{where} are left to train on; give {_FEWEST_TO_TRAIN} or more.")
    library, step = Library(job.store, Splitter(terms)), job.steps(len(labelled))
    fields = {
        name: FieldModel.train(group, library, threshold, ahp.weights, seed, step) for name, group in by_field.items()
    }
    families = sorted({patent.family for patent in labelled} - held)
    trained = Scorer(fields, terms, threshold, seed, ahp.consistency_ratio, families)
    trained.save(Path(scorer))
    counts = {name: (model.patents, model.with_papers) for name, model in fields.items()}
    return QualityTraining(counts, job.evaluate([each for each in labelled if each.family in held], trained, step))


def score_quality(
    patents: PathLike,
    papers: str,
    scorer: PathLike,
    *,
    columns: Mapping[str, str] | None = None,
    encoding: str | None = None,
    date_order: DateOrder | None = None,
    settings: Settings | None = None,
    progress: Progress | None = None,
) -> QualityScores:
    """Score every patent of a file or folder, with the papers behind each score."""
    job = _Job.read(patents, papers, ReadOptions(columns or {}, encoding, date_order), settings, progress)
    from esbench.quality.scorer import Scorer

    scored = job.score(job.patents, Scorer.load(Path(scorer)), job.steps(len(job.patents)))
    return QualityScores(scored, tuple(job.notes), job.rejected)


def evaluate_quality(
    patents: PathLike,
    papers: str,
    scorer: PathLike,
    *,
    columns: Mapping[str, str] | None = None,
    encoding: str | None = None,
    date_order: DateOrder | None = None,
    settings: Settings | None = None,
    progress: Progress | None = None,
) -> QualityEvaluation:
    """Test a scorer and its controls on the scored patents whose families it was not trained on."""
    job = _Job.read(patents, papers, ReadOptions(columns or {}, encoding, date_order), settings, progress)
    from esbench.quality.scorer import Scorer

    trained, labelled = Scorer.load(Path(scorer)), job.labelled()
    seen = set(trained.trained_on)
    if not (fresh := [patent for patent in labelled if patent.family not in seen]):
        raise InputError(f"The scorer was trained on every patent of {patents}; give patents that it has not seen.")
    if len(fresh) < len(labelled):
        job.notes.append(f"Left out, since the scorer was trained on their families: {len(labelled) - len(fresh):,}.")
    return job.evaluate(fresh, trained, job.steps(len(fresh)))


def _is_held(family: str, seed: int) -> bool:
    return hashlib.sha256(f"{seed} {family}".encode(errors="replace")).digest()[0] < 256 / 5


@dataclass
class _Job:
    patents: list[RatedPatent]
    notes: list[str]
    rejected: int
    store: PaperStore
    progress: Progress | None

    @classmethod
    def read(
        cls, path: PathLike, papers: str, options: ReadOptions, settings: Settings | None, progress: Progress | None
    ) -> "_Job":
        if not all(map(find_spec, ("gensim", "ot", "sklearn", "matplotlib"))):
            raise SetupError("Scoring quality needs more packages; install esbench with its extra, esbench[quality].")
        patents, notes, rejected = [], [], 0
        for item in read_portfolio(Path(path), options):
            if isinstance(item, RatedPatent):
                patents.append(item)
            elif isinstance(item, Notice):
                notes.append(f"{item.file}: {item.message}")
            elif (rejected := rejected + 1) <= _SHOWN:
                notes.append(f"Rejected {item.where}: {item.cause}")
        if rejected > _SHOWN:
            notes.append(f"{rejected - _SHOWN:,} more records were rejected; `esbench convert` lists them all.")
        if not patents:
            raise InputError(f"No patent could be read from {path}; check the file. {' '.join(notes[:3])}".strip())
        return cls(patents, notes, rejected, PaperStore.open(Index(papers, settings=settings).client, papers), progress)

    def labelled(self) -> list[RatedPatent]:
        if not (labelled := [patent for patent in self.patents if patent.score is not None]):
            raise InputError("No patent has a score; add a column named score, or name it with --column score=HEADER.")
        if len(labelled) < len(self.patents):
            self.notes.append(f"Left out for having no score: {len(self.patents) - len(labelled):,}.")
        return labelled

    def steps(self, total: int) -> Callable[[], None]:
        done = itertools.count(1)
        return lambda: self.progress(next(done), total) if self.progress else None

    def score(self, patents: list[RatedPatent], scorer: "Scorer", step: Callable[[], None]) -> tuple[PatentScore, ...]:
        from esbench.quality.keywords import Splitter
        from esbench.quality.similar import Library

        library = Library(self.store, Splitter(scorer.glossary))
        scored: dict[int, PatentScore] = {}
        is_alone = len(scorer.fields) == 1
        for name, model in scorer.fields.items():
            # A lone model serves unless both it and the patent name a field, and they differ.
            places = [
                at for at, one in enumerate(patents) if one.field == name or (is_alone and not (name and one.field))
            ]
            results = model.score([patents[at] for at in places], library, scorer.threshold, scorer.seed, step)
            scored.update(zip(places, results, strict=True))
        cause = f"The scorer has no model for its field; give one of {', '.join(map(repr, scorer.fields))}."
        return tuple(scored.get(at) or PatentScore(patent, (), {}, cause) for at, patent in enumerate(patents))

    def evaluate(self, patents: list[RatedPatent], scorer: "Scorer", step: Callable[[], None]) -> QualityEvaluation:
        from esbench.quality.errors import errors_of

        scored = self.score(patents, scorer, step)
        models = errors_of(scored, scorer.seed)
        if "ahp" not in models:
            self.notes.append(f"AHP, the BP network and the soft set need the columns {', '.join(INDICATORS)}.")
        elif scorer.consistency_ratio > ACCEPTED_RATIO:
            self.notes.append("AHP's consistency ratio is over 0.1: its judgements contradict each other.")
        ratio = scorer.consistency_ratio if "ahp" in models else None
        return QualityEvaluation(scored, models, ratio, tuple(self.notes), self.rejected)
