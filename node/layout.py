"""Where a node keeps its files. Nothing stored names these paths, so a home can be moved or copied."""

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
    def ready(self) -> Path:
        """Present once the running node has opened its indices."""
        return self.root / "ready"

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
    def pid(self) -> Path:
        return self.logs / "pid"

    @property
    def ports(self) -> Path:
        """The address that the server bound, under the name that it gives this file."""
        return self.logs / "http.ports"

    @property
    def written_by_server(self) -> tuple[Path, ...]:
        return self.data, self.snapshots, self.temporary, self.logs
