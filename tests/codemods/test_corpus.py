"""Whole programs, migrated and run on SDK 1.4.1, print what they printed on 0.3.26."""

import shutil

import pytest

from tests.programs import apply, assert_behaves_as_before, manual_findings, run_on_1x
from tests.sdks import ROOT

CORPUS = ROOT / "corpus"


@pytest.mark.parametrize("main", sorted(CORPUS.glob("programs/*/main.py")), ids=lambda main: main.parent.name)
def test_program(main, tmp_path):
    folder = shutil.copytree(main.parent, tmp_path / "program")
    assert manual_findings(apply(folder)) == []
    result = run_on_1x(folder / "main.py")
    assert (result.status, result.out) == (0, (folder / "expected.txt").read_text()), result.err


@pytest.mark.parametrize("script", sorted(CORPUS.glob("behaviours/*.py")), ids=lambda script: script.stem)
def test_behaviour(script, tmp_path):
    assert_behaves_as_before(shutil.copy(script, tmp_path / "main.py"))
