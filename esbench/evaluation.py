"""Run a benchmark, and score or compare the results of any search system."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from esbench.arguments import PathLike
from esbench.errors import InputError
from esbench.evaluate.case_rows import DEFAULT_DATASET
from esbench.evaluate.cases import Case, read_cases
from esbench.evaluate.comparison import Comparison, compare_evaluations
from esbench.evaluate.families import read_families
from esbench.evaluate.matching import Match, Matcher
from esbench.evaluate.misses import Collection, diagnose
from esbench.evaluate.queries import Query, law_of, read_queries
from esbench.evaluate.report import Evaluation, score_results
from esbench.evaluate.results import Results, read_results, results_of
from esbench.evaluate.runner import Answer, Progress, RunSummary, recorded_settings, search_cases
from esbench.evaluate.scoring import checked_depths
from esbench.evaluate.trec import write_trec
from esbench.patents.family import family_keys
from esbench.patents.law import CriticalDates, Law, standing_of
from esbench.patents.publication import Publication

if TYPE_CHECKING:
    from esbench.index import Index

__all__ = [
    "DEFAULT_DATASET",
    "Comparison",
    "Evaluation",
    "RunSummary",
    "compare_results",
    "evaluate_results",
    "export_trec",
    "run_cases",
]

# A file, or each case's numbers, best first.
RankedLists = PathLike | Mapping[str, Sequence[str]]


def run_cases(
    cases: PathLike,
    output: PathLike,
    *,
    index: str,
    law: Law | None = None,
    top: int = 100,
    mode: Literal["bm25", "dense", "hybrid"] = "hybrid",
    ranking: PathLike | None = None,
    glossary: PathLike | None = None,
    restart: bool = False,
    progress: Progress | None = None,
) -> RunSummary:
    """Search each case, and write the results with a record of the run beside them. An interrupted run resumes.

    `law` defaults to that of each case's country. `progress` is told the cases done and their total.
    """
    queries = read_queries(_source(cases))
    if Path(output).exists() and Path(cases).exists() and Path(output).samefile(cases):
        raise InputError(f"{output} is the cases file; write the results to another.")
    searcher = _open(index)

    def search(query: Query) -> Answer:
        claims, notes = query.challenged()
        own = (query.publication_number,) if query.publication_number else ()
        result = searcher.search(
            claims,
            before=query.before,
            law=law or law_of(query.country),
            exclude=own,
            top=top,
            mode=mode,
            ranking=ranking,
            glossary=glossary,
        )
        return Answer(result.numbers(top), (*notes, *map(str, result.notes)))

    settings = {
        "index": asdict(searcher.status()),
        "law": law,
        "top": top,
        "mode": mode,
        "glossary": glossary and hashlib.sha256(Path(glossary).read_bytes()).hexdigest(),
        "ranking": searcher.ranking_settings(mode, ranking),
    }
    return search_cases(queries, search, Path(output), settings, restart=restart, progress=progress)


def evaluate_results(
    results: RankedLists,
    cases: PathLike = DEFAULT_DATASET,
    *,
    match: Match = "number",
    families: PathLike | None = None,
    k: Iterable[int] = (100,),
    by: Sequence[str] = (),
    seed: int = 0,
    index: str | None = None,
) -> Evaluation:
    """Score one system against labelled `cases`: a Parquet or JSON Lines file, or a Hugging Face dataset's name.

    `k` adds depths to the benchmark's 5, and `by` names columns of the cases to slice by. Only `index` needs a
    server: it explains each miss, and gives families when `match` is "family".
    """
    labelled, searcher = read_cases(_source(cases)), _open(index) if index else None
    lists = _read("results", results, labelled)
    matcher = Matcher(match, _families(match, families, searcher, labelled, [lists]))
    evaluation = score_results(labelled, lists, matcher, checked_depths(k), by, seed)
    settings = {} if isinstance(results, Mapping) else recorded_settings(Path(results))
    if not (index and searcher):
        return replace(evaluation, run_settings=settings)

    def admits(record: Publication, case: Case) -> bool:
        dates = CriticalDates(case.filing_date, law=settings.get("law") or law_of(case.country))
        return bool(standing_of(record, dates).grounds)

    collection = Collection(index, searcher.status().publications, searcher.lookup, admits)
    diagnosis = diagnose(evaluation.cases, collection, matcher, evaluation.depths, seed)
    return replace(evaluation, run_settings=settings, diagnosis=diagnosis)


def compare_results(
    systems: Mapping[str, RankedLists],
    cases: PathLike = DEFAULT_DATASET,
    *,
    metrics: Sequence[str] = (),
    match: Match = "number",
    families: PathLike | None = None,
    seed: int = 0,
    index: str | None = None,
) -> Comparison:
    """Compare named systems with the first of them, on `metrics` such as "core/recall@5", or the benchmark's eight."""
    if len(systems) < 2:
        raise InputError("A comparison needs two different results files or more; give the baseline first.")
    labelled = read_cases(_source(cases))
    lists = [replace(_read(name, results, labelled), name=name) for name, results in systems.items()]
    memberships = _families(match, families, _open(index) if index else None, labelled, lists)
    chosen = [(group or "all", name) for group, _, name in (metric.lower().rpartition("/") for metric in metrics)]
    depths = checked_depths(int(depth) for _, name in chosen if (depth := name.partition("@")[2]).isdecimal())
    evaluations = [score_results(labelled, one, Matcher(match, memberships), depths, (), seed) for one in lists]
    return compare_evaluations(evaluations, chosen)


def export_trec(
    results: RankedLists,
    cases: PathLike = DEFAULT_DATASET,
    *,
    folder: PathLike,
    match: Match = "number",
    families: PathLike | None = None,
    index: str | None = None,
) -> list[Path]:
    """Write a run and qrels on which `trec_eval -c` gives the figures of `evaluate_results`."""
    labelled = read_cases(_source(cases))
    lists = _read("results", results, labelled)
    memberships = _families(match, families, _open(index) if index else None, labelled, [lists])
    return write_trec(Path(folder), labelled, lists.lists, Matcher(match, memberships))


def _open(index: str) -> "Index":
    # Imported here, so that scoring a file loads neither the server's client nor the model.
    from esbench.index import Index

    return Index(index)


def _source(cases: PathLike) -> str | Path:
    """Only text can name a dataset."""
    return cases if isinstance(cases, str) else Path(cases)


def _read(name: str, results: RankedLists, cases: Sequence[Case]) -> Results:
    known = dict.fromkeys(case.id for case in cases)
    return results_of(name, results, known) if isinstance(results, Mapping) else read_results(Path(results), known)


def _families(
    match: Match, file: PathLike | None, index: "Index | None", cases: Sequence[Case], systems: Sequence[Results]
) -> list[tuple[str, str]]:
    if match != "family":
        if file:
            raise InputError(f"{file} would not be used; add --match family.")
        return []
    if file:
        return read_families(Path(file))
    if not index:
        raise InputError("A number does not show its family; give --families FILE or --index NAME.")
    groups = [*(case.evidence for case in cases), *(system.lists for system in systems)]
    numbers = {number for group in groups for listed in group.values() for number in listed}
    found = index.lookup(sorted(numbers))
    return [(number, key) for number, records in found.items() for record in records for key in family_keys(record)]
