"""`esbench serve`."""

import click


@click.command("serve")
@click.option("--port", type=click.IntRange(0, 65535), default=8765, show_default=True, help="0 takes a free one.")
@click.option("--host", default="127.0.0.1", show_default=True, help="Any address but loopback needs a token.")
@click.option("--token", envvar="ESBENCH_TOKEN", help="What users must give to get in; better set in ESBENCH_TOKEN.")
@click.option("--allow-host", "allowed_hosts", multiple=True, metavar="NAME", help="A name that users reach it by.")
def command(port: int, host: str, token: str | None, allowed_hosts: tuple[str, ...]) -> None:
    """Open the workbench in the browser, and the HTTP API."""
    from esbench.web.app import serve

    def announce(address: str) -> None:
        click.echo(f"The workbench is at {address} and the API's page at {address}/docs (Ctrl-C stops them).")

    serve(host, port, token=token, allowed_hosts=allowed_hosts, on_ready=announce)
