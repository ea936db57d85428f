"""The memory and disk space that a node needs."""

import logging
import os
import re
import shutil
from pathlib import Path

import psutil

from esbench.errors import InputError, SetupError

# Sizes are in megabytes.
_SMALLEST_HEAP = 256
_LARGEST_DEFAULT_HEAP = 4096
_BESIDE_HEAP = 400
# The high watermark in settings/elasticsearch.yml.
_ROOM_FOR_NEW_INDICES = 500

_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def heap_megabytes() -> int:
    """`ESBENCH_HEAP`, or a quarter of the memory up to 4 GB: vectors are read through the file cache, not the heap."""
    memory = _memory_megabytes()
    heap = _chosen_heap() or max(_SMALLEST_HEAP, min(memory // 4, _LARGEST_DEFAULT_HEAP))
    if heap + _BESIDE_HEAP > memory:
        remedy = "lower ESBENCH_HEAP" if memory >= _SMALLEST_HEAP + _BESIDE_HEAP else "add memory or set ESBENCH_URL"
        raise SetupError(
            f"The local Elasticsearch needs {heap + _BESIDE_HEAP} MB of memory with a heap of {heap} MB, "
            f"and this machine has {memory} MB; {remedy}."
        )
    return heap


def require_disk(folder: Path, megabytes: int) -> None:
    if (free := _free_megabytes(folder)) < megabytes:
        raise SetupError(
            f"The local Elasticsearch needs {megabytes} MB free in {folder}, which has {free} MB; "
            "free some space or set ESBENCH_HOME to another disk."
        )


def warn_of_low_disk(folder: Path) -> None:
    if (free := _free_megabytes(folder)) < _ROOM_FOR_NEW_INDICES:
        logging.getLogger("esbench").warning(
            "Only %d MB are free in %s: searches work, but free some space before you ingest.", free, folder
        )


def _chosen_heap() -> int | None:
    chosen = os.environ.get("ESBENCH_HEAP", "").strip()
    if not chosen:
        return None
    size = re.fullmatch(r"(\d{1,9}(?:\.\d+)?) *([mg])i?b?", chosen.lower())
    megabytes = int(float(size[1]) * (1024 if size[2] == "g" else 1)) if size else 0
    if megabytes < _SMALLEST_HEAP:
        raise InputError(f"ESBENCH_HEAP is {chosen!r}; give a size of {_SMALLEST_HEAP}m or more, such as 512m or 8g.")
    return megabytes


def _memory_megabytes() -> int:
    limits = [path.read_text().strip() for path in map(Path, _CONTAINER_LIMITS) if path.exists()]
    return min([int(psutil.virtual_memory().total), *(int(limit) for limit in limits if limit.isdigit())]) >> 20


def _free_megabytes(folder: Path) -> int:
    return shutil.disk_usage(folder).free >> 20
