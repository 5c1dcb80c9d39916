import random

import pytest

from a2a_migrate.wire.sse import Frame, FrameReader, FrameTooLarge, encode_frame


def read(stream, rng, limit=1000):
    reader, frames, position = FrameReader(limit), [], 0
    while position < len(stream):
        frames += reader.feed(stream[position : (position := position + rng.randint(1, 9))])
    return [*frames, *filter(None, [reader.close()])]


@pytest.mark.parametrize("ending", [b"\n", b"\r\n", b"\r"])
def test_frames_are_the_same_however_the_stream_is_cut(ending):
    stream = b"\xef\xbb\xbfdata: {\ndata:  1}\n\n: ping\n\n\nevent: error\nid: 2\ndata:x\n\ndata: cut".replace(
        b"\n", ending
    )
    for seed in range(200):
        frames = read(stream, random.Random(seed))
        assert b"".join(frame.raw for frame in frames) == stream
        assert [(f.event, f.data) for f in frames if f.data] == [(None, b"{\n 1}"), (b"error", b"x"), (None, b"cut")]


def test_a_frame_is_given_as_soon_as_it_ends():
    assert FrameReader().feed(b"data: 1\r\n\r") == [Frame(b"data: 1\r\n\r")]


def test_new_data_leaves_the_rest_of_a_frame():
    assert (
        Frame(b"id: 1\r\ndata: a\r\n: c\r\ndata: b\r\n\r\n").with_data(b"x\ny")
        == b"id: 1\r\ndata: x\r\ndata: y\r\n: c\r\n\r\n"
    )


def test_an_encoded_frame_reads_back():
    [frame] = FrameReader().feed(encode_frame(b"a\nb", b"error"))
    assert (frame.event, frame.data) == (b"error", b"a\nb")


def test_the_limit_is_on_one_frame():
    assert len(FrameReader(10).feed(b"data: 1\n\n" * 100)) == 100
    with pytest.raises(FrameTooLarge):
        FrameReader(10).feed(b"data: 1234567890")


def test_noise_loses_no_byte_and_raises_only_our_error():
    tokens = [b"data", b":", b" ", b"\r", b"\n", b"event", b"\xff", b"\0", b"\xef\xbb\xbf", b"{}"]
    for seed in range(2000):
        rng = random.Random(seed)
        stream = b"".join(rng.choices(tokens, k=40))
        try:
            frames = read(stream, rng, limit=60)
        except FrameTooLarge:
            continue
        assert b"".join(frame.raw for frame in frames) == stream
        assert all(Frame(frame.with_data(b"new")).data == b"new" for frame in frames if frame.data is not None)
