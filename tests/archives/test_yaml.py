import io
import re
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from a2a_migrate import to_v03, to_v1
from a2a_migrate.archives.settings import ArchiveError
from a2a_migrate.wire.run import Options
from tests.archives.samples import converted
from tests.wire.generators import New, Old

TASKS = b"""\
%YAML 1.2
--- # fixtures
- kind: task  # from the kiosk
  id: t
  contextId: c
  status: {state: working}
  metadata: &shared
      since: 2026-02-03
      fare: 1.10
      mask: 0x1F
      secret: !env TOKEN
- kind: task
  id: u
  contextId: c
  status:
      state: "failed"  # timed out
  metadata: *shared
---
kind:   task
id: v
status: {state: done}
"""
CONVERTED = b"""\
%YAML 1.2
--- # fixtures
# from the kiosk
- id: t
  contextId: c
  status: {state: TASK_STATE_WORKING}
  metadata: &shared
      since: 2026-02-03
      fare: 1.10
      mask: 0x1F
      secret: !env TOKEN
- id: u
  contextId: c
  status:
      state: "TASK_STATE_FAILED" # timed out
  metadata: *shared
---
kind:   task
id: v
status: {state: done}
"""


@pytest.mark.parametrize("ending", [b"\n", b"\r\n"])
def test_comments_anchors_tags_and_spellings_are_kept(ending):
    assert converted(TASKS.replace(b"\n", ending), "a.yaml") == (
        CONVERTED.replace(b"\n", ending),
        [(19, "$.status.state")],
    )


def test_a_card_keeps_its_order_and_every_comment():
    card = (Path(__file__).parents[2] / "corpus/archives/card.yaml").read_bytes()
    new, _ = converted(card, "card.yaml")
    assert re.findall(rb"#.*", new) == re.findall(rb"#.*", card)
    assert list(YAML().load(converted(new, "card.yaml", to="0.3")[0])) == list(YAML().load(card))


def test_at_and_merge_keys():
    old = b"base: &base {kind: text}\ncase:\n  <<: *base\n  text: hi\n"
    assert converted(old, "a.yml", at="$.case") == (b"base: &base {kind: text}\ncase:\n  text: hi\n", [])


@pytest.mark.parametrize(("generator", "to", "translate"), [(Old, "1.0", to_v1), (New, "0.3", to_v03)])
def test_any_payload_with_a_comment_on_every_line(generator, to, translate):
    for seed in range(40):
        payload, kind, method = generator(seed).any()
        writer, text = YAML(), io.StringIO()
        writer.width, writer.representer.ignore_aliases = 10_000, lambda value: True
        writer.dump(payload, text)
        lines = [f"{line}  # c{number}\n" for number, line in enumerate(text.getvalue().splitlines())]
        result, refusals = converted("".join(lines).encode(), "a.yaml", to, type=kind, method=method, options=Options())
        assert (YAML(typ="safe").load(result), refusals) == (translate(payload, type=kind, method=method), []), seed
        assert sorted(map(int, re.findall(rb"# c(\d+)", result))) == list(range(len(lines))), seed


BOMB = "a0: &a0 [x]\n" + "".join(f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 12))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (BOMB, "aliases repeat"),
        ("a: &a [*a]", "holds itself"),
        ("[" * 3000, "nested too deeply"),
        ("a: 1\n---\nb: [\n  }", "line 4: not valid YAML"),
        ("? [a]\n: 1", "not a scalar"),
    ],
    ids=["bomb", "loop", "deep", "syntax", "key"],
)
def test_what_cannot_be_read_is_a_one_line_error(text, message):
    with pytest.raises(ArchiveError, match=rf"\A.*{message}.*\Z"):
        converted(text.encode(), "a.yaml")
