"""A rewrite takes none of the program's own names, and a probe still finds the attributes of other objects."""

from typing import Any

from a2a.types import Message, Part, Role, TextPart


def last(items):
    return items[-1]


def mentions(parts, part):
    return isinstance(last(parts), TextPart), part


def identify(thing: Any):
    if hasattr(thing, "messageId") and thing.messageId is not None:
        return thing.messageId
    return thing.message_id


message = Message(message_id="m", role=Role.user, parts=[Part(root=TextPart(text="a"))])
print(mentions([message.parts[0].root, 3], "kept"), mentions([message.parts[0].root], "kept"))
print(identify(message), identify(eval("type('Row', (), {'messageId': 'r'})()")))
