"""`esbench claims`: show how claims are read, and write the sheet in which to correct that."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

import click

from esbench.cli.reading_options import encoding_option
from esbench.errors import InputError

if TYPE_CHECKING:
    from esbench.patents.claims import ClaimSet


@click.command()
@click.argument("file")
@click.option("--claim", metavar="1,3-5", help="Only these claims, with those that they inherit from.")
@click.option("--format", "form", type=click.Choice(["table", "json"]), default="table", show_default=True)
@click.option(
    "--output",
    metavar="SHEET",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write a claim sheet (TOML) to edit and pass to search or chart as --claims.",
)
@click.option("--force", is_flag=True, help="Overwrite SHEET if it exists.")
@encoding_option
def command(file: str, claim: str | None, form: str, output: Path | None, force: bool, encoding: str | None) -> None:
    """Split claims into dependencies and features.

    FILE is text, DOCX, PDF, a file of one patent or a claim sheet; - reads standard input.
    """
    from esbench import claim_sets
    from esbench.patents.claims import parse_claim_numbers

    try:
        numbers = () if claim is None else parse_claim_numbers(claim)
    except InputError as error:
        raise click.BadParameter(str(error), param_hint="--claim") from error
    target = claim_sets.read_claims(file, select=numbers, encoding=encoding)
    if output:
        claim_sets.write_claim_sheet(target, output, overwrite=force)
    if form == "json":
        click.echo(json.dumps(_as_json(target.claims), ensure_ascii=False, indent=2))
    else:
        _print_table(target.claims)
    for note in target.claims.notes:
        click.echo(note, err=True)
    if output:
        click.echo(f"Wrote {output}. Edit it, then pass it to search or chart as --claims.", err=True)


def _as_json(claims: "ClaimSet") -> dict[str, object]:
    return {
        "claims": [
            {
                "number": claim.number,
                "text": claim.text,
                "depends_on": claim.depends_on,
                "features": [feature.text for feature in claim.features],
                "parts": [feature.part for feature in claim.features],
                "weights": [feature.weight for feature in claim.features],
                "synonyms": [feature.synonyms for feature in claim.features],
            }
            for claim in claims.live
        ],
        "cancelled": [claim.number for claim in claims.claims if claim.cancelled],
        "is_claims": claims.is_claims,
        "notes": claims.notes,
    }


def _print_table(claims: "ClaimSet") -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    from esbench.patents.claims import format_claim_numbers

    table = Table("No.", Column("Depends on", max_width=12), "Part", Column("Feature", overflow="fold"), box=box.SIMPLE_HEAD)
    for claim in claims.live:
        for row, feature in enumerate(claim.features, 1):
            words = Text(_one_line(feature.text))
            if feature.weight != 1:
                words.append(f"\nweight {feature.weight:g}", "dim")
            if feature.synonyms:
                words.append(f"\nalso: {_one_line(', '.join(feature.synonyms))}", "dim")
            parents = format_claim_numbers(claim.depends_on) if row == 1 else ""
            table.add_row(f"{claim.number}.{row}", parents, feature.part, words)
        table.add_section()
    Console().print(table)
    if cancelled := format_claim_numbers(claim.number for claim in claims.claims if claim.cancelled):
        click.echo(f"Cancelled: {cancelled}")


def _one_line(text: str) -> str:
    """Also drops control characters, with which a file could command the terminal."""
    return "".join(filter(str.isprintable, " ".join(text.split())))
