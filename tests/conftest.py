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
