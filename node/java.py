"""Find Java and Maven on the machine."""

import os
import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

OLDEST = 17
# Vector search uses the processor's SIMD instructions from this version on.
PREFERRED = 21

_INSTALLED = ("usr/lib/jvm/*", "usr/lib64/jvm/*", "Library/Java/JavaVirtualMachines/*/Contents/Home")


@dataclass(frozen=True)
class Java:
    home: Path
    version: int

    def program(self, name: str) -> str | None:
        return shutil.which(name, path=self.home / "bin")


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
    yield tools / "lib" / "jvm"


def _read(home: Path) -> Java | None:
    try:
        release = (home / "release").read_text(encoding="utf-8", errors="replace")
    except OSError:
        return None
    version = re.search(r'^JAVA_VERSION="(\d+)', release, re.MULTILINE)
    return Java(home, int(version[1])) if version else None
