"""The options of every command that reads patent files."""

import codecs

import click

from esbench.cli.options import FILE, choice, together


def _columns(context: click.Context, parameter: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    columns: dict[str, str] = {}
    for pair in pairs:
        field, _, header = (part.strip() for part in pair.partition("="))
        if not field or not header:
            raise click.BadParameter(f"{pair!r} is not FIELD=HEADER, such as title=发明名称.")
        if columns.setdefault(field, header) != header:
            raise click.BadParameter(f"{field} is given two headers; keep one.")
    return columns


def _encoding(context: click.Context, parameter: click.Parameter, name: str | None) -> str | None:
    try:
        if name is not None:
            "".encode(codecs.lookup(name).name)
    except (LookupError, ValueError):
        raise click.BadParameter(f"{name!r} is not a text encoding; try utf-8, gb18030 or cp1252.") from None
    return name


encoding_option = together(
    click.option("--encoding", metavar="NAME", callback=_encoding, help="The encoding of text files, such as gb18030.")
)
table_options = together(
    click.option(
        "--column",
        "columns",
        metavar="FIELD=HEADER",
        multiple=True,
        callback=_columns,
        help="Read a record's FIELD from the table column HEADER. May be repeated.",
    ),
    encoding_option,
    click.option(
        "--date-order",
        type=choice("day-first", "month-first"),
        help="How to read a date such as 03/04/2020 when its column does not show it.",
    ),
)
reading_options = together(
    table_options,
    click.option(
        "--rejects",
        type=FILE,
        help="Where to list what could not be read, as JSONL. An existing file is kept and the new one numbered.",
    ),
)
