"""Read, merge and write, again wherever another writer came between."""

import secrets
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Generic, Literal, TypeVar

from esbench.errors import ServerError
from esbench.store import bulk
from esbench.store.connection import Client

Change = Literal["new", "updated", "unchanged"]
_Outcome = TypeVar("_Outcome")
_MAX_CONFLICTS = 50
_RUNS_AT_ONCE = 8


@dataclass(frozen=True)
class Plan(Generic[_Outcome]):
    """The document to store under one id, or None to leave it, and what then became of each of its records."""

    document: bulk.Json | None
    outcomes: list[_Outcome]


class Run:
    """One ingest. A replacing one signs what it writes, so that its later records of an id merge with its first."""

    def __init__(self, replace: bool) -> None:
        self._signature = [secrets.token_hex(8)] if replace else []

    def replaces(self, source: bulk.Json | None) -> bool:
        return bool(source and set(self._signature) - set(source.get("replaced_in", ())))

    def signed(self, document: bulk.Json, source: bulk.Json | None) -> bulk.Json:
        """Other runs' signatures stay, as they may still be going."""
        runs = list(dict.fromkeys([*(source or {}).get("replaced_in", ()), *self._signature]))
        return document | {"replaced_in": runs[-_RUNS_AT_ONCE:]} if runs else document


def write_guarded(
    client: Client,
    alias: str,
    ids: Iterable[str],
    plan: Callable[[dict[str, bulk.Json | None]], Mapping[str, Plan[_Outcome]]],
    *,
    expect_new: bool = False,
) -> Iterator[tuple[str, list[_Outcome] | str]]:
    """Each id with its outcomes, or with the cause of its refusal. `plan` is given the source that each id has now.

    `expect_new` saves the first read. It is safe, since an id that is stored after all is a conflict like any other.
    """
    waiting = list(ids)
    for attempt in range(_MAX_CONFLICTS):
        stored = {} if expect_new and not attempt else bulk.get(client, alias, waiting)
        plans = plan({key: stored[key]["_source"] if key in stored else None for key in waiting})
        actions = {key: (_guard(key, stored.get(key)), each.document) for key, each in plans.items() if each.document}
        faults = dict(zip(actions, bulk.write(client, alias, list(actions.values())), strict=True))
        waiting = []
        for key, each in plans.items():
            if not (fault := faults.get(key)):
                yield key, each.outcomes
            elif fault.status == 409:
                waiting.append(key)
            else:
                remedy = "shorten its text" if fault.status == 413 else "correct it, or try another --analyzer"
                yield key, f"Elasticsearch cannot take it ({fault.reason}); {remedy}."
        if not waiting:
            return
    raise ServerError(f"Other writers keep changing {waiting[0]}; let them end and run this again.")


def _guard(key: str, stored: bulk.Json | None) -> bulk.Json:
    if not stored:
        return {"create": {"_id": key}}
    return {"index": {"_id": key, "if_seq_no": stored["_seq_no"], "if_primary_term": stored["_primary_term"]}}
