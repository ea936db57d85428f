"""Settings that come from the environment."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import platformdirs


@dataclass(frozen=True)
class Settings:
    """Where esbench keeps its files and which server it talks to. Without `url` it uses the local node."""

    home: Path
    url: str | None = field(default=None, repr=False)
    user: str = "elastic"
    password: str | None = field(default=None, repr=False)
    api_key: str | None = field(default=None, repr=False)
    ca_file: Path | None = None
    model: str | None = None

    @classmethod
    def from_environment(cls) -> Self:
        """Read the `ESBENCH_*` variables."""
        ca_file = _variable("CA_FILE")
        return cls(
            home=Path(_variable("HOME") or _default_home()).expanduser().absolute(),
            url=_variable("URL"),
            user=_variable("USER") or cls.user,
            password=_variable("PASSWORD"),
            api_key=_variable("API_KEY"),
            ca_file=Path(ca_file).expanduser() if ca_file else None,
            model=_variable("MODEL"),
        )


def _variable(name: str) -> str | None:
    return os.environ.get(f"ESBENCH_{name}") or None


def _default_home() -> str:
    # Elasticsearch refuses to run as root, and the user it runs as instead cannot enter root's own home.
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        return "/var/lib/esbench"
    return platformdirs.user_data_dir("esbench", appauthor=False)
