"""Checks of the machine, the server and the model. They download nothing and start nothing."""

import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

import psutil

from esbench.embed.model import DEFAULT_MODEL, Model, on_this_machine
from esbench.errors import EsbenchError, StoreError
from esbench.node import lifecycle, resources
from esbench.node.java import PREFERRED, find_javas
from esbench.node.layout import Layout
from esbench.settings import Settings
from esbench.store import catalogue
from esbench.store.connection import Client, RefusedError, connect

_OLDEST_SERVER = (8, 19)
_GIGABYTES_WANTED, _GIGABYTES_NEEDED = 5, 0.5
_PLUGINS = {"ik": ("ik_smart", "analysis-ik"), "smartcn": ("smartcn_tokenizer", "analysis-smartcn")}


@dataclass(frozen=True)
class Check:
    """A warning costs time or a feature. A failure stops esbench from working."""

    name: str
    state: Literal["ok", "warning", "failed"]
    detail: str


def check_setup(settings: Settings | None = None) -> list[Check]:
    """Java, disk, memory, server, plugins and model, each with what to do if it is not in order."""
    settings = settings or Settings.from_environment()
    return [_java(settings), _disk(settings), _memory(settings), *_server(settings), _model(settings)]


def _java(settings: Settings) -> Check:
    if settings.url:
        return Check("java", "ok", "Not needed, since ESBENCH_URL names a server.")
    if not (javas := find_javas(Layout.of(settings.home).tools)):
        return Check("java", "warning", "None was found; `esbench node start` downloads one from conda-forge.")
    java = min(javas, key=lambda java: java.version < PREFERRED)
    if java.version < PREFERRED:
        return Check("java", "warning", f"Java {java.version}; vector search is faster on {PREFERRED} or later.")
    return Check("java", "ok", f"Java {java.version} in {java.home}.")


def _disk(settings: Settings) -> Check:
    folder = next(path for path in (settings.home, *settings.home.parents) if path.exists())
    free = shutil.disk_usage(folder).free / 2**30
    detail = f"{free:,.1f} GB free for {settings.home}"
    if free >= _GIGABYTES_WANTED:
        return Check("disk", "ok", f"{detail}.")
    advice = f"{detail}; free some space or set ESBENCH_HOME to another disk."
    return Check("disk", "warning" if free >= _GIGABYTES_NEEDED else "failed", advice)


def _memory(settings: Settings) -> Check:
    detail = f"{psutil.virtual_memory().total / 2**30:,.1f} GB"
    try:
        heap = "" if settings.url else f", of which the local node's heap may take {resources.heap_megabytes():,} MB"
    except EsbenchError as error:
        return Check("memory", "failed", str(error))
    return Check("memory", "ok", f"{detail}{heap}.")


def _server(settings: Settings) -> Iterator[Check]:
    if not settings.url and lifecycle.status(settings.home).state != "running":
        yield Check("server", "warning", "The local node is not running; `esbench node start` starts it.")
        yield Check("plugins", "warning", "Not checked, since the server is not running.")
        return
    try:
        client = connect(settings)
        names = catalogue.names(client)
        yield _if_allowed("server", _health, client)
        yield _if_allowed("plugins", _plugins, client)
        for name in names:
            yield from _index(client, name, settings)
    except EsbenchError as error:
        yield Check("server", "failed", str(error))


def _if_allowed(name: str, check: Callable[[Client], Check], client: Client) -> Check:
    try:
        return check(client)
    except RefusedError as error:
        if error.status != 403:
            raise
        return Check(name, "warning", "Not checked: that takes rights on the cluster, which esbench does not need.")


def _health(client: Client) -> Check:
    version = client.info()["version"]["number"]
    health = client.cluster.health(index="esbench.*")
    detail = f"Elasticsearch {version}, {health['number_of_nodes']} node(s), health {health['status']}"
    if tuple(map(int, version.split(".")[:2])) < _OLDEST_SERVER:
        return Check("server", "failed", f"{detail}; upgrade it to 8.19 or later.")
    if health["status"] == "red":
        return Check("server", "failed", f"{detail}; a shard is missing, so start the nodes that are down.")
    return Check("server", "ok", f"{detail}.")


def _plugins(client: Client) -> Check:
    missing = []
    for analyzer, (tokenizer, plugin) in _PLUGINS.items():
        try:
            client.indices.analyze(tokenizer=tokenizer, text="专利")
        except RefusedError as error:
            if "tokenizer" not in error.reason:
                raise
            missing.append(f"{plugin} (for --analyzer {analyzer})")
    if missing:
        return Check("plugins", "warning", f"Install {' and '.join(missing)}, or use the built-in --analyzer cjk.")
    return Check("plugins", "ok", "The IK and smartcn analyzers answer.")


def _index(client: Client, name: str, settings: Settings) -> Iterator[Check]:
    try:
        parts = catalogue.parts(client, name)
    except StoreError as error:
        yield Check("index", "warning", str(error))
        return
    cancel = f"`esbench reindex --index {name} --cancel`"
    if not all(catalogue.generations(client, name).values()):
        advice = f"if none is running, {cancel} makes it writable again"
        yield Check("index", "warning", f"{name} has an unfinished reindex; {advice}.")
    elif _is_read_only(client, name):
        advice = f"free space on the server's disk, or, if a reindex was stopped, run {cancel}"
        yield Check("index", "warning", f"{name} is read-only; {advice}.")
    if "passages" in parts:
        model = Model(**parts["passages"].meta["model"])
        if not model.folder(settings.home).is_dir() and not on_this_machine(settings.model or model.name):
            advice = "its first search downloads it, or ESBENCH_MODEL names a copy"
            yield Check("index", "warning", f"{name} needs {model.name}, which is not on this machine; {advice}.")


def _is_read_only(client: Client, name: str) -> bool:
    found = client.indices.get_settings(index=f"esbench.{name}.*", name="index.blocks.*", flat_settings=True)
    return any("true" in each["settings"].values() for each in found.values())


def _model(settings: Settings) -> Check:
    name = settings.model or DEFAULT_MODEL
    if folder := on_this_machine(name):
        return Check("model", "ok", f"{name} is in {folder}.")
    return Check("model", "warning", f"{name} is not on this machine; `esbench embed` downloads it.")
