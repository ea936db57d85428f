"""Replacing the parts of a named index behind their aliases, while searches go on."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

from esbench.errors import ServerError, StoreError
from esbench.store import catalogue
from esbench.store.catalogue import Part
from esbench.store.connection import Client


def successor(client: Client, part: Part, changes: dict[str, Any]) -> Part:
    """The part that is to replace this one: in the current format, and numbered past any left by a stopped run."""
    last = max(int(index.rpartition(".")[2]) for index in catalogue.generations(client, part.name))
    meta = part.meta | changes | {"format_version": catalogue.FORMAT_VERSION}
    return replace(part, generation=last + 1, meta=meta, draft=True)


@contextmanager
def replacing(client: Client, current: Sequence[Part], new: Sequence[Part]) -> Iterator[None]:
    """Block writes while the caller builds `new`, then move the aliases in one step. A failure changes nothing."""
    name, indices = current[0].name, [part.index for part in current]
    old = {part.kind: part for part in current}
    try:
        client.indices.add_block(index=",".join(indices), block="write")
        client.indices.refresh(index=indices)
        writes = _writes(client, indices)
        yield
        if _writes(client, indices) != writes:
            raise StoreError(f"The index {name} was written to during the reindex; run it again.")
        actions: list[dict[str, Any]] = []
        for part in new:
            for each in (old[part.kind], part):
                actions.append({"remove": {"index": each.index, "alias": each.alias, "must_exist": True}})
            actions.append({"add": {"index": part.index, "alias": old[part.kind].alias}})
        client.indices.update_aliases(actions=actions)
    except BaseException:
        with suppress(ServerError):
            tidy(client, name)
        raise
    tidy(client, name)


def tidy(client: Client, name: str) -> None:
    """Allow writes again, and delete what is not in use: replaced parts, and those of a reindex that was killed."""
    if not catalogue.parts(client, name):
        raise catalogue.unknown(client, name)
    # The server takes changes in turn, so after this one no move of the aliases is still on its way.
    client.indices.put_settings(index=f"esbench.{name}.*", settings={"index.blocks.write": None})
    if unused := [index for index, is_used in catalogue.generations(client, name).items() if not is_used]:
        client.indices.delete(index=unused, ignore_unavailable=True)


def _writes(client: Client, indices: list[str]) -> dict[tuple[str, str], int]:
    """The last operation of each shard. The block alone proves nothing, as another reindex may lift it."""
    stats = client.indices.stats(index=indices, level="shards", metric="docs")["indices"]
    return {
        (index, shard): max(copy["seq_no"]["max_seq_no"] for copy in copies)
        for index, found in stats.items()
        for shard, copies in found["shards"].items()
    }
