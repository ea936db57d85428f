"""Write a node's configuration folder."""

import json
import os
import re
import shutil
from collections.abc import Mapping
from pathlib import Path

import psutil

from esbench.errors import InputError
from esbench.node.layout import Layout

SHARED = Path(__file__).with_name("settings")
# Port 0 lets the system choose, so no other program can take the port between the choice and the binding.
SINGLE_NODE = {"node.name": "local", "discovery.type": "single-node", "http.port": "0", "transport.port": "0"}

_SMALLEST_HEAP = 256
_LARGEST_DEFAULT_HEAP = 4096


def heap_megabytes() -> int:
    """`ESBENCH_HEAP`, or a quarter of the memory up to 4 GB: vectors are read through the file cache, not the heap."""
    chosen = os.environ.get("ESBENCH_HEAP", "").strip()
    if not chosen:
        return max(_SMALLEST_HEAP, min(psutil.virtual_memory().total // 4 >> 20, _LARGEST_DEFAULT_HEAP))
    size = re.fullmatch(r"(\d+(?:\.\d+)?) *([mg])i?b?", chosen.lower())
    megabytes = int(float(size[1]) * (1024 if size[2] == "g" else 1)) if size else 0
    if megabytes < _SMALLEST_HEAP:
        raise InputError(f"ESBENCH_HEAP is {chosen!r}; give a size of {_SMALLEST_HEAP}m or more, such as 512m or 8g.")
    return megabytes


def write_config(layout: Layout, settings: Mapping[str, str], jvm_options: list[str]) -> None:
    """The shared settings, this node's folders, and the `settings` that give it its place in a cluster."""
    own = {
        "path.data": str(layout.data),
        "path.logs": str(layout.logs),
        "path.repo": str(layout.snapshots),
        "node.portsfile": "true",
        **settings,
    }
    layout.config.mkdir(exist_ok=True)
    shutil.copyfile(SHARED / "log4j2.properties", layout.config / "log4j2.properties")
    _extend(layout, "elasticsearch.yml", [f"{k}: {json.dumps(v, ensure_ascii=False)}" for k, v in own.items()])
    _extend(layout, "jvm.options", jvm_options)


def _extend(layout: Layout, name: str, lines: list[str]) -> None:
    text = "\n".join([(SHARED / name).read_text(encoding="utf-8"), *lines, ""])
    (layout.config / name).write_text(text, encoding="utf-8")
