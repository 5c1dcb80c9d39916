"""What holds for every payload, on seeded ones."""

import copy
import json
import random

import pytest
from a2a.compat.v0_3 import conversions
from a2a.compat.v0_3 import types as old_types
from a2a.types import a2a_pb2
from google.protobuf import json_format

from a2a_migrate import TranslationError, detect, to_v03, to_v1
from a2a_migrate.wire.plain_json import task_translator
from a2a_migrate.wire.registry import converters
from a2a_migrate.wire.run import KIND, V1, Options, Run
from tests.wire.generators import New, Old
from tests.wire.oracles import CLASSES, exact, faults_in_old_sdk, through_protobuf

SEEDS = range(1200)


def test_up_parses_strictly_and_comes_back_exactly():
    for seed in SEEDS:
        payload, kind, method = Old(seed).any()
        untouched = copy.deepcopy(payload)
        new = to_v1(payload, type=kind, method=method)
        through_protobuf(new, kind, method)
        assert payload == untouched, seed
        assert exact(to_v03(new, type=kind, method=method)) == exact(payload), seed


def test_down_parses_with_the_old_sdk_and_comes_back_exactly():
    outputs = []
    for seed in SEEDS:
        payload, kind, method = New(seed).any()
        untouched = copy.deepcopy(payload)
        old = to_v03(payload, type=kind, method=method)
        outputs.append((kind, old))
        assert payload == untouched, seed
        assert exact(to_v1(old, type=kind, method=method)) == exact(payload), seed
    assert faults_in_old_sdk(outputs) == ""


def test_carries_survive_a_trip_through_protobuf():
    for seed in SEEDS:
        payload, kind, method = Old(seed).any()
        notes = []
        stored = through_protobuf(to_v1(payload, type=kind, method=method), kind, method)
        to_v03(stored, type=kind, method=method, on_note=notes.append)
        assert not [note for note in notes if note.action == "dropped"], seed


def test_the_rest_form_parses_with_the_old_sdk_and_comes_back_exactly():
    outputs = []
    for seed in SEEDS:
        payload, kind, _ = New(seed, odd=False).any()
        if kind in CLASSES and kind != "card":
            rest = to_v03(payload, type=kind, dialect="rest")
            outputs.append((CLASSES[kind], rest))
            assert exact(to_v1(rest, type=kind, source="0.3-rest", rest_bytes="twice")) == exact(payload), seed
    assert faults_in_old_sdk(outputs, rest=True) == ""


@pytest.mark.parametrize(("generator", "translate"), [(Old, to_v1), (New, to_v03)])
def test_a_second_translation_changes_nothing(generator, translate):
    for seed in SEEDS:
        payload, kind, method = generator(seed).any()
        once = translate(payload, type=kind, method=method)
        try:
            assert translate(once, type=kind, method=method) == once, seed
        except TranslationError as error:
            assert "source=" in error.reason, seed


@pytest.mark.parametrize(("generator", "translate"), [(Old, to_v03), (New, to_v1)])
def test_a_payload_in_the_target_version_is_unchanged(generator, translate):
    for seed in SEEDS:
        payload, kind, method = generator(seed, odd=False).any()
        source = "1.0" if '"data": {"data"' in json.dumps(payload) and generator is New else None
        assert translate(payload, type=kind, method=method, source=source) == payload, seed


@pytest.mark.parametrize(("generator", "version"), [(Old, "0.3"), (New, "1.0")])
def test_detect_names_version_and_type(generator, version):
    for seed in SEEDS:
        payload, kind, _ = generator(seed, odd=False).any()
        found = detect(payload)
        bare_event = kind == "event" and payload.get("kind") in ("task", "message")
        assert found.type == (payload["kind"] if bare_event else kind), seed
        assert found.version == found.form == version or "error" in payload, seed


@pytest.mark.parametrize("name", ["part", "message", "artifact", "task"])
def test_agrees_with_the_sdk_where_nothing_is_odd(name):
    def as_floats(payload):
        return json.loads(exact(payload), parse_int=float)

    for seed in range(150):
        old, new = getattr(Old(seed, odd=False), name)(), getattr(New(seed, odd=False), name)()
        theirs = getattr(conversions, f"to_core_{name}")(getattr(old_types, name.title()).model_validate(old))
        ours = through_protobuf(to_v1(old, type=name), name)
        assert as_floats(ours) == as_floats(json_format.MessageToDict(theirs)), seed
        theirs = getattr(conversions, f"to_compat_{name}")(json_format.ParseDict(new, getattr(a2a_pb2, name.title())()))
        ours = getattr(old_types, name.title()).model_validate(to_v03(new, type=name))
        assert as_floats(ours.model_dump(mode="json")) == as_floats(theirs.model_dump(mode="json")), seed


