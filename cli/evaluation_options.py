"""What `evaluate` and `compare` share: the rule for matching, and where the report goes."""

from collections.abc import Iterable
from pathlib import Path

import click

from esbench.cli.options import FILE, together

_SUFFIXES = {".json": "json", ".csv": "csv", ".md": "markdown", ".html": "html", ".htm": "html", ".txt": "table"}

scoring_options = together(
    click.option(
        "--match",
        type=click.Choice(["publication", "number", "family"], case_sensitive=False),
        default="number",
        show_default=True,
        help="What counts as the same document; `number` joins an application with its grant.",
    ),
    click.option("--families", type=FILE, help="A table of publication_number and family_id, for --match family."),
    click.option("--seed", type=click.IntRange(min=0), default=0, show_default=True, help="Seed of the resampling."),
    click.option(
        "--format",
        "form",
        type=click.Choice(["table", "json", "csv", "markdown", "html"], case_sensitive=False),
        help="Default: that of --output's extension, or table.",
    ),
    click.option("--output", "-o", type=FILE, help="Write the report to this file."),
)


def chosen_format(form: str | None, output: Path | None) -> str:
    if form or not output:
        return form or "table"
    if output.suffix.lower() not in _SUFFIXES:
        raise click.UsageError(f"{output.name} names no format; end it in {', '.join(_SUFFIXES)}, or give --format.")
    return _SUFFIXES[output.suffix.lower()]


def protect(inputs: Iterable[str | Path | None], outputs: Iterable[Path | None]) -> None:
    existing = [path for path in inputs if path and Path(path).exists()]
    for output in outputs:
        if output and output.exists() and any(map(output.samefile, existing)):
            raise click.UsageError(f"{output} is an input of this command; write to another file.")


def deliver(text: str, form: str, output: Path | None) -> None:
    # Excel reads CSV as UTF-8 only after a byte-order mark.
    content = text.encode("utf-8-sig" if output and form == "csv" else "utf-8", errors="backslashreplace")
    if output:
        output.write_bytes(content)
        click.echo(f"Wrote {output}.", err=True)
    else:
        click.echo(content.decode() if form == "table" else content, nl=False)
