"""Named indices. Each part of one is an alias, `esbench.NAME.PART`, over a numbered index that records its format."""

import re
from dataclasses import dataclass
from typing import Any, Literal

from esbench.errors import InputError, ServerError, StoreError
from esbench.store.connection import Client, RefusedError

Kind = Literal["publications", "passages", "papers"]

FORMAT_VERSION = 1
_NAME = re.compile(r"[^\W_][\w-]{0,59}")
_PART = re.compile(r"esbench\.([^.]+)\.(publications|passages|papers)\.(\d+)")
# Where a value leads depends only on the number of shards.
_ROUTINGS = {1: ["0"]}


@dataclass(frozen=True)
class Part:
    """One part of a named index, as it is now. `meta` holds the format version and what the part was built with.

    A `draft` is being built by a reindex, and has an alias of its own that no search reads.
    """

    name: str
    kind: Kind
    generation: int
    meta: dict[str, Any]
    draft: bool = False

    @property
    def alias(self) -> str:
        return f"{self.index}.draft" if self.draft else f"esbench.{self.name}.{self.kind}"

    @property
    def index(self) -> str:
        return f"esbench.{self.name}.{self.kind}.{self.generation}"


def checked_name(name: str) -> str:
    """The name as it is stored. Its rules keep wildcards and commas out of every request."""
    if not _NAME.fullmatch(name.lower()):
        raise InputError(f"{name[:70]!r} cannot name an index; use up to 60 letters, digits, hyphens and underscores.")
    return name.lower()


def names(client: Client) -> list[str]:
    aliased = client.indices.get_alias(index="esbench.*")
    matches = (_PART.fullmatch(index) for index, found in aliased.items() if found["aliases"])
    return sorted({match[1] for match in matches if match})


def parts(client: Client, name: str) -> dict[Kind, Part]:
    """The parts that exist. Raises `StoreError` if a later esbench wrote one."""
    aliases = [f"esbench.{name}.{kind}" for kind in ("publications", "passages", "papers")]
    found: dict[Kind, Part] = {}
    for index, body in client.indices.get_mapping(index=aliases, ignore_unavailable=True).items():
        match, meta = _PART.fullmatch(index), body["mappings"].get("_meta", {})
        if not match or "format_version" not in meta:
            raise StoreError(f"{index} was not made by esbench; choose another name than {name}.")
        if meta["format_version"] > FORMAT_VERSION:
            raise StoreError(
                f"The index {name} has format {meta['format_version']}, and this esbench reads up to "
                f"{FORMAT_VERSION}; upgrade esbench."
            )
        part = Part(name, match[2], int(match[3]), meta)  # type: ignore[arg-type]
        found[part.kind] = part
    return found


def unknown(client: Client, name: str) -> StoreError:
    others = names(client)
    choice = f"choose from {', '.join(others[:20])}, or " if others else ""
    return StoreError(f"There is no index named {name}; {choice}make it with `esbench ingest PATH --index {name}`.")


def create(client: Client, part: Part, settings: dict[str, Any], mappings: dict[str, Any]) -> None:
    """Make a part, unless another process just has."""
    try:
        client.indices.create(
            index=part.index,
            settings=settings,
            mappings=mappings | {"_meta": {"format_version": FORMAT_VERSION} | part.meta},
            aliases={part.alias: {}},
        )
    except RefusedError as error:
        if "tokenizer" in error.reason:
            raise ServerError(
                "The server lacks the Chinese analyzer; install the plugin analysis-ik (for --analyzer ik) or "
                "analysis-smartcn (for --analyzer smartcn) on every node, or use the built-in --analyzer cjk."
            ) from None
        if error.kind != "resource_already_exists_exception":
            raise


def generations(client: Client, name: str) -> dict[str, bool]:
    """Every index behind the name, and whether it is in use: an interrupted reindex leaves some that are not."""
    found = client.indices.get_alias(index=f"esbench.{name}.*")
    return {index: index.rpartition(".")[0] in found[index]["aliases"] for index in found if _PART.fullmatch(index)}


def routings(client: Client, part: Part) -> list[str]:
    """A routing value for each shard of a part that holds text."""
    if (shards := part.meta["shards"]) not in _ROUTINGS:
        found: dict[int, str] = {}
        for value in map(str, range(50 * shards)):
            found.setdefault(client.search_shards(index=part.index, routing=value)["shards"][0][0]["shard"], value)
            if len(found) == shards:
                break
        _ROUTINGS[shards] = list(found.values())
    return _ROUTINGS[shards]


def delete(client: Client, name: str) -> None:
    if not (indices := generations(client, name)):
        raise unknown(client, name)
    client.indices.delete(index=list(indices))
