"""The run and qrels files of trec_eval."""

import math
import operator
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from esbench.errors import InputError
from esbench.evaluate.cases import Case
from esbench.evaluate.listing import listed
from esbench.evaluate.matching import Matcher
from esbench.evaluate.scoring import GROUPS, evidence_groups

_FIELDS = "case, Q0, number without spaces, rank, score and tag"
_RUN_LINE = re.compile(r"(?:#.*\s+)*\S+[ \t]+(?:[Qq]0[ \t]|0[ \t]+\S+[ \t]+\d+[ \t]+\S+[ \t]+\S)")
_FILE_NAMES = {"新颖性": "novelty", "创造性": "inventive-step"}


def is_run(head: str) -> bool:
    return bool(_RUN_LINE.match(head))


def as_number(text: str) -> float | None:
    try:
        value = float(text)
    except ValueError:
        return None
    return None if math.isnan(value) else value


def read_run(lines: Iterable[str]) -> tuple[list[tuple[str, int, list[str]]], tuple[str, ...]]:
    """Each case with its first line and its numbers, and any note. As in trec_eval, the rank column is not used."""
    cases: dict[str, tuple[int, str, list[str], list[float]]] = {}
    current = current_tag = ""
    numbers: list[str] = []
    scores: list[float] = []
    for position, line in enumerate(lines, 1):
        try:
            case, _, number, _, spelled_score, tag = line.split()
            score = float(spelled_score)
        except ValueError:
            if not line.strip() or line.startswith("#"):
                continue
            raise InputError(f"line {position} is {line.strip()[:80]!r}; a TREC line has {_FIELDS}.") from None
        if score != score:
            raise InputError(f"line {position}: the score is {spelled_score}, which has no order; give a number.")
        if case != current or tag != current_tag:
            first, current_tag, numbers, scores = cases.setdefault(case, (position, tag, [], []))
            current = case
            if tag != current_tag:
                raise InputError(
                    f"line {position}: case {case} was already given at line {first}, by run {current_tag}; "
                    "keep one run a file."
                )
        numbers.append(number)
        scores.append(score)
    lists = [(case, first, _by_score(numbers, scores)) for case, (first, _, numbers, scores) in cases.items()]
    moved = [case for case, _, ranked in lists if ranked != cases[case][2]]
    note = (
        f"As trec_eval does, results were ranked by score and ties by number, descending; that changed the order of "
        f"the lines in {len(moved):,} case(s): {listed(moved)}."
    )
    return lists, (note,) if moved else ()


def _by_score(numbers: list[str], scores: list[float]) -> list[str]:
    if all(map(operator.gt, scores, scores[1:])):
        return numbers
    return [number for _, number in sorted(zip(scores, numbers, strict=True), reverse=True)]


def write_trec(folder: Path, cases: Sequence[Case], lists: Mapping[str, Sequence[str]], matcher: Matcher) -> list[Path]:
    """Write run.txt and the qrels of each group that has evidence. Both hold keys, so trec_eval matches as we do."""
    if spaced := [case.id for case in cases if len(case.id.split()) > 1]:
        raise InputError(f"A TREC file cannot hold a case id with a space ({listed(spaced)}); rename those cases.")
    qrels: dict[str, list[str]] = {group: [] for group in GROUPS}
    for case in cases:
        for group, numbers in evidence_groups(case).items():
            qrels[group] += (f"{case.id} 0 {key} 1\n" for key in dict.fromkeys(matcher.keys(numbers)))
    files: dict[Path, Iterable[str]] = {
        folder / f"qrels-{_FILE_NAMES.get(group, group)}.txt": lines for group, lines in qrels.items() if lines
    }
    files[folder / "run.txt"] = (
        f"{case} Q0 {key} {rank} {-rank} esbench\n"
        for case, numbers in lists.items()
        for rank, key in enumerate(dict.fromkeys(matcher.keys(numbers)), 1)
    )
    if existing := [path.name for path in files if path.exists()]:
        raise InputError(f"{folder} already holds {listed(existing)}; export to a new folder.")
    folder.mkdir(parents=True, exist_ok=True)
    for path, lines in files.items():
        with path.open("w", encoding="utf-8", errors="backslashreplace", newline="") as stream:
            stream.writelines(lines)
    return list(files)
