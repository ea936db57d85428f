"""A user's glossary: a Chinese term and its English on each line, in either order."""

import re
from pathlib import Path

from esbench.errors import InputError
from esbench.formats.decoding import decode
from esbench.patents.text import has_cjk

MAX_BYTES = 20_000_000
_SEPARATORS = re.compile(r"[\t,，;；=|、]|\s{2,}|[:：]\s*")
# With only a space between the two, the term ends at its last Chinese character.
_SPACED = re.compile(r"(\S*[\u3400-\u9fff]\S*)\s+([^\u3400-\u9fff]+)|([^\u3400-\u9fff]+)\s+(\S*[\u3400-\u9fff]\S*)")
_QUOTED = re.compile(r'"([^"]*)"')


def read_glossary(path: Path) -> tuple[tuple[str, str], ...]:
    """(Chinese, English) pairs. A line may give several of each; `#` starts a comment, and titles may come first."""
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"The glossary {path} is over {MAX_BYTES // 10**6} MB; keep the terms of this field.")
    data = path.read_bytes()
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise InputError(f"The glossary {path} is a workbook or a Word file; save it as CSV or text.")
    pairs: list[tuple[str, str]] = []
    for number, line in enumerate(decode(data).text.splitlines(), 1):
        terms = [] if line.lstrip().startswith("#") else _terms(line)
        found = [(zh, en) for zh in terms if has_cjk(zh) for en in terms if not has_cjk(en) and not en.isdigit()]
        if terms and pairs and not found:
            raise InputError(f"Line {number} of {path} lacks its Chinese or its English; write it like: 凸台, boss.")
        pairs += found
    if not pairs:
        raise InputError(f"The glossary {path} has no terms; write a pair a line, like: 凸台, boss.")
    return tuple(dict.fromkeys(pairs))


def _terms(line: str) -> list[str]:
    parts = (term.strip(' "') for term in (*_QUOTED.findall(line), *_SEPARATORS.split(_QUOTED.sub("\t", line))))
    terms = [term for term in parts if term]
    spaced = _SPACED.fullmatch(terms[0]) if len(terms) == 1 else None
    return [term.strip() for term in spaced.groups() if term] if spaced else terms
