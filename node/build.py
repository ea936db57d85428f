"""Build the server, with the analysis plugin, from Maven artifacts."""

import hashlib
import logging
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from esbench.errors import SetupError
from esbench.node.layout import Layout

_PLUGIN = Path(__file__).with_name("plugin")


def server_folder(layout: Layout) -> Path:
    """Named after the plugin's source, so that a newer esbench builds again and an unchanged one never does."""
    source = b"".join(file.read_bytes() for file in sorted(_PLUGIN.iterdir()))
    return layout.root / f"server-{hashlib.sha256(source).hexdigest()[:12]}"


def build_server(layout: Layout) -> Path:
    """Build unless built. The folder gets its name last, so an interrupted build is never taken for a whole one."""
    server = server_folder(layout)
    if server.is_dir():
        return server
    logging.getLogger("esbench").info("Building the local Elasticsearch (once; it downloads about 200 MB).")
    with tempfile.TemporaryDirectory(prefix="build-", dir=layout.root) as folder, layout.build_log.open("wb") as log:
        shutil.copytree(_PLUGIN, folder, dirs_exist_ok=True)
        if subprocess.run(["mvn", "-B", "package"], cwd=folder, stdout=log, stderr=log).returncode:
            raise SetupError(f"Maven could not build the local Elasticsearch; see {layout.build_log}.")
        (built,) = Path(folder, "target", "unpacked").iterdir()
        built.rename(server)
    return server
