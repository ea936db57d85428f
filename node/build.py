"""Build the server, with the analysis plugin, from Maven artifacts."""

import hashlib
import logging
import os
import shutil
from pathlib import Path

from esbench.node.failures import failure
from esbench.node.java import Java, tools_to_build
from esbench.node.layout import Layout
from esbench.node.resources import require_disk
from esbench.node.steps import succeeds, workspace

_PLUGIN = Path(__file__).with_name("plugin")
_MEGABYTES = 500
_SYSTEM_TRUST_STORES = ("/etc/ssl/certs/java/cacerts", "/etc/pki/java/cacerts")


def server_folder(layout: Layout) -> Path:
    """Named after the plugin's source, so that a newer esbench builds again and an unchanged one never does."""
    source = b"".join(file.read_bytes() for file in sorted(_PLUGIN.iterdir()))
    return layout.root / f"server-{hashlib.sha256(source).hexdigest()[:12]}"


def build_server(layout: Layout) -> Path:
    """Build unless built. The caller holds the node's lock."""
    server = server_folder(layout)
    if server.is_dir():
        return server
    require_disk(layout.root, _MEGABYTES)
    java, maven = tools_to_build(layout)
    logging.getLogger("esbench").info("Building the local Elasticsearch (once; it downloads about 200 MB).")
    with workspace(layout) as folder:
        for source in _PLUGIN.iterdir():
            shutil.copyfile(source, folder / source.name)
        # Without --update-snapshots, Maven would remember for a day that a mirror lacked a file.
        command = [maven, "--batch-mode", "--update-snapshots", "package"]
        if not succeeds(command, layout.build_log, _maven_environment(layout, java), folder):
            raise failure("Maven could not build the local Elasticsearch", layout.build_log)
        (built,) = (folder / "target" / "unpacked").iterdir()
        # After a power cut, the folder's name must not stand over files that never reached the disk.
        for file in built.rglob("*"):
            if file.is_file():
                with file.open("rb") as written:
                    os.fsync(written.fileno())
        built.rename(server)
    return server


def remove_older_servers(layout: Layout) -> None:
    for folder in set(layout.root.glob("server-*")) - {server_folder(layout)}:
        # Renamed first, so that half a server never stands under a name that an older esbench trusts.
        shutil.rmtree(folder.rename(folder.with_name(f"build-{folder.name}")), ignore_errors=True)


def _maven_environment(layout: Layout, java: Java) -> dict[str, str]:
    options = os.environ.get("MAVEN_OPTS", "")
    store = next((store for store in _SYSTEM_TRUST_STORES if Path(store).exists()), None)
    # The downloaded Java does not know the certificates that this machine trusts, such as a firm's proxy's.
    if store and java.home.is_relative_to(layout.tools):
        options = f"-Djavax.net.ssl.trustStore={store} {options}"
    return {**os.environ, "JAVA_HOME": str(java.home), "MAVEN_OPTS": options, "LC_ALL": "C.UTF-8"}
