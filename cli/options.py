"""Options that several commands share."""

from collections.abc import Callable
from datetime import date
from pathlib import Path
from typing import Any, TypeVar

import click

from esbench.errors import InputError

Command = TypeVar("Command", bound=Callable[..., Any])
Decorator = Callable[[Any], Any]

FILE = click.Path(dir_okay=False, path_type=Path)


class Day(click.ParamType[date]):
    name = "date"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> date:
        from esbench.patents.dates import parse_date

        try:
            return value if isinstance(value, date) else parse_date(value)
        except InputError as error:
            self.fail(str(error), param, ctx)


def together(*options: Decorator) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def choice(*values: str) -> click.Choice[str]:
    return click.Choice(values, case_sensitive=False)


def format_option(*forms: str) -> Callable[[Command], Command]:
    return click.option("--format", "form", type=choice(*forms), default=forms[0], show_default=True)


def split_values(context: click.Context, option: click.Parameter, values: tuple[str, ...]) -> tuple[str, ...]:
    """`--country CN,US` is `--country CN --country US`."""
    items = (item.strip() for value in values for item in value.replace("，", ",").replace(";", ",").split(","))
    return tuple(filter(None, items))


def _claim_numbers(context: click.Context, option: click.Parameter, text: str | None) -> tuple[int, ...]:
    if text is None:
        return ()
    from esbench.patents.claims import parse_claim_numbers

    try:
        return parse_claim_numbers(text)
    except InputError as error:
        raise click.BadParameter(str(error)) from error


def _report(context: click.Context, option: click.Parameter, path: Path | None) -> Path | None:
    """Refuse a bad name before the search, not after it."""
    if path:
        from esbench.reports.work_product import report_format

        try:
            report_format(path)
        except InputError as error:
            raise click.BadParameter(str(error)) from error
    return path


index_option = together(
    click.option("--index", metavar="NAME", default="patents", show_default=True, envvar="ESBENCH_INDEX")
)
claim_option = together(
    click.option("--claim", metavar="1,3-5", callback=_claim_numbers, help="Only these claims, with what they inherit.")
)
law_choice = choice("cn", "us", "ep", "none")
glossary_option = together(
    click.option("--glossary", type=FILE, help="A table of Chinese and English terms, which overrides the dictionary.")
)
papers_option = together(click.option("--papers", metavar="INDEX", help="Also search the papers of this index."))
report_options = together(
    click.option("--report", type=FILE, callback=_report, help="Write the work product: .html, .docx, .xlsx or .json."),
    click.option("--language", type=choice("zh", "en"), help="The report's language [that of the claims]."),
)
ranking_options = together(
    click.option("--mode", type=choice("hybrid", "bm25", "dense"), default="hybrid", show_default=True),
    click.option("--ranking", type=FILE, help="A TOML file that changes the retrievers or their weights."),
    glossary_option,
)
embedding_options = together(
    click.option("--model", metavar="NAME", help="A sentence-transformers model or folder."),
    click.option(
        "--passages", type=click.IntRange(min=1), metavar="N", help="Embed only each document's first N passages."
    ),
)
layout_options = together(
    click.option("--analyzer", type=choice("ik", "smartcn", "cjk"), help="How Chinese is split into words [ik]."),
    click.option("--shards", type=click.IntRange(1, 1024), metavar="N", help="Shards of the index [1]."),
    click.option("--replicas", type=click.IntRange(0, 16), metavar="N", help="Copies of each [1 on a cluster]."),
)
