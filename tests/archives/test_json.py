"""JSON, JSON Lines and event streams, as people save them."""

import gzip
import json
import random

import pytest

from a2a_migrate.archives import batches, streams
from a2a_migrate.archives.settings import ArchiveError, Settings
from tests.archives.samples import BAD, NEW, OLD, converted, indented
from tests.wire.generators import New, Old

LAYOUTS = {
    "document": lambda record: record,
    "four spaces": lambda record: indented(record, 4) + b"\n",
    "tabs and crlf": lambda record: indented(record, "\t").replace(b"\n", b"\r\n"),
    "array": lambda record: b"[%b,%b]" % (record, record),
    "indented array": lambda record: indented(b"[%b,%b]" % (record, record), 3),
    "array of lines": lambda record: b"[\n%b,\n%b\n]\n" % (record, record),
    "array of lines, brackets on them": lambda record: b"[%b,\n%b]\n" % (record, record),
    "documents in a row": lambda record: indented(record, 2) + b"\n" + indented(record, 2),
    "lines": lambda record: b"%b\r\n\r\n  %b" % (record, record),
    "lines of arrays": lambda record: b"[%b]\n[%b, %b]\n" % (record, record, record),
    "byte order mark": lambda record: b"\xef\xbb\xbf%b\n%b\n" % (record, record),
    "utf-16": lambda record: indented(record, 2).decode().encode("utf-16"),
    "gzip": lambda record: gzip.compress(b"[%b]" % record, mtime=0),
}


@pytest.mark.parametrize("name", ["a.json", "a.jsonl", "-"])
@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_the_layout_is_kept(layout, name):
    assert converted(layout(OLD), name) == (layout(NEW), [])
    assert converted(layout(NEW), name, to="0.3") == (layout(OLD), [])
    assert converted(layout(NEW), name) == (layout(NEW), [])


def test_a_document_keeps_its_spaces_and_a_line_does_not():
    old, new = (json.dumps(json.loads(record)).encode() for record in (OLD, NEW))
    assert (converted(old, "a.json")[0], converted(old, "a.jsonl")[0]) == (new, NEW)


@pytest.mark.parametrize("extra", [b"", b'"unknown":1,'])
def test_numbers_keep_their_exact_value(extra):
    numbers = b"[1.10,1e400,0.1234567890123456789012,123456789012345678901234567890,3.0,3]"
    old = OLD[:-1] + b',%b"metadata":{"n":%b}}' % (extra.replace(b"1", numbers), numbers)
    assert converted(converted(old)[0], to="0.3")[0].count(numbers) == old.count(numbers)


def test_a_refused_line_stays_byte_for_byte():
    lines = [OLD, BAD, b"oops \xff", b'{"a":NaN}', b'{"level":"info"}', b'{"message":"up"}', b"[" * 5000, NEW, OLD[:20]]
    result, refusals = converted(b"\n".join(lines), "a.jsonl")
    assert result == b"\n".join([NEW, *lines[1:]])
    assert refusals == [(2, "$.status.state"), *((line, "$") for line in (3, 4, 5, 6, 7, 9))]


def test_nan_is_named():
    assert "NaN" in streams.convert_bytes(b'{"a": NaN}', "a.json", Settings("1.0"))[1].refusals[0].reason


def test_a_refused_item_stays_byte_for_byte():
    odd = b'%b,\n {"a": NaN, "b": "\\ud800"},\n 12' % BAD
    assert converted(b"[\n %b,\n %b\n]" % (OLD, odd)) == (
        b"[\n %b,\n %b\n]" % (NEW, odd),
        [(3, "$[1].status.state"), (4, "$[2]"), (5, "$[3]")],
    )


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"[\n%b,\n" % OLD, "line 3: .* never closed"),
        (b'{\n"kind": "task",\n// why\n}', "line 3: not valid JSON"),
        (b"[" * 100_000, "nested too deeply"),
        (gzip.compress(OLD)[:-9], "not valid gzip"),
    ],
    ids=["cut short", "comment", "deep", "gzip"],
)
def test_a_file_that_cannot_be_cut_into_records_is_an_error(data, message):
    with pytest.raises(ArchiveError, match=message):
        converted(data)


