import re
from pathlib import Path

import click
import pytest

import esbench
from esbench.cli.main import main

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("README*.md"), *(ROOT / "docs").glob("*.md")]
MANUAL = "\n".join(page.read_text("utf-8") for page in PAGES)


def commands(group=main, path="esbench"):
    for name in group.list_commands(None):
        command = group.get_command(None, name)
        yield f"{path} {name}", command
        if isinstance(command, click.Group):
            yield from commands(command, f"{path} {name}")


@pytest.mark.parametrize(("path", "command"), list(commands()))
def test_every_command_has_help_and_is_in_the_manual(path, command):
    assert command.help
    assert path in MANUAL


def test_every_option_in_an_example_exists():
    known = {path: {name for option in command.params for name in option.opts} for path, command in commands()}
    examples = re.findall(r"(esbench (?:quality \w+|\w+))([^\n`#&]*)", MANUAL)
    used = [(path, name) for path, rest in examples if path in known for name in re.findall(r" (--[\w-]+)", rest)]
    assert len(used) > 30
    assert [(path, name) for path, name in used if name not in known[path]] == []


@pytest.mark.parametrize("name", esbench.__all__)
def test_every_exported_name_has_a_docstring_and_is_in_the_manual(name):
    assert getattr(esbench, name).__doc__
    assert f"`{name}`" in (ROOT / "docs" / "python.md").read_text("utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\(([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
