"""Nested records, as Lens and BigQuery write them, made into flat rows."""

from collections.abc import Mapping, Set
from typing import Any

from esbench.formats.header_row import header_key

_MAX_DEPTH = 8


def flatten(record: Mapping[str, object], nested: Set[str]) -> dict[str, object]:
    """Values by dotted path. Only the objects whose `header_key` is in `nested` are entered.

    A list of objects gives a list for each of their keys, and a text in several languages gives one of them.
    """
    flat: dict[str, object] = {}
    language = str(record.get("lang") or "").lower()

    def add(path: str, value: object, depth: int) -> None:
        objects = [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, dict)]
        if not objects or depth > _MAX_DEPTH:
            flat[path] = value
        elif _is_text(objects[0]):
            # English leads for a title, as in the offices' own files.
            flat[path] = _text(objects, ("en", language, "zh") if "title" in path else (language, "zh", "en"))
        elif header_key(path) in nested:
            for key in dict.fromkeys(key for item in objects for key in item):
                inner = [item[key] for item in objects if item.get(key) is not None]
                add(f"{path}.{key}", inner[0] if len(inner) == 1 else inner, depth + 1)
        elif "doc_number" in objects[0]:
            flat[path] = [f"{item.get('jurisdiction') or ''}{item.get('doc_number') or ''}" for item in objects]
        else:
            flat[path] = value

    for key, value in record.items():
        add(key, value, 0)
    return flat


def _is_text(item: Mapping[str, object]) -> bool:
    return "text" in item or "claim_text" in item or ("claims" in item and "claim_text" in str(item["claims"])[:200])


def _text(versions: list[dict[str, Any]], preferred: tuple[str, ...]) -> str:
    parts: dict[str, list[str]] = {}
    for version in versions:
        language = str(version.get("language") or version.get("lang") or "").lower()
        if text := _lines(version, 0):
            parts.setdefault(language, []).append(text)
    chosen = next((language for language in (*preferred, *parts) if language in parts), "")
    return "\n".join(dict.fromkeys(parts.get(chosen, ())))


def _lines(value: object, depth: int) -> str:
    if isinstance(value, dict) and depth < _MAX_DEPTH:
        return _lines(value.get("text") or value.get("claim_text") or value.get("claims"), depth + 1)
    if isinstance(value, list) and depth < _MAX_DEPTH:
        return "\n".join(_lines(item, depth + 1) for item in value)
    return value if isinstance(value, str) else ""
