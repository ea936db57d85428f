"""The `esbench` command: finds the subcommand and turns errors into one sentence."""

import importlib
from typing import Any

import click

from esbench.cli.terminal import printable, show_log
from esbench.errors import EsbenchError

# Each is `command` in the module of its name, which imports the API only when it runs, so that --help stays quick.
COMMANDS = (
    "demo",
    "serve",
    "ingest",
    "embed",
    "search",
    "chart",
    "claims",
    "show",
    "status",
    "indices",
    "export",
    "reindex",
    "convert",
    "run",
    "evaluate",
    "compare",
    "quality",
    "node",
    "doctor",
)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"esbench.cli.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except EsbenchError as error:
            raise click.ClickException(printable(str(error))) from error
        except BrokenPipeError:
            raise
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            cause = error.strerror or error
            raise click.ClickException(f"{place}{cause}; check the path, its permissions and the disk.") from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="esbench")
def main() -> None:
    """Patent invalidity search on Elasticsearch. Start with `esbench demo`."""
    show_log()
