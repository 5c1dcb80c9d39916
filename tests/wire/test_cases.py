"""The known pairs in `corpus/wire-cases.jsonl`, and what the library promises of any call."""

import json
import pickle
import subprocess
import sys
from pathlib import Path

import pytest

from a2a_migrate import TranslationError, detect, to_v03, to_v1
from tests.wire.oracles import exact

CASES = [json.loads(line) for line in (Path(__file__).parents[2] / "corpus/wire-cases.jsonl").read_bytes().splitlines()]


def cases(direction):
    return [pytest.param(case, id=case["name"]) for case in CASES if case["direction"] in (direction, "both")]


@pytest.mark.parametrize("case", cases("up"))
def test_up(case):
    options = {"type": case["type"], "method": case.get("method")}
    assert exact(to_v1(case["v03"], **options, unmapped="drop")) == exact(case["v1"])
    assert to_v1(case["v1"], **options) == case["v1"]


@pytest.mark.parametrize("case", cases("down"))
def test_down(case):
    options = {"type": case["type"], "method": case.get("method")}
    assert exact(to_v03(case["v1"], **options)) == exact(case["v03"])
    assert to_v03(case["v03"], **options) == case["v03"]


def test_a_current_payload_comes_back_as_a_new_dict():
    message = {"message_id": "m", "role": 1, "parts": [{"text": "hi"}], "x": 1}
    assert to_v1(message) == message
    assert to_v1(message) is not message


def test_functions_errors_and_results_can_be_pickled():
    error = TranslationError("is wrong", "$.a")
    assert pickle.loads(pickle.dumps([to_v1, to_v03, detect, detect({"text": ""})])) == [
        to_v1,
        to_v03,
        detect,
        detect({"text": ""}),
    ]
    assert vars(pickle.loads(pickle.dumps(error))) == vars(error)


@pytest.mark.parametrize("option", [{"unmapped": "keep"}, {"type": "tasks"}, {"source": "0.2"}, {"zone": "Mars/Base"}])
def test_a_wrong_option_is_a_value_error(option):
    with pytest.raises(ValueError, match=next(iter(option))):
        to_v1({"kind": "text", "text": ""}, **option)


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        ("import a2a_migrate", "a2a_migrate.wire ruamel msgspec"),
        ("import a2a_migrate; a2a_migrate.to_v1({'kind': 'text', 'text': ''})", "libcst typer rich deepdiff google"),
    ],
)
def test_heavy_modules_stay_unloaded(code, unwanted):
    done = subprocess.run(
        [sys.executable, "-c", f"{code}; import sys; print(*sys.modules)"], capture_output=True, check=True
    )
    assert not set(done.stdout.decode().split()) & set(unwanted.split())
