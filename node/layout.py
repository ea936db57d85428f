"""Where a node keeps its files. Each start writes these paths anew, so a home can be moved or copied."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self


@dataclass(frozen=True)
class Layout:
    """The folder `node` of a home."""

    root: Path

    @classmethod
    def of(cls, home: Path) -> Self:
        return cls((home / "node").resolve())

    @property
    def lock(self) -> Path:
        return self.root / "lock"

    @property
    def password(self) -> Path:
        return self.root / "password"

    @property
    def tools(self) -> Path:
        """Java and Maven, where the machine has none."""
        return self.root / "tools"

    @property
    def build_log(self) -> Path:
        return self.root / "build.log"

    @property
    def start_log(self) -> Path:
        return self.root / "start.log"

    @property
    def config(self) -> Path:
        return self.root / "config"

    @property
    def keystore(self) -> Path:
        return self.config / "elasticsearch.keystore"

    @property
    def transport_key(self) -> Path:
        return self.config / "transport.p12"

    @property
    def transport_certificate(self) -> Path:
        return self.config / "transport.crt"

    @property
    def data(self) -> Path:
        return self.root / "data"

    @property
    def snapshots(self) -> Path:
        return self.root / "snapshots"

    @property
    def temporary(self) -> Path:
        return self.root / "tmp"

    @property
    def logs(self) -> Path:
        return self.root / "logs"

    @property
    def server_log(self) -> Path:
        return self.logs / "server.log"

    @property
    def ports(self) -> Path:
        """The address that the server bound, under the name that it gives this file."""
        return self.logs / "http.ports"

    @property
    def secrets(self) -> tuple[Path, ...]:
        """What the server proves itself and checks the password with."""
        return self.keystore, self.transport_key, self.transport_certificate

    @property
    def written_by_server(self) -> tuple[Path, ...]:
        return self.data, self.snapshots, self.temporary, self.logs
