import base64
import json
from types import SimpleNamespace
from unittest.mock import MagicMock, Mock, create_autospec

from a2a.types import DataPart, FilePart, FileWithBytes, FileWithUri, Part, TextPart


def describe(part: Part):
    content = part.root
    if isinstance(content, TextPart):
        return f"text {content.text}"
    if isinstance(content, DataPart):
        try:
            return f"data {json.dumps(content.data, sort_keys=True)}"
        except TypeError:
            return "data that is no JSON"
    if isinstance(content, FilePart):
        if isinstance(content.file, FileWithUri):
            return f"link {content.file.uri} {content.file.mime_type}"
        try:
            return f"file {content.file.name} {base64.b64decode(content.file.bytes)}"
        except ValueError:
            return "broken file"
    return "unknown"


def by_kind(part: Part):
    if part.root.kind == "text":
        return part.root.text
    if part.root.kind == "data":
        return sorted(part.root.data)
    if part.root.kind == "file":
        return part.root.file.uri
    return f"unknown kind {part.root.kind}"


def text_part(text):
    inner = MagicMock(spec=TextPart)
    inner.text = text
    part = MagicMock()
    part.root = inner
    return part


def file_part(encoded):
    file = Mock(spec=FileWithBytes)
    file.name = "a.txt"
    file.bytes = encoded
    return Mock(root=Mock(spec=FilePart, file=file))


print(describe(text_part("hello")), describe(text_part("")))
print(describe(file_part("aGk=")), describe(file_part("a")))

link = MagicMock()
link.root = MagicMock(spec=FilePart)
link.root.file = FileWithUri(uri="https://example.com/a.png", mime_type="image/png")
print(describe(link))

numbers = Mock(spec=Part)
numbers.root = create_autospec(DataPart, instance=True)
numbers.root.data = {"count": 2}
print(describe(numbers))

odd = Mock(root=Mock(spec=DataPart, data={"callback": print}))
print(describe(odd))

wrapped = MagicMock()
wrapped.root = TextPart(text="real inside")
print(describe(wrapped))

empty_part = MagicMock()
empty_part.root = None
print(describe(empty_part))

# Changed after its first use, and read by the test itself.
changing = MagicMock()
changing.root.kind = "text"
changing.root.text = "first"
print(by_kind(changing))
changing.root.text = "second"
print(by_kind(changing), changing.root.text)

unknown_part = MagicMock()
unknown_part.root.kind = "video"
print(by_kind(unknown_part))

print(by_kind(SimpleNamespace(root=SimpleNamespace(kind="data", data={"b": 1, "a": 2}))))
print(by_kind(SimpleNamespace(root=SimpleNamespace(kind="file", file=SimpleNamespace(uri="s3://bucket/key")))))


class FakeText:
    kind = "text"

    def __init__(self, text):
        self.text = text


class FakePart:
    def __init__(self, text):
        self.root = FakeText(text)


print(by_kind(FakePart("from a fake")))


def read_back():
    # The test gets at the part through the mock that holds it.
    part = MagicMock()
    part.root.kind = "text"
    part.root.text = "held"
    message = MagicMock(parts=[part])
    return by_kind(part) == message.parts[0].root.text


print(read_back())

# Another library's part stays a mock.
foreign = MagicMock()
foreign.text = "not of A2A"
print(foreign.text, isinstance(foreign.function_call, MagicMock))
