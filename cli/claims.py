"""`esbench claims`: show how claims are read, and write the sheet in which to correct that."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from esbench.cli.options import claim_option, format_option
from esbench.cli.reading_options import encoding_option
from esbench.cli.terminal import show_json, show_notes

if TYPE_CHECKING:
    from esbench.patents.claims import ClaimSet


@click.command()
@click.argument("file")
@claim_option
@format_option("table", "json")
@click.option(
    "--output",
    metavar="SHEET",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write a claim sheet (TOML) to edit and pass to search or chart as --claims.",
)
@click.option("--force", is_flag=True, help="Overwrite SHEET if it exists.")
@encoding_option
def command(
    file: str, claim: tuple[int, ...], form: str, output: Path | None, force: bool, encoding: str | None
) -> None:
    """Split claims into dependencies and features.

    FILE is text, DOCX, PDF, a file of one patent or a claim sheet; - reads standard input.
    """
    from esbench import claim_sets

    target = claim_sets.read_claims(file, select=claim, encoding=encoding)
    if output:
        claim_sets.write_claim_sheet(target, output, overwrite=force)
    if form == "json":
        show_json(target.claims.to_record())
    else:
        _print_table(target.claims)
    show_notes(target.claims.notes)
    if output:
        click.echo(f"Wrote {output}. Edit it, then pass it to search or chart as --claims.", err=True)


def _print_table(claims: "ClaimSet") -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table

    from esbench.patents.claims import format_claim_numbers
    from esbench.reports.terminal import plain

    table = Table(
        "No.", Column("Depends on", max_width=12), "Part", Column("Feature", overflow="fold"), box=box.SIMPLE_HEAD
    )
    for claim in claims.live:
        for row, feature in enumerate(claim.features, 1):
            words = plain(feature.text)
            if feature.weight != 1:
                words.append(f"\nweight {feature.weight:g}", "dim")
            if feature.synonyms:
                words.append(f"\nalso: {plain(', '.join(feature.synonyms))}", "dim")
            parents = format_claim_numbers(claim.depends_on) if row == 1 else ""
            table.add_row(f"{claim.number}.{row}", parents, feature.part, words)
        table.add_section()
    Console().print(table)
    if cancelled := format_claim_numbers(claim.number for claim in claims.claims if claim.cancelled):
        click.echo(f"Cancelled: {cancelled}")
