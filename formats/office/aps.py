"""US grants of 1976 to 2001 in the USPTO's APS text ("green book"): a four-letter tag starts each field."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from esbench.formats import limits
from esbench.formats.items import Item, ReadOptions, Rejected, Source
from esbench.formats.office.claim_numbers import numbered_claims
from esbench.formats.office.draft import Draft, Reference, items_of
from esbench.formats.office.splitting import chunks, readable_head

_START = re.compile(rb"PATN *\r?\n")
_FIELD = re.compile(r"\n(?=\S)")
_DESCRIPTION = ("GOVT", "PARN", "BSUM", "DRWD", "DETD")


@dataclass
class _Group:
    """A line with a name of four letters, such as INVT, and the fields under it."""

    name: str
    fields: list[tuple[str, str]] = field(default_factory=list)

    def __getitem__(self, tag: str) -> str:
        return next((_unwrapped(value) for name, value in self.fields if name == tag), "")


def recognises(head: bytes) -> bool:
    """A weekly file has one line of its own before the first patent."""
    return bool(re.match(rb"(?:[^\n]{0,200}\n\s*)?PATN\s*\nWKU ", readable_head(head)))


def read(source: Source, options: ReadOptions) -> Iterator[Item]:
    for ordinal, data in enumerate(_documents(source), 1):
        place = f"document {ordinal}"
        if len(data) > limits.MAX_DOCUMENT_BYTES:
            yield Rejected(source.name, place, limits.DOCUMENT_TOO_LARGE)
            continue
        # The format is ASCII, and spells other characters out, as in `.alpha.`.
        text = data.decode(errors="replace")
        groups = _groups(text)
        if sum(tag == "WKU" for group in groups for tag, _ in group.fields) == 1:
            yield from items_of(_draft(groups), source.name, place)
        else:
            cause = "It must have one patent number (WKU), and has none or several; download the file again."
            yield Rejected(source.name, place, cause, text[: limits.MB])


def _documents(source: Source) -> Iterator[bytes]:
    buffer, started = bytearray(), False
    for chunk in chunks(source.stream):
        searched = max(len(buffer) - 100, 0)
        buffer += chunk
        while start := _START.search(buffer, searched):
            begin, searched = start.span()
            if not started or bytes(buffer[begin - 1 : begin]) in (b"\n", b""):
                if started:
                    yield bytes(buffer[:begin])
                del buffer[:searched]
                started, searched = True, 0
        # Enough of an overlong document is kept to show that it is one.
        del buffer[limits.MAX_DOCUMENT_BYTES + 1 : -100]
    yield bytes(buffer)


def _groups(text: str) -> list[_Group]:
    groups = [_Group("PATN")]
    for entry in _FIELD.split(text):
        tag, value = entry[:4].strip(), entry[4:]
        if len(tag) == 4 and tag.isalpha() and not value.strip():
            groups.append(_Group(tag))
        else:
            groups[-1].fields.append((tag, value))
    return groups


def _draft(groups: list[_Group]) -> Draft:
    def named(*names: str) -> list[_Group]:
        return [group for group in groups if group.name in names]

    front = groups[0]
    series = front["SRC"].zfill(2) if front["SRC"].isdigit() else ""
    return Draft(
        # Both numbers end in a check digit.
        publication=Reference("US", front["WKU"][:8], date=front["ISD"]),
        application=Reference("US", front["APN"] and series + front["APN"][:6], date=front["APD"]),
        earlier=[
            *(Reference(group["CNT"][:2], group["APN"], date=group["APD"]) for group in named("PRIR")),
            *(Reference("US", group["APN"], date=group["APD"]) for group in named("RLAP", "REIS")),
            *(Reference("WO", group["PCN"], date=group["PD3"]) for group in named("PCTA")),
        ],
        title=front["TTL"],
        abstract=_paragraphs(named("ABST")),
        claims=_claims(named("CLMS", "DCLM")),
        description=_paragraphs(named(*_DESCRIPTION)),
        ipc=[value for group in named("CLAS") for tag, value in group.fields if tag == "ICL"],
        applicants=[group["NAM"] for group in named("ASSG")],
        inventors=[" ".join(reversed(group["NAM"].split("; ", 1))) for group in named("INVT")],
        language="en",
    )


def _unwrapped(value: str) -> str:
    return " ".join(value.split())


def _lines(tag: str, value: str) -> list[str]:
    return list(filter(None, map(_unwrapped, value.splitlines() if tag == "TBL" else [value])))


def _paragraphs(groups: list[_Group]) -> str:
    return "\n".join(line for group in groups for each in group.fields for line in _lines(*each))


def _claims(groups: list[_Group]) -> str:
    claims: list[tuple[str, list[str]]] = [("", [])]
    for tag, value in (each for group in groups for each in group.fields):
        if tag == "NUM":
            claims.append((value.strip().rstrip("."), []))
        elif tag != "STM":
            claims[-1][1].extend(_lines(tag, value))
    return numbered_claims([(number, "\n".join(lines)) for number, lines in claims if lines])
