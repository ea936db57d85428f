"""`esbench demo`."""

import shlex
import tempfile
from importlib.resources import files
from pathlib import Path

import click


@click.command("demo")
@click.pass_context
def command(context: click.Context) -> None:
    """Ingest, search and score 40 invented patents.

    The first run downloads Elasticsearch and the model. It makes an index named esbench-demo.
    """
    examples, index = Path(str(files("esbench.examples"))), ("--index", "esbench-demo")
    dates = ("--before", "2021-06-15", "--priority", "2020-12-01", "--law", "cn")
    with tempfile.TemporaryDirectory() as folder:
        results = Path(folder, "results.json")
        for step in (
            ("ingest", examples / "patents.jsonl", *index),
            ("search", "--claims", examples / "claims-zh.txt", *dates, "--top", "6", *index),
            ("run", examples / "cases.jsonl", "--top", "20", "--output", results, *index),
            ("evaluate", examples / "cases.jsonl", "--results", results),
        ):
            arguments = [str(part) for part in step]
            click.secho(f"\n$ esbench {shlex.join(arguments)}", bold=True)
            root = context.find_root().command
            with root.make_context("esbench", arguments) as step_context:
                root.invoke(step_context)
    click.echo("\nThe examples are invented, so these scores say nothing about search quality.")
    click.echo("Next: `esbench ingest YOUR-FILES`, then `esbench search --claims FILE --before DATE`.")
