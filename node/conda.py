"""Install Java and Maven from conda-forge: `python -m esbench.node.conda FOLDER CACHE`.

It is a program of its own so that it works where an event loop already runs, as in a notebook.
"""

import asyncio
import os
import sys
from pathlib import Path

import rattler


async def _install(folder: Path, cache: Path) -> None:
    mirror = os.environ.get("CONDA_CHANNEL_ALIAS")
    records = await rattler.solve(
        [f"{mirror.rstrip('/')}/conda-forge" if mirror else "conda-forge"],
        ["openjdk 21.*", "maven 3.*"],
        gateway=rattler.Gateway(cache_dir=cache / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, folder, cache_dir=cache / "packages", show_progress=False)


if __name__ == "__main__":
    asyncio.run(_install(Path(sys.argv[1]), Path(sys.argv[2])))
