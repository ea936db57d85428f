"""Run a set-up program so that an interruption leaves nothing that could be taken for its result."""

import contextlib
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from esbench.node.layout import Layout


@contextlib.contextmanager
def workspace(layout: Layout) -> Iterator[Path]:
    """A folder to make something in and then rename it out of. The caller holds the node's lock."""
    for abandoned in layout.root.glob("build-*"):
        shutil.rmtree(abandoned, ignore_errors=True)
    with tempfile.TemporaryDirectory(prefix="build-", dir=layout.root, ignore_cleanup_errors=True) as folder:
        yield Path(folder)


def succeeds(command: Sequence[str | Path], log: Path, env: Mapping[str, str], folder: Path, answers: str = "") -> bool:
    """What the program writes is readable by the server's user, whatever the caller's umask."""
    with log.open("wb") as output:
        done = subprocess.run(
            command, cwd=folder, env=env, input=answers.encode(), stdout=output, stderr=output, umask=0o022
        )
    return done.returncode == 0
