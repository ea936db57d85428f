"""The options that name the patent under attack, for `search` and `chart`."""

from typing import TYPE_CHECKING

import click

from esbench.cli.options import Day, claim_option, law_choice, together
from esbench.cli.reading_options import encoding_option
from esbench.cli.terminal import show_notes

if TYPE_CHECKING:
    from esbench.patents.claims import ClaimSet
    from esbench.patents.publication import Publication

target_options = together(
    click.option("--claims", metavar="FILE", help="Text, DOCX, PDF, one patent or a claim sheet; - is standard input."),
    click.option("--patent", metavar="NUMBER", help="Take the claims and dates of this patent from the index."),
    claim_option,
    click.option("--before", type=Day(), help="The patent's filing date."),
    click.option("--priority", type=Day(), help="Its priority date. Documents published from then on are marked P."),
    click.option(
        "--law", type=law_choice, default="none", help="Admit earlier-filed, later-published documents under this law."
    ),
    click.option("--undated", is_flag=True, help="Admit, and mark, documents that lack the deciding date."),
    encoding_option,
)


def read_target(
    file: str | None, number: str | None, encoding: str | None
) -> "tuple[ClaimSet | None, str | Publication | None]":
    """The claims, and the patent: the number given, or else the one that the claims file holds."""
    if not file:
        return None, number
    from esbench.claim_sets import read_claims

    target = read_claims(file, encoding=encoding)
    show_notes(target.claims.notes)
    return target.claims, number or target.patent
