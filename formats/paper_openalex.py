"""A work of OpenAlex as a row with esbench's own column names."""

from collections.abc import Mapping
from typing import Any

from esbench.errors import InputError


def is_work(values: Mapping[str, object]) -> bool:
    return "authorships" in values or "abstract_inverted_index" in values or "primary_location" in values


def work_as_row(work: Mapping[str, Any]) -> dict[str, object]:
    try:
        authorships = work.get("authorships") or []
        source = (work.get("primary_location") or {}).get("source") or {}
        # For reasons of copyright, an abstract is given as the positions of each word.
        places = (work.get("abstract_inverted_index") or {}).items()
        return {
            **{key: work.get(key) for key in ("doi", "publication_date", "publication_year", "cited_by_count")},
            "id": str(work.get("id") or "").rpartition("/")[2],
            "title": work.get("title") or work.get("display_name"),
            "abstract": " ".join(word for _, word in sorted((n, word) for word, at in places for n in at)),
            "keywords": [keyword.get("display_name") for keyword in work.get("keywords") or []],
            "authors": [(one.get("author") or {}).get("display_name") for one in authorships],
            "institutions": [body.get("display_name") for one in authorships for body in one.get("institutions") or []],
            "journal": source.get("display_name"),
            "issn": source.get("issn"),
            "language": work.get("language"),
        }
    except (AttributeError, TypeError):
        raise InputError("It is not laid out as OpenAlex gives a work; download it again.") from None
