"""`convert`: destinations, folders, messages and exit statuses."""

import gzip
import json
import os
from pathlib import Path

import pytest

from tests.archives.samples import BAD, NEW, OLD, numbered
from tests.wire.samples import OLD_CARD


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def test_standard_input_to_standard_output(convert):
    done = convert("-", stdin=b"\n".join([OLD, BAD, NEW]))
    assert (done.exit_code, done.stdout_bytes) == (1, b"\n".join([NEW, BAD, NEW]))
    assert done.stderr.splitlines() == [
        '<stdin>:2: refused: $.status.state: "done" is not a TaskState',
        "1 converted, 1 already current, 0 with carried values, 1 refused",
    ]


def test_a_folder_in_place_and_again(convert, folder):
    others = {
        "package.json": b'{"name": "a"}',
        "tsconfig.json": b"{ // kind\n}",
        "chart.yaml": b"kind: {{ x }}",
        "a.py": OLD,
    }
    for name, data in others.items():
        (folder / "data" / name).write_bytes(data)
    first = convert("data", "--in-place", "--verify")
    assert (first.exit_code, first.stderr.splitlines()[-1]) == (
        0,
        "13 converted, 1 already current, 1 with carried values, 0 refused; 4 files not A2A",
    )
    assert {name: (folder / "data" / name).read_bytes() for name in others} == others
    inodes = [path.stat().st_ino for path in sorted(Path("data").iterdir())]
    assert "0 converted, 14 already current" in convert("data", "--in-place").stderr
    assert [path.stat().st_ino for path in sorted(Path("data").iterdir())] == inodes


def test_an_output_folder_mirrors_the_input_even_from_inside_it(convert, folder):
    (folder / "data/deep").mkdir()
    (folder / "data/deep/a.jsonl.gz").write_bytes(gzip.compress(OLD))
    (folder / "data/deep/a.jsonl.gz").chmod(0o600)
    assert [convert("data", "-o", "data/out").exit_code for _ in range(2)] == [0, 0]
    assert gzip.decompress((folder / "data/out/deep/a.jsonl.gz").read_bytes()) == NEW
    assert (folder / "data/out/deep/a.jsonl.gz").stat().st_mode & 0o777 == 0o600
    assert not (folder / "data/out/out").exists()


@pytest.mark.parametrize("existing", [b"mine", b"", NEW + b"more"])
def test_an_output_is_never_overwritten_unasked(convert, folder, existing):
    (output := folder / "out.json").write_bytes(existing)
    done = convert("-", "-o", output, stdin=OLD)
    assert (done.exit_code, output.read_bytes()) == (2, existing)
    assert "--force" in done.stderr
    assert (convert("-", "-o", output, "--force", stdin=OLD).exit_code, output.read_bytes()) == (0, NEW)


def test_a_final_slash_means_a_folder(convert):
    convert("data/task.json", "-o", "out/")
    assert list(contents("out")) == [Path("task.json")]


def test_an_output_that_is_a_pipe_is_written_to(convert):
    os.mkfifo("pipe")
    reader = os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)
    assert convert("-", "-o", "pipe", stdin=OLD).exit_code == 0
    assert os.read(reader, 1000) == NEW
    os.close(reader)


def test_a_dry_run_shows_changes_and_writes_nothing(convert):
    before = contents("data")
    done = convert("data/task.json", "--in-place", "--dry-run")
    assert '  ~ $.status.state: "completed" -> "TASK_STATE_COMPLETED"' in done.stdout.splitlines()
    assert "1 would be converted" in done.stderr
    assert contents("data") == before


def test_a_cards_unknown_fields_wait_for_a_choice(convert):
    card = json.dumps(OLD_CARD | {"internalOwner": "ops"})
    refused = convert("-", stdin=card)
    assert (refused.exit_code, refused.stdout) == (1, card)
    assert "--unmapped carry" in refused.stderr
    assert "ops" in convert("-", "--unmapped", "carry", stdin=card).stdout
    assert "ops" not in convert("-", "--unmapped", "drop", stdin=card).stdout


def test_a_wrapper_is_not_mistaken_for_a_part(convert):
    done = convert("-", to="0.3", stdin=b'{"data": %b}' % NEW)
    assert (done.exit_code, "--type part" in done.stderr) == (1, True)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["data"], "need a destination"),
        (["data/task.json", "-o", "data/task.json", "--force"], "--in-place"),
        (["-", "--in-place"], "standard input"),
        (["data", "-o", "data/task.json"], "must be a folder"),
        (["data/task.json", "--at", "$[["], "not a JSONPath"),
        (["data/export.json", "--at", "$.row", "-o", "out.json"], "nothing is at $.row"),
        (["data/task.json", "--zone", "Mars"], "not a time zone"),
        (["data/task.json", "--method", "tools/list"], "not an A2A method"),
        (["missing.json"], "no such file"),
    ],
)
def test_a_wrong_call_changes_nothing(convert, arguments, message):
    before = contents(".")
    done = convert(*arguments)
    assert (done.exit_code, message in done.stderr, contents(".")) == (2, True, before)


def test_a_broken_file_does_not_stop_the_others(convert, folder):
    (folder / "data/a.json").write_bytes(OLD[:-5])
    done = convert("data", "--in-place")
    assert done.exit_code == 2
    assert "error: data/a.json: line 1: not valid JSON" in done.stderr
    assert b"TASK_STATE" in (folder / "data/task.json").read_bytes()


def test_links_in_a_folder_are_not_followed_and_a_named_one_stays_a_link(convert, folder):
    (outside := folder / "outside.json").write_bytes(OLD)
    (folder / "data/link.json").symlink_to(outside)
    (folder / "data/loop").symlink_to(folder / "data")
    done = convert("data", "--in-place")
    assert (done.exit_code, outside.read_bytes()) == (0, OLD)
    assert "link.json: a link that leaves" in done.stderr
    convert("data/link.json", "--in-place")
    assert (outside.read_bytes(), (folder / "data/link.json").is_symlink()) == (NEW, True)


def test_a_named_link_to_itself_is_an_error(convert, folder):
    (folder / "self.json").symlink_to("self.json")
    assert convert("self.json", "--in-place").exit_code == 2
    assert convert("data/task.json", "-o", "self.json").exit_code == 2


def test_a_read_only_file_is_left(convert, folder):
    (folder / "data/task.json").chmod(0o444)
    before = contents("data")
    done = convert("data/task.json", "--in-place")
    assert (done.exit_code, "is read-only" in done.stderr, contents("data")) == (2, True, before)


def test_workers_keep_order_and_line_numbers(convert, folder):
    old, new = numbered(OLD, 7000), numbered(NEW, 7000)
    old[6500] = new[6500] = BAD + b"\n"
    (folder / "a.jsonl").write_bytes(b"".join(old))
    done = convert("a.jsonl", "--jobs", "2")
    assert done.stdout_bytes == b"".join(new)
    assert done.stderr.startswith("a.jsonl:6501: refused")


def test_many_small_files_are_shared_out(convert, folder):
    (folder / "many").mkdir()
    for number in range(200):
        (folder / f"many/{number}.json").write_bytes(OLD)
    assert "200 converted" in convert("many", "-o", "out", "--jobs", "2").stderr
    assert list(contents("out").values()) == [NEW] * 200
