"""The servers that the integration suite runs on."""

import os
import tempfile
from pathlib import Path

import pytest

from esbench.node import lifecycle
from esbench.settings import Settings


@pytest.fixture(scope="session")
def home():
    """Kept between runs, so that the server is built and the model is prepared only once."""
    return Path(os.environ.get("ESBENCH_HOME") or Path(tempfile.gettempdir(), f"esbench-tests-{os.getuid()}"))


@pytest.fixture(scope="session", params=["local"])
def server(home):
    """The settings of a running server. The `ESBENCH_*` variables name the same one, for the `cli` fixture."""
    was_running = lifecycle.status(home).state != "stopped"
    lifecycle.start(home)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ESBENCH_HOME", str(home))
        for name in ("URL", "USER", "PASSWORD", "API_KEY", "CA_FILE"):
            patch.delenv(f"ESBENCH_{name}", raising=False)
        yield Settings.from_environment()
    if not was_running:
        lifecycle.stop(home)
