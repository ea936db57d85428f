"""Records of the exports that give a field a line: RIS, RefWorks, EndNote, the Web of Science's and CNKI's own."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from esbench.formats.rows import Row


@dataclass(frozen=True)
class Dialect:
    """`section` names its tags in paper_columns.toml. `opening` starts a record; without one, a repeated tag does."""

    section: str
    signature: re.Pattern[str]
    line: re.Pattern[str]
    opening: str = ""


def _dialect(section: str, signature: str, line: str, opening: str = "") -> Dialect:
    return Dialect(section, re.compile(signature, re.MULTILINE), re.compile(line), opening)


_DIALECTS = (
    _dialect("ris", r"^ *TY {1,2}- ", r" *([A-Z][A-Z\d]) {1,2}-(?: (.*)|$)", "TY"),
    _dialect("web_of_science", r"^PT [A-Z]\s*$", r"([A-Z][A-Z\d])(?: (.*)|$)", "PT"),
    _dialect("ris", r"^RT [A-Z][^\t\n]*\n\s*[A-Z][A-Z\d] ", r"([A-Z][A-Z\d]|vo)(?: (.*)|$)", "RT"),
    _dialect("endnote", r"^%0 ", r"(%\S)(?: (.*)|$)", "%0"),
    _dialect("table", r"^ *Title-\w+ ?[:：]", r" *(DataType|DOI|ISSN|[A-Za-z]+-\w{1,10}) ?[:：](.*)"),
)


def dialect_of(head: str) -> Dialect | None:
    """The dialect of a file that starts so, or None if it is not tagged."""
    head = "\n".join(head.splitlines())
    return next((dialect for dialect in _DIALECTS if dialect.signature.search(head)), None)


def tagged_rows(lines: Iterable[str], dialect: Dialect) -> Iterator[Row]:
    """Each record, with a line of text for each line of a tag. A line without a tag belongs to the tag above."""
    record: dict[str, str] = {}
    tag, start, first_tag = "", 0, dialect.opening
    for number, raw in enumerate(lines, 1):
        line = raw.lstrip("\ufeff").rstrip()
        if match := dialect.line.fullmatch(line):
            tag, text = match[1], (match[2] or "").strip()
            first_tag = first_tag or tag
            if tag == first_tag or (not dialect.opening and tag in record):
                if record:
                    yield Row(f"line {start}", record)
                record, start = {}, number
            if start:
                record[tag] = f"{record[tag]}\n{text}" if tag in record else text
        elif line and record:
            # The Web of Science wraps long text, but gives each author and each address a line.
            record[tag] += ("\n" if tag in ("AU", "AF", "C1", "KW") else " ") + line.strip()
    if record:
        yield Row(f"line {start}", record)
