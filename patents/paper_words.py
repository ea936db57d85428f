"""The words that papers and patents are not compared by."""

from importlib.resources import files

_LINES = files("esbench.patents").joinpath("paper_stop_words.txt").read_text(encoding="utf-8").splitlines()
STOP_WORDS = frozenset(word for line in _LINES if not line.startswith("#") for word in line.split())
