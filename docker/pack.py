"""Build an image of the local node: `python docker/pack.py [--base IMAGE] [--tag NAME]`."""

import shutil
import subprocess
import tempfile
from pathlib import Path

import click

from esbench.node import build, config, lifecycle
from esbench.node.layout import Layout
from esbench.settings import Settings


@click.command()
@click.option("--base", help="An image with bash, and with Java 17 or later at JAVA_HOME.")
@click.option("--tag", default="esbench-node", show_default=True)
def pack(base: str | None, tag: str) -> None:
    layout, here = Layout.of(Settings.from_environment().home), Path(__file__).parent
    with lifecycle.locked(layout):
        server = build.build_server(layout)
    with tempfile.TemporaryDirectory() as context:
        shutil.copytree(server, Path(context, "server"))
        shutil.copytree(config.SHARED, Path(context, "settings"))
        shutil.copy(here / "local-node.sh", context)
        shutil.copy(here / "local-node.Dockerfile", Path(context, "Dockerfile"))
        chosen = ["--build-arg", f"BASE={base}"] if base else []
        subprocess.run(["docker", "build", "--network", "none", "--tag", tag, *chosen, context], check=True)


if __name__ == "__main__":
    pack()
