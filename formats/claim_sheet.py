"""The claim sheet: a claim set as a TOML file, for the searcher to edit and pass back."""

import re
import tomllib
from collections import Counter
from datetime import date
from typing import Annotated, Any

import tomlkit
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StringConstraints, ValidationError
from tomlkit.items import String

from esbench.errors import InputError
from esbench.patents.claims import MAX_CLAIM_NUMBER, Claim, ClaimSet, format_claim_numbers, parse_claim_numbers
from esbench.patents.dates import parse_date
from esbench.patents.features import Feature, Part
from esbench.patents.numbers import parse_application_number, parse_number
from esbench.patents.publication import Publication

VERSION = 1
_VERSION_KEY = "esbench_claim_sheet"
_SIGNS = re.compile(rf"^[ \t]*(?:{_VERSION_KEY}|\[\[claim\]\])", re.MULTILINE)
_HELP = """\
A claim sheet. Edit it, then pass it back: esbench search --claims THIS_FILE
权利要求特征表。编辑后用 --claims 传回即可。引号、逗号、括号请用半角。

Each [[claim.feature]] is one row of the claim chart. Copy one to split it; delete one to drop it.
  text      the feature's words (技术特征)
  part      preamble (前序部分), characterising (特征部分), or body in a one-part claim
  weight    1 is ordinary, 2 counts double, 0 does not count (权重)
  synonyms  other words to search for, in any language (同义词): ["heat sink", "散热片"]
A claim lists its own features only, and inherits those of the claims in depends_on.
To search only some claims, list them in search: "1, 3-5"."""

_Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
_Number = Annotated[int, Field(ge=1, le=MAX_CLAIM_NUMBER, strict=True)]
_Date = Annotated[date, BeforeValidator(lambda value: parse_date(str(value)))]
_Part = Annotated[Part, BeforeValidator(lambda value: str(value).strip().lower().replace("izing", "ising"))]


class _Table(BaseModel):
    # A misspelt key would otherwise lose the searcher's edit without a word.
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)


class _Feature(_Table):
    text: _Text
    part: _Part = "body"
    weight: Annotated[float, Field(ge=0, le=1000)] = 1.0
    synonyms: tuple[_Text, ...] = ()


class _Claim(_Table):
    number: _Number
    text: str = ""
    depends_on: tuple[_Number, ...] = ()
    cancelled: bool = False
    feature: tuple[_Feature, ...] = ()


class _Patent(_Table):
    publication_number: str = ""
    application_number: str = ""
    title: str = ""
    publication_date: _Date | None = None
    filing_date: _Date | None = None
    priority_date: _Date | None = None
    family_id: str = ""
    priority_numbers: tuple[str, ...] = ()
    ipc: tuple[str, ...] = ()
    applicants: tuple[str, ...] = ()


class _Sheet(_Table):
    search: str = ""
    is_claims: bool = True
    patent: _Patent | None = None
    claim: Annotated[tuple[_Claim, ...], Field(min_length=1)]


def is_sheet(text: str) -> bool:
    """Whether the text is meant as a sheet. A broken one is, so that it is never searched as though it were claims."""
    return bool(_SIGNS.search(text))


def write_sheet(claims: ClaimSet, patent: Publication | None = None) -> str:
    """The sheet of a claim set, with the number and dates of the patent that it came from."""
    sheet: dict[str, Any] = {_VERSION_KEY: VERSION, "search": format_claim_numbers(claims.selected)}
    if not claims.is_claims:
        sheet["is_claims"] = False
    if patent:
        sheet["patent"] = {name: value for name in _Patent.model_fields if (value := getattr(patent, name))}
    sheet["claim"] = [_claim_table(claim) for claim in claims.claims]
    comment = "".join(f"# {line}".rstrip() + "\n" for line in _HELP.splitlines())
    return f"{comment}\n{tomlkit.dumps(sheet)}"


def _claim_table(claim: Claim) -> dict[str, Any]:
    if claim.cancelled:
        return {"number": claim.number, "text": _string(claim.text), "cancelled": True}
    features = [
        {"text": _string(each.text), "part": each.part, "weight": each.weight, "synonyms": list(each.synonyms)}
        for each in claim.features
    ]
    table = {"number": claim.number, "text": _string(claim.text), "depends_on": list(claim.depends_on)}
    return table | {"feature": features}


def _string(text: str) -> String:
    # Formulae are full of backslashes, which only a literal string shows as they are.
    plain = text.isprintable() and "'" not in text
    return tomlkit.string(text, literal=plain and ("\\" in text or '"' in text))


def read_sheet(text: str, name: str) -> tuple[ClaimSet, Publication | None]:
    """The claims and the patent of a sheet. Raises `InputError`, naming the place, if an edit has broken it."""
    try:
        document = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{name}: {error}; check the quotes and commas there, which must be half-width.") from error
    version = document.pop(_VERSION_KEY, None)
    if version != VERSION:
        step = "upgrade esbench" if isinstance(version, int) and version > VERSION else "put that line at its top"
        raise InputError(f"{name} is not a claim sheet with `{_VERSION_KEY} = {VERSION}`; {step}.")
    try:
        sheet = _Sheet.model_validate(document)
        return _claim_set(sheet), _publication(sheet.patent)
    except ValidationError as error:
        raise InputError(f"{name}, {_fault(error, document)}; correct it and try again.") from error
    except InputError as error:
        raise InputError(f"{name}: {error}") from error


def _fault(error: ValidationError, document: dict[str, Any]) -> str:
    first = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
    path = list(first["loc"])
    if path[0] == "claim" and len(path) > 2:
        index = int(path[1])
        number = document["claim"][index].get("number")
        path[:2] = [f"claim {number}" if isinstance(number, int) else f"[[claim]] no. {index + 1}"]
    place = "".join(f" {step + 1}" if isinstance(step, int) else f", {step}" for step in path).removeprefix(", ")
    causes = {"extra_forbidden": "no such key", "missing": "missing", "tuple_type": "should be a list in [ ]"}
    return f"{place}: {causes.get(first['type'], first['msg'].removeprefix('Input '))}"


def _claim_set(sheet: _Sheet) -> ClaimSet:
    for number, count in Counter(claim.number for claim in sheet.claim).items():
        if count > 1:
            raise InputError(f"Claim {number} is there {count} times; give each claim its own number.")
    claims = tuple(_claim(table) for table in sorted(sheet.claim, key=lambda table: table.number))
    text = "\n".join(f"{claim.number}. {claim.text}" if sheet.is_claims else claim.text for claim in claims)
    claim_set = ClaimSet(claims, text, sheet.is_claims)
    return claim_set.select(parse_claim_numbers(sheet.search) if sheet.search.strip() else ())


def _claim(table: _Claim) -> Claim:
    features = tuple(Feature(each.text, each.part, each.weight, each.synonyms) for each in table.feature)
    text = table.text.strip() or "; ".join(feature.text for feature in features)
    if not text and not table.cancelled:
        raise InputError(f"Claim {table.number} is empty; give it a feature, or set cancelled = true.")
    if table.number in table.depends_on:
        raise InputError(f"Claim {table.number} depends on itself; correct its depends_on.")
    return Claim(table.number, text, tuple(sorted(set(table.depends_on))), features, table.cancelled)


def _publication(table: _Patent | None) -> Publication | None:
    if table is None:
        return None
    if table.publication_number:
        parse_number(table.publication_number)
    elif table.application_number:
        parse_application_number(table.application_number)
    return Publication(**dict(table))
