"""Write a node's configuration folder."""

import json
from collections.abc import Mapping
from pathlib import Path

from esbench.node.layout import Layout

SHARED = Path(__file__).with_name("settings")
# Port 0 lets the system choose, so no other program can take the port between the choice and the binding.
SINGLE_NODE = {"node.name": "local", "discovery.type": "single-node", "transport.port": "0"}


def write_config(layout: Layout, settings: Mapping[str, str], jvm_options: list[str]) -> None:
    """The shared settings, this node's folders, and the `settings` that give it its place in a cluster."""
    own = {
        "path.data": str(layout.data),
        "path.logs": str(layout.logs),
        "path.repo": str(layout.snapshots),
        "http.port": "0",
        "node.portsfile": "true",
        # The port between nodes asks for no password, so without a certificate any local user could come in by it.
        "xpack.security.transport.ssl.enabled": "true",
        "xpack.security.transport.ssl.verification_mode": "certificate",
        "xpack.security.transport.ssl.keystore.path": layout.transport_key.name,
        "xpack.security.transport.ssl.certificate_authorities": layout.transport_certificate.name,
        **settings,
    }
    _extend(layout, "elasticsearch.yml", [f"{k}: {json.dumps(v, ensure_ascii=False)}" for k, v in own.items()])
    _extend(layout, "jvm.options", jvm_options)
    _extend(layout, "log4j2.properties", [])


def _extend(layout: Layout, name: str, lines: list[str]) -> None:
    file = layout.config / name
    file.write_text("\n".join([(SHARED / name).read_text(encoding="utf-8"), *lines, ""]), encoding="utf-8")
    file.chmod(0o644)
