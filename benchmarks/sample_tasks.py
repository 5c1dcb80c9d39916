"""Seeded 0.3 tasks of a chosen size, shaped like those that a server stores after a chat with tool calls."""

import base64
import json
import random
import uuid

SENTENCE = "the ferry leaves at dawn from north quay with two seats left on deck three for your café booking"
WORDS = SENTENCE.split()


def _id(rng):
    return str(uuid.UUID(int=rng.getrandbits(128)))


def _part(rng):
    roll = rng.random()
    if roll < 0.7:
        return {"kind": "text", "text": " ".join(rng.choices(WORDS, k=rng.randint(5, 50)))}
    if roll < 0.88:
        legs = [{"port": rng.choice(WORDS), "minutes": rng.randint(5, 300)} for _ in range(rng.randint(1, 3))]
        return {"kind": "data", "data": {"fare": rng.randint(100, 9999) / 100, "legs": legs, "confirmed": roll < 0.8}}
    if roll < 0.96:
        file = {"uri": f"https://files.example.com/{_id(rng)}.pdf", "mimeType": "application/pdf", "name": "ticket.pdf"}
    else:
        file = {"bytes": base64.b64encode(rng.randbytes(150)).decode(), "mimeType": "image/png"}
    return {"kind": "file", "file": file}


def _extras(rng):
    return {"metadata": {"trace": _id(rng)[:8], "tokens": rng.randint(1, 900)}} if rng.random() < 0.3 else {}


def _message(rng, role, ids):
    parts = [_part(rng) for _ in range(rng.choice((1, 1, 2)))]
    return {"kind": "message", "messageId": _id(rng), "role": role, "parts": parts, **ids, **_extras(rng)}


def task(size, seed):
    """A task of about `size` bytes of JSON."""
    rng = random.Random(seed)
    ids = {"taskId": _id(rng), "contextId": _id(rng)}
    timestamp = f"2026-02-{rng.randint(10, 28)}T08:15:30.{rng.randint(100000, 999999)}+00:00"
    status = {"state": "completed", "message": _message(rng, "agent", ids), "timestamp": timestamp}
    history, artifacts = [], []
    result = {"kind": "task", "id": ids["taskId"], "contextId": ids["contextId"], "status": status, **_extras(rng)}
    written = len(json.dumps(result))
    while written < size:
        if len(history) > 5 * len(artifacts):
            artifacts.append(item := {"artifactId": _id(rng), "name": "result", "parts": [_part(rng), _part(rng)]})
        else:
            history.append(item := _message(rng, ("user", "agent")[len(history) % 2], ids))
        written += len(json.dumps(item))
    return result | {"history": history, "artifacts": artifacts}


def with_inline_file(size, seed):
    """A small task whose one artifact is a file of about `size` bytes of base64."""
    content = base64.b64encode(random.Random(seed).randbytes(size * 3 // 4)).decode()
    part = {"kind": "file", "file": {"bytes": content, "mimeType": "image/png"}}
    return task(0, seed) | {"artifacts": [{"artifactId": "a-1", "parts": [part]}]}
