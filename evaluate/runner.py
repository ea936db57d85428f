"""Search every case, keeping each answer as it comes so that an interrupted run resumes."""

import hashlib
import json
import statistics
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any

from esbench.errors import InputError, ServerError, SetupError, StoreError
from esbench.evaluate.queries import Query, UnusableCase

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Answer:
    """A system's numbers for one case, best first, and what it wants the reader to know about them."""

    numbers: Sequence[str]
    notes: Sequence[str] = ()


@dataclass(frozen=True)
class RunSummary:
    """`failures` maps a case's id to the cause; `resumed` counts the cases that an earlier attempt had searched."""

    results_file: Path
    record_file: Path
    cases: int
    resumed: int
    seconds: float
    failures: Mapping[str, str]
    notes: Mapping[str, Sequence[str]]


@dataclass(frozen=True)
class _Outcome:
    id: str
    numbers: Sequence[str] = ()
    notes: Sequence[str] = ()
    seconds: float = 0.0
    failure: str = ""


Search = Callable[[Query], Answer]
Progress = Callable[[int, int], None]


def record_file(results: Path) -> Path:
    return results.with_name(f"{results.name.removesuffix('.json')}.run.json")


def recorded_settings(results: Path) -> Mapping[str, Any]:
    """The settings of the run that wrote these very results. Empty for an edited file, or another system's."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        record = json.loads(record_file(results).read_bytes())
        if record["results_sha256"] == hashlib.sha256(results.read_bytes()).hexdigest():
            return dict(record["settings"])
    return {}


def search_cases(
    queries: Sequence[Query | UnusableCase],
    search: Search,
    output: Path,
    settings: Mapping[str, Any],
    *,
    restart: bool = False,
    progress: Progress | None = None,
) -> RunSummary:
    """Write the benchmark's results file and, beside it, the run's record.

    `settings` is all that decides the answers: a run resumes only under equal ones.
    """
    if output.is_dir():
        raise InputError(f"{output} is a folder; name the results file, such as {output / 'results.json'}.")
    fingerprint = hashlib.sha256(json.dumps([asdict(query) for query in queries], default=str).encode()).hexdigest()
    header = {"format_version": FORMAT_VERSION, "esbench": version("esbench"), "cases_sha256": fingerprint}
    header["settings"] = json.loads(json.dumps(settings, default=str))
    journal = output.with_name(f"{output.name}.partial")
    outcomes = {} if restart else _resume(journal, header)
    resumed = len(outcomes)
    output.parent.mkdir(parents=True, exist_ok=True)
    # Written afresh, so that nothing is appended to a line that a kill cut short.
    _replace(journal, "".join(map(_line, [header, *map(asdict, outcomes.values())])))
    with journal.open("a", encoding="utf-8") as stream:
        for query in queries:
            if query.id not in outcomes:
                outcomes[query.id] = _answer(query, search, queries, outcomes)
                stream.write(_line(asdict(outcomes[query.id])))
                stream.flush()
            if progress:
                progress(len(outcomes), len(queries))
    ordered = [outcomes[query.id] for query in queries]
    if all(outcome.failure for outcome in ordered):
        journal.unlink()
        raise InputError(f"Every case failed, so no results were written; case {ordered[0].id}: {ordered[0].failure}")
    summary = _finish(output, header, ordered, resumed)
    journal.unlink()
    return summary


def _answer(
    query: Query | UnusableCase, search: Search, queries: Sequence[Query | UnusableCase], done: Mapping[str, _Outcome]
) -> _Outcome:
    if isinstance(query, UnusableCase):
        return _Outcome(query.id, failure=query.cause)
    try:
        return _attempt(query, search)
    except ServerError:
        # The server is down, or refuses this case alone. Another case tells which: its error stops the run.
        others = [other for other in queries if isinstance(other, Query) and other.id != query.id]
        control = next((other for other in others if other.id not in done or not done[other.id].failure), None)
        if control is None or _attempt(control, search).failure:
            raise
        try:
            return _attempt(query, search)
        except ServerError as error:
            _attempt(control, search)
            return _Outcome(query.id, failure=str(error))


def _attempt(query: Query, search: Search) -> _Outcome:
    start = time.perf_counter()
    try:
        answer = search(query)
    except (ServerError, SetupError, StoreError, OSError, MemoryError):
        raise
    except Exception as error:
        cause = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        return _Outcome(query.id, failure=cause or type(error).__name__)
    return _Outcome(query.id, list(answer.numbers), list(answer.notes), round(time.perf_counter() - start, 4))


def _resume(journal: Path, header: Mapping[str, Any]) -> dict[str, _Outcome]:
    """The cases already answered. Failed ones are tried again."""
    if not journal.exists():
        return {}
    try:
        # What follows the last line break is a line that was being written when the run ended.
        earlier, *entries = map(json.loads, journal.read_bytes().split(b"\n")[:-1])
        changed = _changes(earlier, header)
        outcomes = [] if changed else [_Outcome(**entry) for entry in entries]
    except (ValueError, TypeError, AttributeError) as error:
        raise InputError(f"{journal}, the progress of an earlier run, is damaged; use --restart.") from error
    if changed:
        raise InputError(
            f"{journal} holds an unfinished run that differs from this one ({'; '.join(changed)}); "
            "repeat its command, choose another --output, or discard it with --restart."
        )
    return {outcome.id: outcome for outcome in outcomes if not outcome.failure}


def _changes(earlier: Mapping[str, Any], now: Mapping[str, Any]) -> list[str]:
    changes = []
    for name in {**earlier, **now}:
        old, new = earlier.get(name), now.get(name)
        if isinstance(old, dict) and isinstance(new, dict):
            changes += _changes(old, new)
        elif old != new:
            changes.append("other cases" if name == "cases_sha256" else f"{name} was {old}, now {new}")
    return changes


def _finish(output: Path, header: Mapping[str, Any], outcomes: Sequence[_Outcome], resumed: int) -> RunSummary:
    seconds = {outcome.id: outcome.seconds for outcome in outcomes if not outcome.failure}
    failures = {outcome.id: outcome.failure for outcome in outcomes if outcome.failure}
    notes = {outcome.id: outcome.notes for outcome in outcomes if outcome.notes}
    total = round(sum(seconds.values()), 4)
    results = json.dumps({outcome.id: outcome.numbers for outcome in outcomes}, indent=1) + "\n"
    record = {
        **header,
        "finished": datetime.now(UTC).isoformat(timespec="seconds"),
        "results_sha256": hashlib.sha256(results.encode()).hexdigest(),
        "resumed": resumed,
        "failures": failures,
        "seconds": {"total": total, "median": statistics.median(seconds.values()), "by_case": seconds},
        "notes": notes,
    }
    _replace(record_file(output), json.dumps(record, ensure_ascii=False, indent=1, default=str) + "\n")
    _replace(output, results)
    return RunSummary(output, record_file(output), len(outcomes), resumed, total, failures, notes)


def _line(entry: Mapping[str, Any]) -> str:
    return json.dumps(entry) + "\n"


def _replace(path: Path, text: str) -> None:
    draft = path.with_name(f"{path.name}.new")
    draft.write_bytes(text.encode(errors="backslashreplace"))
    draft.replace(path)
