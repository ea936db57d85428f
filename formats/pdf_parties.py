"""The names in a front page's applicant and inventor fields. Each office sets them off from addresses its own way."""

import re

from esbench.formats.pdf_fields import Fields, value, values

_US_NAME = re.compile(
    r"[^,]+(?:, ?(?:Inc|Ltd|L\.?L\.?C|L\.?P|Co|Corp|S\.?A|N\.?V|Jr|Sr|II+|Incorporated|Limited)\b\.?)*", re.I
)


def parties(fields: Fields, code: str, country: str) -> tuple[str, ...]:
    lines = values(fields, code)
    if country == "US":
        names = [match[0] for each in " ".join(lines).split(";") if (match := _US_NAME.match(each.strip()))]
    elif country == "CN" or re.search(r"[\u4e00-\u9fff]", "".join(lines[:1])):
        names = _chinese_inventors(lines) if code == "72" else _chinese_applicants(fields, code)
    elif country == "WO":
        entries = re.split(r"\([A-Z]{2}\)\.", " ".join(lines).removeprefix("Inventors; and"))
        names = [re.split(r";|\[", entry)[0] for entry in entries if ";" in entry]
    else:
        names = [line.lstrip("•· ") for line in lines if line.startswith(("•", "·"))] or lines[:1]
    return tuple(dict.fromkeys(name.strip() for name in names if name.strip()))


def _chinese_inventors(lines: list[str]) -> list[str]:
    # A name of two characters can be spaced out to the width of three.
    text = re.sub(r"(?<!\S)([\u4e00-\u9fff]) ([\u4e00-\u9fff])(?!\S)", r"\1\2", " ".join(lines))
    return re.sub(r" ?([·•]) ?", r"\1", text).split()


def _chinese_applicants(fields: Fields, code: str) -> list[str]:
    """Each has the field's label, and may have an address after it."""
    labelled = ((value(line, code), line.text) for line in fields.get(code, []))
    text = "".join(("\n" if bare != whole else "") + bare for bare, whole in labelled)
    return [re.split(r"地 ?址", entry)[0] for entry in text.splitlines()]
