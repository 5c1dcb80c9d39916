import base64
from typing import Any, Union

import a2a.types
from a2a.types import DataPart as Data
from a2a.types import FilePart, FileWithBytes, FileWithUri, Message, Part, Role, TextPart
from a2a.utils import get_file_parts

AnyPart = Union[TextPart, FilePart, Data]
ENCODED = base64.b64encode(b"\x00\xffbin").decode("utf-8")


def attach(name: str, content: bytes | None, link: str | None = None) -> "FilePart":
    if content is not None:
        file = FileWithBytes(bytes=base64.b64encode(content).decode(), name=name, mimeType="image/png")
    else:
        file = FileWithUri(uri=link, name=name)
    return FilePart(file=file, metadata={"size": len(content or b"")})


def by_pattern(part: Part) -> str:
    match part.root:
        case TextPart(text=text):
            return f"text {text}"
        case Data(data=data):
            return f"data {sorted(data.items())}"
        case FilePart(file=FileWithUri(uri=link, name=name)):
            return f"link {link} {name}"
        case FilePart(file=FileWithBytes() as file):
            return f"bytes {file.bytes} {file.mime_type}"
    return "?"


def by_kind(part: AnyPart) -> str:
    match part.kind:
        case "text":
            return part.text
        case "file":
            return getattr(part.file, "uri", None) or f"{len(base64.b64decode(part.file.bytes))} bytes"
        case _:
            return str(part.data)


def duck_typed(part: Any) -> str:
    inner = getattr(part, "root", part)
    if isinstance(inner, dict):
        return inner.get("text", "no text")
    if hasattr(inner, "text"):
        return inner.text
    if hasattr(inner, "file"):
        return f"{hasattr(inner.file, 'uri')} {hasattr(inner.file, 'bytes')} {inner.file.name}"
    return f"{getattr(inner, 'kind', None)} {getattr(inner, 'text', 'untold')} {inner.data['n'] + 1}"


parts = [
    Part(root=a2a.types.TextPart(kind="text", text="hello", metadata={"lang": "en"})),
    Part(Data(data={"n": 1}, metadata={"schema": "count"})),
    Part(root=attach("a.png", b"png")),
    Part(root=attach("b.png", None, "https://example.com/b.png")),
    Part(root=FilePart(file={"bytes": ENCODED, "name": "c.bin"})),
    Part(root={"kind": "text", "text": "from a dict"}),
    Part(kind="text", text="by keywords"),
]
message = Message(role=Role.user, message_id="m", parts=[*parts, {"kind": "data", "data": {"n": 7}}])
for part in message.parts:
    print(by_pattern(part), "|", by_kind(part.root), "|", duck_typed(part), "|", part.root.metadata)
    print(isinstance(part.root, (TextPart, Data)), type(part.root) is FilePart, part.root.kind != "text")
print(duck_typed({"text": "plain"}), [file.name for file in get_file_parts(message.parts)])
print(next((p.root.text for p in reversed(message.parts) if isinstance(p.root, TextPart)), None))

upload = message.parts[2].root
upload.file.name = "renamed.png"
upload.file.bytes = ENCODED
message.parts[0] = Part(root=TextPart(text="replaced"))
message.parts[1].root.data["n"] += 1
message.parts[-1].root.data = {"more": [1, 2], "n": 0}
print(message.model_dump_json(exclude_none=True))
print(upload.file.model_dump(exclude_none=True))
