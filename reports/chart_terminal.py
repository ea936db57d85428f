"""A chart in a terminal: the references, each feature's best quotes and the grounds."""

from dataclasses import replace

from rich import box as borders
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

from esbench.chart.results import Chart
from esbench.reports.chart_tables import ChartTables
from esbench.reports.document import Box, Table

_STYLES = {"": "", "bold": "bold", "mark": "bold underline", "faint": "dim", "warning": "yellow"}
_COLUMNS_A_REFERENCE = 45


def print_chart(chart: Chart) -> None:
    console, tables = Console(highlight=False), ChartTables(chart, "en")
    cells = replace(tables.cells(), per_page=max(1, (console.width - 25) // _COLUMNS_A_REFERENCE))
    for key, table in (("references", tables.references()), ("chart", cells), ("grounds", tables.grounds())):
        console.print(tables.say(key), style="bold")
        for page in table.pages():
            console.print(_table(page))


def _table(table: Table) -> RichTable:
    drawn = RichTable(box=borders.SIMPLE_HEAD, expand=True, leading=1, pad_edge=False)
    for header, width in zip(table.header, table.widths, strict=True):
        drawn.add_column(_text(header), ratio=int(width) if width > 7 else None, overflow="fold")
    for row in table.rows:
        drawn.add_row(*map(_text, row))
    return drawn


def _text(box: Box) -> Text:
    def safe(text: str) -> str:
        return "".join(character if character.isprintable() else " " for character in text)

    lines = ([(safe(run.link or run.text), _STYLES[run.style]) for run in line] for line in box.lines)
    return Text("\n").join(Text.assemble(*line) for line in lines)