def damaged(payload, rng):
    """A copy with one value replaced, removed or moved."""
    payload, places = copy.deepcopy(payload), []
    pending = [payload]
    while pending:
        container = pending.pop()
        for key in container if isinstance(container, dict) else range(len(container)):
            places.append((container, key))
            if isinstance(container[key], dict | list):
                pending.append(container[key])
    if places:
        (container, key), (other, other_key) = rng.choice(places), rng.choice(places)
        junk = [
            None,
            0,
            -1,
            1.5,
            True,
            "",
            "x",
            "\ud800",
            [],
            [None],
            [[]],
            {},
            {"kind": []},
            copy.deepcopy(other[other_key]),
        ]
        value = container.pop(key)
        if isinstance(container, list):
            container.insert(key, rng.choice(junk))
        elif rng.random() < 0.8:
            container.update({key: rng.choice(junk)} if rng.random() < 0.7 else {str(other_key): value})
    return payload


def test_shortcuts_give_what_the_walker_gives():
    walkers = {to: converters(to, shortcuts=False) for to in ("1.0", "0.3")}
    taken = 0
    for seed in SEEDS:
        rng = random.Random(seed)
        for generator, to, translate, form in ((Old, "1.0", to_v1, KIND), (New, "0.3", to_v03, V1)):
            task = generator(seed, odd=seed % 4 == 0).task()
            task = damaged(task, rng) if seed % 2 else task
            from_text = task_translator(to)(json.dumps(task).encode())
            try:
                walked = walkers[to]["Task"](task, None, Run(walkers, to, Options(), lambda form=form: form))
            except TranslationError:
                assert from_text is None, seed
                with pytest.raises(TranslationError):
                    translate(task, type="task", source="0.3" if to == "1.0" else "1.0")
                continue
            assert translate(task, type="task", source="0.3" if to == "1.0" else "1.0") == walked, seed
            assert from_text is None or json.loads(from_text) == walked, seed
            taken += from_text is not None
    assert taken > len(SEEDS) / 4


def fuzz(seed):
    rng = random.Random(seed)
    payload, kind, method = rng.choice([Old, New])(seed).any()
    if rng.random() < 0.3:  # With carries, or in the REST form
        rest = {"dialect": "rest"} if kind in CLASSES and rng.random() < 0.5 else {}
        try:
            payload = (
                to_v1(payload, type=kind, method=method)
                if seed % 2
                else to_v03(payload, type=kind, method=method, **rest)
            )
        except TranslationError:
            return
    if "error" in payload and rng.random() < 0.7:
        problem = {"type": "https://a2a-protocol.org/errors/task-not-found", "title": "t", "status": 404, "id": 1}
        status = {
            "code": 5,
            "message": "m",
            "details": [{"@type": "type.googleapis.com/google.rpc.ErrorInfo", "metadata": {}}],
        }
        payload, kind = rng.choice([payload["error"], problem, to_v1(problem), status, {"error": status}]), "error"
    if kind in ("request", "response") and rng.random() < 0.2:
        method, payload = method or payload["method"], payload.get("params") or payload.get("result") or {}
    for _ in range(rng.randint(1, 3)):
        payload = damaged(payload, rng)
    untouched = copy.deepcopy(payload)
    detect(payload)
    shared = {"type": rng.choice([kind, kind, None]), "method": rng.choice([method, None])}
    shared |= {"unmapped": rng.choice(["carry", "drop"]), "source": rng.choice([None] * 6 + ["0.3", "0.3-rest", "1.0"])}
    down = {"dialect": rng.choice([None, "kind", "rest"]), "problem_details": rng.random() < 0.5}
    for translate, options in ((to_v1, {"hybrid": rng.random() < 0.3}), (to_v03, down)):
        try:
            assert isinstance(translate(payload, **shared, **options), dict), seed
        except TranslationError as error:
            assert error.path.startswith("$"), seed
    assert payload == untouched, seed


def test_damaged_payloads_raise_only_our_error():
    for seed in range(3000):
        fuzz(seed)
