"""Turn the log of a failed step into one sentence."""

import re
import tomllib
from pathlib import Path

from esbench.errors import SetupError


def failure(problem: str, log: Path, otherwise: str = "the log gives the cause") -> SetupError:
    text = log.read_text(encoding="utf-8", errors="replace")
    causes = tomllib.loads(Path(__file__).with_name("failures.toml").read_text(encoding="utf-8"))["causes"]
    remedies = (
        cause["remedy"].format(*found.groups()) for cause in causes if (found := re.search(cause["pattern"], text))
    )
    return SetupError(f"{problem}: {next(remedies, otherwise)} (see {log}).")
