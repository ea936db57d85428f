"""Java and Maven: the machine's own, or else a copy from conda-forge."""

import logging
import os
import re
import shutil
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from esbench.node.failures import failure
from esbench.node.layout import Layout
from esbench.node.resources import require_disk
from esbench.node.steps import succeeds, workspace

OLDEST = 17
# Vector search uses the processor's SIMD instructions from this version on.
PREFERRED = 21

_INSTALLED = (
    "usr/lib/jvm/*",
    "usr/lib64/jvm/*",
    "Library/Java/JavaVirtualMachines/*/Contents/Home",
    "opt/homebrew/opt/openjdk*/libexec/openjdk.jdk/Contents/Home",
)
_IN_TOOLS = "lib/jvm"
_TOOLS_MEGABYTES = 1200


@dataclass(frozen=True)
class Java:
    home: Path
    version: int

    def program(self, name: str) -> str | None:
        return shutil.which(name, path=self.home / "bin")


def java_to_run(layout: Layout) -> Java:
    if not find_javas(layout.tools):
        _install_tools(layout, f"Java {OLDEST} or later")
    return min(find_javas(layout.tools), key=lambda java: java.version < PREFERRED)


def tools_to_build(layout: Layout) -> tuple[Java, str]:
    """A Java that has a compiler, and Maven."""
    java = next((java for java in find_javas(layout.tools) if java.program("javac")), None)
    maven = shutil.which("mvn") or shutil.which("mvn", path=layout.tools / "bin")
    if java and maven:
        return java, maven
    _install_tools(layout, "Maven" if java else f"Java (a JDK, {OLDEST} or later)")
    return java or Java(layout.tools / _IN_TOOLS, PREFERRED), maven or str(layout.tools / "bin" / "mvn")


def _install_tools(layout: Layout, missing: str) -> None:
    require_disk(layout.root, _TOOLS_MEGABYTES)
    logging.getLogger("esbench").info("This machine has no %s; downloading Java and Maven (once).", missing)
    with workspace(layout) as folder:
        command = [sys.executable, "-m", "esbench.node.conda", str(folder / "tools"), str(folder / "cache")]
        if not succeeds(command, layout.build_log, os.environ, folder):
            raise failure(
                f"This machine has no {missing}, and it could not be downloaded from conda-forge",
                layout.build_log,
                "install it, or set CONDA_CHANNEL_ALIAS to a mirror",
            )
        shutil.rmtree(layout.tools, ignore_errors=True)
        (folder / "tools").rename(layout.tools)


def find_javas(tools: Path) -> list[Java]:
    """Every Java that can run the server: those the user chose, then the machine's others, then one in `tools`."""
    javas = (_read(home) for home in dict.fromkeys(home.resolve() for home in _homes(tools)))
    return [java for java in javas if java and java.version >= OLDEST and java.program("java")]


def _homes(tools: Path) -> Iterator[Path]:
    if chosen := os.environ.get("JAVA_HOME"):
        yield Path(chosen)
    if program := shutil.which("java"):
        yield Path(program).resolve().parents[1]
    for pattern in _INSTALLED:
        yield from sorted(Path("/").glob(pattern))
    yield tools / _IN_TOOLS


def _read(home: Path) -> Java | None:
    try:
        release = (home / "release").read_text(encoding="utf-8", errors="replace")
    except OSError:
        return None
    version = re.search(r'^JAVA_VERSION="(\d+)', release, re.MULTILINE)
    return Java(home, int(version[1])) if version else None
