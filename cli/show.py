"""`esbench show`."""

import click

from esbench.cli.options import format_option, index_option
from esbench.cli.terminal import printable, show_facts, show_json, show_notes

_LONG = ("abstract", "claims", "description")


@click.command("show")
@click.argument("number")
@index_option
@format_option("text", "json")
def command(number: str, index: str, form: str) -> None:
    """Print one stored record.

    NUMBER is a publication or application number in any spelling, or the name of a file that had none.
    """
    from esbench.index import Index
    from esbench.patents.numbers import compact

    opened = Index(index)
    publication = opened.publication(number)
    record = publication.to_record()
    if form == "json":
        show_json(record)
    else:
        facts = {name: value or None for name, value in record.items() if name not in _LONG}
        show_facts({name: "; ".join(value) if isinstance(value, list) else value for name, value in facts.items()})
        for name in filter(record.get, _LONG):
            click.echo(f"\n{click.style(name.capitalize(), bold=True)}\n{printable(record[name].expandtabs())}")
    if compact(publication.label) != compact(number):
        show_notes([f"{number} is shown as the index has it, under {publication.label}."])
    if others := [other.label for other in opened.lookup([number])[number][1:]]:
        show_notes([f"The index also has {', '.join(others)} under this number."])
