"""Objects of a JSON or JSON Lines file, streamed."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass

from esbench.formats import limits
from esbench.formats.decoding import TextStream

# Keys under which an API's answer holds its records.
_ENVELOPES = ("data", "results", "records", "patents", "publications", "items", "rows")
_BETWEEN_VALUES = re.compile(r"[\s,\[\]]*")
_ONE_OBJECT_A_LINE = re.compile(r"\s*\{[^\r\n]*(?:\}[ \t,]*[\r\n]\s*\{|[\r\n]+\{)")
_DECODER = json.JSONDecoder(strict=False)


@dataclass(frozen=True, slots=True)
class JsonValue:
    """A value and its place. With a `fault`, the value is the text that could not be parsed."""

    place: str
    value: object
    fault: str = ""


def json_values(text: TextStream) -> Iterator[JsonValue]:
    """Each record of JSON Lines, of an array, of an API's answer or of objects written one after another."""
    if _is_json_lines(text):
        for number, line in enumerate(text, 1):
            if line := line.strip().removesuffix(",").removeprefix("\ufeff"):
                yield from _line(f"line {number}", line)
        return
    number = 0
    try:
        for value in _stream(text):
            for record in _records(value):
                number += 1
                yield JsonValue(f"record {number}", record)
    except (ValueError, RecursionError) as error:
        cause = f"The JSON is broken here ({_cause(error)}), and nothing after it was read; correct it."
        yield JsonValue(f"record {number + 1}", None, cause)


def _is_json_lines(text: TextStream) -> bool:
    size = 2**16
    while True:
        head = text.head(size)
        start = head.lstrip()
        if not start.startswith("{") or "\n" in start[:-8] or "\r" in start[:-8] or len(head) < size:
            return bool(_ONE_OBJECT_A_LINE.match(head))
        if size > limits.MAX_RECORD_CHARACTERS:
            return False
        size *= 8


def _line(place: str, line: str) -> Iterator[JsonValue]:
    try:
        records = _records(_DECODER.decode(line))
    except (ValueError, RecursionError) as error:
        yield JsonValue(place, line, f"It is not JSON ({_cause(error)}); correct the line.")
        return
    for number, record in enumerate(records, 1):
        yield JsonValue(place if len(records) == 1 else f"{place}, record {number}", record)


def _stream(text: TextStream) -> Iterator[object]:
    buffer, start = "", 0
    while True:
        start = _BETWEEN_VALUES.match(buffer, start).end()  # type: ignore[union-attr]
        try:
            value, start = _DECODER.raw_decode(buffer, start)
        except json.JSONDecodeError:
            buffer, start = buffer[start:], 0
            if len(buffer) > limits.MAX_DOCUMENT_BYTES:
                raise ValueError(f"a value of over {limits.MAX_DOCUMENT_BYTES:,} characters") from None
            more = text.read(max(2**20, len(buffer)))
            if not more and buffer:
                raise
            if not more:
                return
            buffer += more
        else:
            yield value


def _records(value: object) -> list[object]:
    if isinstance(value, dict) and "publication_number" not in value:
        for key in _ENVELOPES:
            if isinstance(inner := value.get(key), list) and inner and isinstance(inner[0], dict):
                return inner
    return value if isinstance(value, list) else [value]


def _cause(error: Exception) -> str:
    return "nested too deep" if isinstance(error, RecursionError) else str(getattr(error, "msg", error))
