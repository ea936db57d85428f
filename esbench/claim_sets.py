"""Claims from a user's file, and the sheet in which the searcher edits them."""

import os
import sys
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from esbench.arguments import PathLike
from esbench.errors import InputError
from esbench.formats import claims_file
from esbench.formats.claim_sheet import is_sheet, read_sheet, write_sheet
from esbench.formats.items import ReadOptions
from esbench.patents.claims import ClaimSet, parse_claims
from esbench.patents.publication import Publication


@dataclass(frozen=True)
class Target:
    """The claims under attack, and their `patent` if the file was one, whose number and dates a search can use."""

    claims: ClaimSet
    patent: Publication | None = None


def read_claims(path: PathLike, *, select: str | Iterable[int] = (), encoding: str | None = None) -> Target:
    """Read claims from text, DOCX, PDF, a file of one patent or a claim sheet; `-` is standard input.

    `select`, such as `"1,3-5"`, keeps those claims and what they inherit. Show the user `claims.notes`.
    """
    options = ReadOptions(encoding=encoding)
    if os.fspath(path) == "-":
        name = "standard input"
        data = sys.stdin.buffer.read(claims_file.MAX_CLAIMS_FILE_BYTES + 1)
        file = claims_file.read_claims_bytes(data, name, options)
    else:
        name = os.fspath(path)
        file = claims_file.read_claims(Path(path), options)
    claims, patent = read_sheet(file.text, name) if is_sheet(file.text) else (parse_claims(file.text), file.publication)
    if not claims.live:
        raise InputError(f"{name} holds no claim that is not cancelled; give the claims in force.")
    return Target(replace(claims, notes=file.notices + claims.notes).select(select), patent)


def write_claim_sheet(target: Target, path: PathLike, *, overwrite: bool = False) -> None:
    """Write the file that a searcher edits and `read_claims` reads back."""
    sheet = write_sheet(target.claims, target.patent)
    try:
        with Path(path).open("w" if overwrite else "x", encoding="utf-8") as stream:
            stream.write(sheet)
    except FileExistsError as error:
        raise InputError(f"{path} exists and may hold your edits; choose another name, or pass --force.") from error
