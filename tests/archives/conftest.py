import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

from a2a_migrate.cli import app


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The working folder, with the sample archives in `data`."""
    shutil.copytree(Path(__file__).parents[2] / "corpus/archives", tmp_path / "data")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def convert(folder):
    def run(*arguments, to="1.0", stdin=None):
        return CliRunner().invoke(
            app, ["convert", "--to", to, *map(str, arguments)], input=stdin, catch_exceptions=False
        )

    return run
