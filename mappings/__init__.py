"""Index settings, analyzers and mappings, as JSON. They use only names that a stock server has too."""

import json
from importlib.resources import files
from typing import Any, Literal

Analyzer = Literal["ik", "smartcn", "cjk"]


def load(name: str) -> dict[str, Any]:
    content: dict[str, Any] = json.loads(files(__name__).joinpath(f"{name}.json").read_text("utf-8"))
    return content


def text_settings(analyzer: Analyzer) -> dict[str, Any]:
    """Analyzers and similarities, with `chinese_words` split by the chosen analyzer."""
    settings = load("analysis")
    for kind, definitions in load("chinese_words")[analyzer].items():
        settings["analysis"].setdefault(kind, {}).update(definitions)
    return settings


def with_filters(name: str) -> dict[str, Any]:
    """A mapping plus the fields that searches filter on, which publications and passages share."""
    mapping = load(name)
    mapping["properties"].update(load("filters"))
    return mapping
