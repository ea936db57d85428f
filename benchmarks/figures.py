"""What the benchmarks share: the data, a clock, and writing a table into its place in docs/."""

import os
import re
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

import psutil

import esbench
from esbench.formats.items import Found, ReadOptions
from esbench.formats.reading import read_paths
from esbench.node import lifecycle

ROOT = Path(__file__).parents[1]
DATA = Path(os.environ.get("ESBENCH_DATA", ROOT.parent / "shared" / "data"))
ZH = sorted((DATA / "zh").glob("corpus-*.parquet"))
ESBENCH = Path(sys.executable).with_name("esbench")
# Each set's index, corpus and cases. The indices are kept, since embedding them takes an hour.
SETS = {
    "en": ("bench-en", [DATA / "en" / "corpus-00.parquet"], DATA / "en" / "cases.parquet"),
    "zh decisions": (
        "bench-zh-excerpts",
        [*ZH, DATA / "zh" / "evidence-excerpts.parquet"],
        DATA / "zh" / "cases-decisions.parquet",
    ),
    "zh citations": ("bench-zh", ZH, DATA / "zh" / "cases-citations.parquet"),
}


def seconds(work, repeats=1):
    """The least time that the work took."""
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return min(times)


def process(*command):
    """Run a command, and give its seconds and its peak memory in MB."""
    began, peak = time.perf_counter(), 0
    child = psutil.Popen(command, stdout=subprocess.DEVNULL)
    while child.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, child.memory_info().rss)
        time.sleep(0.05)
    if child.returncode:
        raise SystemExit(f"{command} failed")
    return time.perf_counter() - began, peak / 1e6


def ready(name):
    """The index of a set, with its text and vectors."""
    index, corpus, _ = SETS[name]
    opened = esbench.Index(index)
    if not opened.holds_patents():
        esbench.ingest_files(corpus, index)
    if (status := opened.status()).embedded < status.publications:
        opened.embed()
    return opened


@contextmanager
def scratch_index(name, settings=None):
    index = esbench.Index(f"bench-{name}", settings=settings)
    with suppress(esbench.StoreError):
        index.delete()
    try:
        yield index
    finally:
        with suppress(esbench.StoreError):
            index.delete()


def records(*paths):
    return [item.publication for item in read_paths(paths, ReadOptions()) if isinstance(item, Found)]


@contextmanager
def without_cache():
    """Settings for the same server and prepared model, with an empty vector cache."""
    settings = esbench.Settings.from_environment()
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "models").symlink_to(settings.home / "models")
        if not settings.url:
            node = lifecycle.start(settings.home)
            settings = replace(settings, url=node.url, password=node.password)
        yield replace(settings, home=Path(folder))


def met(holds):
    return "yes" if holds else "**no**"


def publish(name, header, rows, *, timed=False):
    """Print the table, and put it between the marks `<!-- name -->` and `<!-- end -->` of the page that has them."""
    lines = [f"| {' | '.join(map(str, row))} |" for row in (header, ["---"] * len(header), *rows)]
    if timed:
        cpu = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())[1]
        lines += ["", f"Measured on {os.cpu_count()} cores of an {cpu}, with no GPU, beside the local node."]
    print(table := "\n".join(lines), flush=True)
    for page in (ROOT / "docs").glob("*.md"):
        before, mark, rest = page.read_text("utf-8").partition(f"<!-- {name} -->\n")
        if mark:
            page.write_text(f"{before}{mark}{table}\n{rest[rest.index('<!-- end -->') :]}", "utf-8")
