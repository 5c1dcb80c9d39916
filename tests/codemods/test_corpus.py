"""Whole programs, run on SDK 0.3.26, migrated, and run on 1.4.1."""

import shutil

import pytest

from tests.programs import assert_behaves_as_before
from tests.sdks import ROOT

CORPUS = ROOT / "corpus"


@pytest.mark.parametrize("main", sorted(CORPUS.glob("programs/*/main.py")), ids=lambda main: main.parent.name)
def test_program(main, tmp_path):
    assert_behaves_as_before(shutil.copytree(main.parent, tmp_path / "program") / "main.py")


@pytest.mark.parametrize("script", sorted(CORPUS.glob("behaviours/*.py")), ids=lambda script: script.stem)
def test_behaviour(script, tmp_path):
    assert_behaves_as_before(shutil.copy(script, tmp_path / "main.py"))
