import json
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from esbench.cli.main import main

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared_data():
    """Real patent data, which its licences keep out of the repository."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the real data in ../shared/data is absent")
    return folder


@pytest.fixture(scope="session")
def cli():
    """Run a command in this process. An exception that would print a traceback fails the test."""

    def run(*arguments, **options):
        return CliRunner().invoke(main, [str(argument) for argument in arguments], catch_exceptions=False, **options)

    return run


@pytest.fixture(scope="session")
def cli_json(cli):
    """Run a command that must succeed, and parse its standard output."""

    def run(*arguments, **options):
        result = cli(*arguments, "--format", "json", **options)
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout)

    return run


@pytest.fixture(scope="session")
def examples():
    return Path(__file__).parents[1] / "examples"


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def records_file(tmp_path):
    def write(*records, name="records.jsonl"):
        path = tmp_path / name
        path.write_text("".join(f"{json.dumps(record, ensure_ascii=False)}\n" for record in records), "utf-8")
        return path

    return write
