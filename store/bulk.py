"""Bulk writes and reads in which every item is accounted for."""

import time
from collections.abc import Iterator, Sequence
from typing import Any

import orjson

from esbench.errors import ServerError
from esbench.store.connection import BACK_OFF, Client, RefusedError

Json = dict[str, Any]
# The action line and, unless it deletes, the document.
Action = tuple[Json, Json | None]

_MAX_REQUEST_BYTES = 16 << 20
# Elasticsearch's own limit on a request, unless it is configured otherwise.
_MAX_DOCUMENT_BYTES = 100 << 20
_ITEM_FAULTS = (400, 409, 413)
# The same copy of each shard answers every time, so that equal searches rank alike.
_SEARCH: Json = {"allow_partial_search_results": False, "preference": "esbench"}


def write(client: Client, alias: str, actions: Sequence[Action]) -> list[RefusedError | None]:
    """Send the actions, again while the server is busy, and give each one's fault: a conflict (409) or a bad document.

    Any other failure is raised. Only an alias is written to, so a deleted index is not made again unmapped.
    """
    lines = [(_line(action), _line(document) if document else b"") for action, document in actions]
    sizes = [len(action) + len(document) for action, document in lines]
    faults = [_too_large(size) for size in sizes]
    waiting = [position for position, fault in enumerate(faults) if not fault]
    for pause in (0, *BACK_OFF):
        time.sleep(pause)
        for chunk in _chunks(waiting, sizes):
            response = client.bulk(
                index=alias,
                operations=b"".join([line for position in chunk for line in lines[position]]),  # type: ignore[arg-type]
                require_alias=True,
                filter_path="items.*.status,items.*.error",
            )
            for position, item in zip(chunk, response["items"], strict=True):
                (result,) = item.values()
                faults[position] = RefusedError(result["status"], result["error"]) if "error" in result else None
        if not (waiting := [position for position, fault in enumerate(faults) if fault and fault.is_passing]):
            break
    if failure := next((fault for fault in faults if fault and fault.status not in _ITEM_FAULTS), None):
        raise failure
    return faults


def get(client: Client, index: str, ids: Sequence[str], *, source: bool = True) -> dict[str, Json]:
    """The stored documents of these ids, as they are this instant. A shard that fails is an error, not an absence."""
    if not ids:
        return {}
    for pause in (0, *BACK_OFF):
        time.sleep(pause)
        documents = client.mget(index=index, ids=list(ids), source=source)["docs"]
        if not (errors := [document["error"] for document in documents if "error" in document]):
            return {document["_id"]: document for document in documents if document["found"]}
        if errors[0].get("type") == "index_not_found_exception":
            break
    raise RefusedError(503, errors[0])


def search(client: Client, index: str, body: Json) -> Json:
    """A search that is whole or an error. Term statistics span all shards, so that their number changes no score."""
    # kNN always spans the shards, and refuses to be told so.
    options = _SEARCH if "knn" in body else _SEARCH | {"search_type": "dfs_query_then_fetch"}
    response: Json = client.search(index=index, body=body, **options).body
    shards = response["_shards"]
    if response["timed_out"] or shards["failed"] or shards["successful"] < shards["total"]:
        raise ServerError("Part of the index did not answer, so documents could be missed; check the server and retry.")
    return response


def ranked(client: Client, index: str, query: Json, size: int) -> list[str]:
    """The ids of the best hits, best first. Ties go by id."""
    hits = search(client, index, {"query": query, "size": size, **values("id")})["hits"]["hits"]
    return [key for _, key in sorted((-hit["_score"], hit["fields"]["id"][0]) for hit in hits)]


def count(client: Client, index: str, query: Json) -> int:
    total: int = search(client, index, {"query": query, "size": 0, "track_total_hits": True})["hits"]["total"]["value"]
    return total


def values(*fields: str) -> Json:
    """The part of a search body that returns these doc values and never unpacks the stored text."""
    return {"stored_fields": "_none_", "docvalue_fields": list(fields), "track_total_hits": False}


def scan(client: Client, index: str, body: Json, size: int) -> Iterator[list[Json]]:
    """Every hit in pages, by id. It holds nothing open on the server, so a reader may take days."""
    after: Json = {}
    while hits := search(client, index, body | {"size": size, "sort": ["id"]} | after)["hits"]["hits"]:
        yield hits
        after = {"search_after": hits[-1]["sort"]}


def refresh(client: Client, index: str) -> None:
    client.indices.refresh(index=index)


def _too_large(size: int) -> RefusedError | None:
    if size <= _MAX_DOCUMENT_BYTES:
        return None
    return RefusedError(
        413, f"with its searched forms it takes {size >> 20} MB, of {_MAX_DOCUMENT_BYTES >> 20} allowed"
    )


def _line(value: Json) -> bytes:
    return orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_APPEND_NEWLINE)


def _chunks(positions: list[int], sizes: list[int]) -> Iterator[list[int]]:
    chunk: list[int] = []
    size = 0
    for position in positions:
        if chunk and size + sizes[position] > _MAX_REQUEST_BYTES:
            yield chunk
            chunk, size = [], 0
        chunk.append(position)
        size += sizes[position]
    if chunk:
        yield chunk