@pytest.mark.parametrize(
    ("at", "wrapper"),
    [
        ("$.rows[*].task", b'{"n": 1.0, "rows": [{"task": %b, "x": "\\u00e9"}, {"task": null}, {}]}'),
        ("$[*].task", b'[{"task": %b}, 3]'),
        ("$.task", b'[{"task": %b}]'),
        ("$[1]", b"[{}, %b]"),
        ("$..task", b'{"a": {"b": [{"task": %b}]}}'),
        ("$.rows[?(@.v == 3)].task", b'{"rows": [{"v": 3, "task": %b}, {"v": 1, "task": "x"}]}'),
        ("$.task", b'{"task": %b}\n{"other": 1}\n'),
    ],
)
def test_at_converts_inside_a_wrapper_and_leaves_the_rest(at, wrapper):
    assert converted(wrapper % OLD, at=at) == (wrapper % NEW, [])
    as_string = [json.dumps(record.decode()).encode() for record in (OLD, NEW)]
    assert converted(wrapper % as_string[0], at=at) == (wrapper % as_string[1], [])


def test_at_reports_the_line_and_the_whole_path():
    wrapper = b'{"rows": [\n{"task": %b},\n{"task": %b},\n{"task": "{"}]}'
    result = converted(wrapper % (OLD, BAD), at="$.rows[*].task")
    assert result == (wrapper % (NEW, BAD), [(3, "$.rows[1].task.status.state"), (4, "$.rows[2].task")])


def test_a_captured_stream_keeps_its_frames_and_wraps_its_events():
    stream = b"HTTP/1.1 200 OK\r\n\r\n: ping\r\n\r\nid: 1\r\ndata: %b\r\n\r\ndata: %b\r\n\r\ndata: [DONE]"
    assert converted(stream % (OLD, BAD), "-") == (stream % (b'{"task":%b}' % NEW, BAD), [(8, "$.status.state")])


def test_an_event_over_many_lines_stays_so():
    def frame(record):
        return b"".join(b"data: %b\n" % line for line in indented(record, 2).splitlines()) + b"\n"

    assert converted(frame(b'{"task":%b}' % NEW), "a.sse", to="0.3") == (frame(OLD), [])


def test_a_response_finds_its_request_however_far_back():
    def log(send, result, filler):
        request = b'{"jsonrpc":"2.0","id":7,"method":"%b","params":{"id":"t"}}\n' % send
        return request + (filler + b"\n") * 20_000 + b'{"jsonrpc":"2.0","id":7,"result":%b}\n' % result

    assert converted(log(b"tasks/resubscribe", OLD, OLD)) == (log(b"SubscribeToTask", b'{"task":%b}' % NEW, NEW), [])


@pytest.mark.parametrize("layout", [b"[%b]", b"[\n%b\n]"])
def test_the_result_does_not_depend_on_where_the_batches_end(layout, monkeypatch):
    rng = random.Random(0)
    items = [json.dumps(rng.choice([Old(seed).task(), 1.5e10, 'a"]\\', [[]], True])).encode() for seed in range(60)]
    data = layout % b" , ".join(items)
    whole = converted(data)
    for size in (1, 7, 100):
        monkeypatch.setattr(batches, "BATCH", size)
        monkeypatch.setattr(streams, "BATCH", size + 4)
        assert converted(data) == whole


@pytest.mark.parametrize(("generator", "to"), [(Old, "1.0"), (New, "0.3")])
def test_verify_passes_what_is_right(generator, to):
    for seed in range(400):
        payload, kind, method = generator(seed).any()
        settings = Settings(to, type=kind, method=method, verify=True)
        settings = settings._replace(options=settings.options._replace(guard_cards=False))
        assert streams.convert_bytes(json.dumps(payload).encode(), "a.json", settings)[1].refusals == [], seed


def test_verify_refuses_what_protobuf_cannot_read():
    for record in (NEW[:-1] + b',"unknown":1}', OLD[:-1] + b',"metadata":{"n":1%b}}' % (b"0" * 400)):
        assert converted(record)[1] == []
        assert converted(record, verify=True) == (record, [(1, "$")])


def test_verify_catches_a_translator_that_loses_something(monkeypatch):
    monkeypatch.setattr("a2a_migrate.wire.run.Run.lose_unknown", lambda *arguments: None)
    assert converted(OLD[:-1] + b',"shard":1}', verify=True)[1] == [(1, "$.shard")]
