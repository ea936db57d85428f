"""`esbench indices`."""

from dataclasses import asdict

import click

from esbench.cli.options import format_option
from esbench.cli.terminal import show_json, show_notes


@click.group("indices", invoke_without_command=True)
@format_option("table", "json")
@click.pass_context
def command(context: click.Context, form: str) -> None:
    """List or delete indices."""
    if not context.invoked_subcommand:
        context.invoke(list_all, form=form)


@command.command("list")
@format_option("table", "json")
def list_all(form: str) -> None:
    """List the indices on the server."""
    from esbench.index import index_statuses

    statuses, notes = index_statuses()
    show_notes(notes)
    if form == "json":
        show_json({"indices": [asdict(status) for status in statuses], "notes": notes})
    elif not statuses and not notes:
        click.echo("There is no index yet; make one with `esbench ingest PATH --index NAME`.")
    else:
        click.echo(f"{'publications':>12}  {'embedded':>12}  {'papers':>12}  name")
        for one in statuses:
            click.echo(f"{one.publications:>12,}  {one.embedded:>12,}  {one.papers:>12,}  {one.name}")


@command.command()
@click.argument("name")
@click.option("--yes", "-y", is_flag=True, help="Do not ask first.")
def delete(name: str, yes: bool) -> None:
    """Delete an index and all that it holds."""
    from esbench.index import Index

    index = Index(name)
    if not yes:
        status = index.status()
        click.confirm(f"Delete {index.name} and its {status.publications + status.papers:,} documents?", abort=True)
    index.delete()
    click.echo(f"Deleted {index.name}.")
