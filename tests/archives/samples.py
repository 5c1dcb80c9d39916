import json

from a2a_migrate.archives.settings import Settings
from a2a_migrate.archives.streams import convert_bytes

OLD = b'{"kind":"task","id":"t","contextId":"c","status":{"state":"working"}}'
NEW = b'{"id":"t","contextId":"c","status":{"state":"TASK_STATE_WORKING"}}'
BAD = b'{"kind":"task",  "id":"\\u0074","contextId":"c","status":{"state":"done"}}'


def converted(data, name="a.json", to="1.0", **settings):
    """The result, and the line and the path of each refusal."""
    result, tally = convert_bytes(data, name, Settings(to, **settings))
    return result, [(refusal.line, refusal.path) for refusal in tally.refusals]


def indented(compact, indent):
    return json.dumps(json.loads(compact), indent=indent).encode()


def numbered(record, count):
    """Lines of about a kilobyte, each with its own id."""
    return [record.replace(b'"t"', b'"%d%b"' % (number, b"." * 1000)) + b"\n" for number in range(count)]
