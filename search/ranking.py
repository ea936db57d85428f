"""Ranking settings: the named retrievers and their weights, from a TOML file."""

import math
import tomllib
from dataclasses import dataclass, fields, replace
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any, Literal, Self, get_args, get_origin

from esbench.errors import InputError

Mode = Literal["hybrid", "bm25", "dense"]
FORMAT_VERSION = 1


@dataclass(frozen=True)
class Retriever:
    """One list. The settings are explained in ranking.toml."""

    name: str
    method: Literal["bm25", "dense"]
    weight: float = 1.0
    documents: Literal["all", "other-language"] = "all"
    passages: Literal["all", "first"] = "all"


@dataclass(frozen=True)
class Ranking:
    k: float
    retrievers: tuple[Retriever, ...]

    def only(self, mode: Mode) -> Self:
        """The retrievers of one method, or with "hybrid" all of them."""
        if mode not in get_args(Mode):
            raise InputError(f"{mode!r} is not a mode; choose hybrid, bm25 or dense.")
        kept = tuple(one for one in self.retrievers if mode in ("hybrid", one.method) and one.weight)
        if not kept:
            raise InputError(f"The ranking has no retriever for the mode {mode}; give one a weight above 0.")
        if mode == "dense":
            # With no BM25 to read the whole text, a passage deep in a description must count as much as a summary.
            most = max((one.weight for one in kept if one.documents == "all"), default=0)
            kept = tuple(replace(one, weight=most) if one.documents == "all" else one for one in kept)
        return replace(self, retrievers=kept)


def load_ranking(path: Path | None = None) -> Ranking:
    """The default ranking, with whatever the file at `path` changes or adds."""
    default = _default()
    try:
        own = tomllib.loads(path.read_text("utf-8-sig")) if path else {}
        if own.get("format_version", FORMAT_VERSION) != FORMAT_VERSION:
            raise ValueError("its format_version is from a later esbench")
        if unknown := own.keys() - default.keys():
            raise ValueError(f"{min(unknown)} is not a setting")
        changes = _table(own.get("retrievers", {}), "retrievers")
        retrievers = tuple(
            _retriever(name, default["retrievers"].get(name, {}) | _table(changes.get(name, {}), name))
            for name in default["retrievers"] | changes
        )
        return Ranking(_number(own.get("k", default["k"]), "k"), retrievers)
    except ValueError as error:
        raise InputError(f"The ranking file {path} cannot be used: {error}; see docs/ranking.md.") from None


@cache
def _default() -> dict[str, Any]:
    return tomllib.loads(files("esbench.search").joinpath("ranking.toml").read_text("utf-8"))


def _retriever(name: str, values: dict[str, Any]) -> Retriever:
    types = {field.name: field.type for field in fields(Retriever) if field.name != "name"}
    for key, value in values.items():
        if key not in types:
            raise ValueError(f"{name} has {key}, which is none of {', '.join(types)}")
        if get_origin(types[key]) is not Literal:
            _number(value, f"{name}.{key}")
        elif value not in get_args(types[key]):
            raise ValueError(f"{name}.{key} must be one of {', '.join(get_args(types[key]))}")
    if "method" not in values:
        raise ValueError(f"{name} is not a default retriever and has no method")
    return Retriever(name, **values)


def _table(value: object, name: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise ValueError(f"{name} must be a table")
    return value


def _number(value: object, name: str) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value < math.inf:
        raise ValueError(f"{name} must be a number from 0 up")
    return value
