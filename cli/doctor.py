"""`esbench doctor`."""

from dataclasses import asdict

import click

from esbench.cli.options import format_option
from esbench.cli.terminal import show_facts, show_json


@click.command("doctor")
@format_option("table", "json")
def command(form: str) -> None:
    """Check Java, disk, memory, server, plugins and model.

    It downloads and starts nothing. The exit status is 1 if a check fails.
    """
    from esbench.doctor import check_setup

    checks = check_setup()
    if form == "json":
        show_json({"checks": [asdict(check) for check in checks]})
    else:
        for check in checks:
            show_facts({f"{check.name:<7}": f"{check.state:<9}{check.detail}"})
    if any(check.state == "failed" for check in checks):
        raise SystemExit(1)
