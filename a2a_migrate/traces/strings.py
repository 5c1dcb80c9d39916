"""Wire strings and SDK pins in any text, found without parsing it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property

from a2a_migrate import schema
from a2a_migrate.manifests.declaration import new_versions
from a2a_migrate.tables import load_table
from a2a_migrate.traces.shapes import invented_wrappers

_QUOTE = r"""\\*["'`]"""
_COMMENT_LINE = re.compile(r"\s*(#|//|/?\*|<!--|REM\b)")
_NAMES_A2A = re.compile(r"(?i)(?<![0-9a-f])a2a(?![0-9a-f]{2})|(?-i:[a-z]A2A|A2A[A-Z]|defaultInputModes)")
_OLD_PYTHON_SDK = re.compile(
    r"""(?ix)
      a2a[-_]sdk (?:\[[^\]\n]*\])? ["']?\ ? (?: (?:[=~><]=|[=<@])\ ?["']?\^?0\.\d[\w.*]* | <\ ?1(?:\.0)*(?![\w.]) )
    | a2a_sdk_version \s*[=:\ ]\s* ["']? 0\.\d[\w.]*
    """
)


@dataclass(frozen=True)
class Hit:
    rule: str
    start: int
    end: int
    message: str
    is_in_payloads: bool = False  # Where a payload is reported whole, this adds nothing.


@dataclass(frozen=True)
class _Mark:
    word: str  # In every match, so that most texts need no regular expression.
    pattern: str
    message: str
    rule: str = "wire-string"
    sure: bool = True  # Otherwise it counts only in a text that is plainly about A2A.
    is_in_payloads: bool = False

    @cached_property
    def regex(self) -> re.Pattern[str]:
        return re.compile(self.pattern)


def _quoted(word: str) -> str:
    return rf"""(?<=["'`]){re.escape(word)}(?={_QUOTE})"""


def _marks() -> Iterator[_Mark]:
    facts = load_table("rules/traces")
    for route in schema.routes().values():
        word = route.v03.rpartition("}")[2]
        pattern = re.sub(r"\\\{\w+\\\}", lambda _: r"[^/\n]{1,80}?", re.escape(route.v03)) + r"(?![\w/])"
        if word:
            yield _Mark(
                word, pattern, f"`{route.v03}` is `{route.v1}` in 1.0", sure="message:" in word or not word.islower()
            )
    for old, new in (facts["card_path"].values(), facts["extensions_header"].values()):
        for spelling in {old, old.lower(), old.title()}:
            yield _Mark(spelling.lstrip("/"), rf"{re.escape(spelling.lstrip('/'))}\b", f"`{old}` is `{new}` in 1.0")
    yield from (replace(mark, is_in_payloads=True) for mark in (*_method_marks(), *_payload_marks()))
    for sdk in facts["sdks"]:
        yield _Mark(sdk["word"], sdk["pattern"], f"{sdk['name']} {{version}} speaks only 0.3", "other-sdk")


def _method_marks() -> Iterator[_Mark]:
    for old, method in schema.method_spellings().items():
        if old != method.name:
            message = f"`{old}` is `{method.name}` in 1.0"
            # Other interfaces have a `message/send`, but not as a JSON-RPC method or with capitals inside.
            yield _Mark(old, _quoted(old), message, sure=not old.islower())
            if old.islower() and old not in load_table("rules/traces")["shared_methods"]:
                yield _Mark(old, rf"(?i:method)\W{{1,8}}(?P<at>{_quoted(old)})", message)


def _payload_marks() -> Iterator[_Mark]:
    objects = schema.objects()
    for invented, name in invented_wrappers().items():
        message = f"no version has `{invented}`; 1.0 calls it `{name}`"
        yield _Mark(invented, rf"{_quoted(invented)}|(?<=\w\.){invented}\b(?!\()", message, "half-migrated-data", False)
    for wrapper in objects["StreamResponse"].fields.values():
        kind = objects[wrapper.type].kind or ""
        if "-" in kind:
            message = f"1.0 has no kind `{kind}`; such an event comes wrapped in `{wrapper.json_name}`"
            yield _Mark(kind, rf"[kK]ind\W{{1,8}}(?P<at>{_quoted(kind)})", message)
            yield _Mark(kind, _quoted(kind), message, sure=False)
    for holder in ("AgentCard", "AgentCapabilities"):
        for name in objects[holder].removed.keys() - objects["AgentInterface"].fields.keys():
            yield _Mark(name, rf"\b{name}\b", f"a 1.0 card has no `{name}`", sure=False)
    kinds = "|".join(dict.fromkeys(field.kind for field in objects["Part"].fields.values() if field.kind))
    kinds += "".join(f"|{objects[name].kind}" for name in ("Message", "Task"))
    message = "1.0 has no `kind`; an object is told by the member that it holds"
    yield _Mark("kind", rf"\bkind(?:{_QUOTE})?\s*(?::|[=!]==?)\s*{_QUOTE}(?:{kinds}){_QUOTE}", message, sure=False)
    for state in schema.enums()["TaskState"]:
        if state.v03 and "-" in state.v03:
            yield _Mark(state.v03, _quoted(state.v03), f"`{state.v03}` is `{state.name}` in 1.0", sure=False)
    for spelling, binding in schema.bindings().items():
        if "+" in spelling and spelling != binding.lower():
            for word in (spelling, spelling.upper()):
                message = f"no version has the binding `{word}`; write `{binding}`"
                yield _Mark(word, _quoted(word), message, "half-migrated-data", False)


@cache
def _all_marks() -> tuple[_Mark, ...]:
    return tuple(_marks())


def find_strings(text: str) -> list[Hit]:
    """Every mark of 0.3 in `text`, outside comment lines."""
    present = [mark for mark in _all_marks() if mark.word in text]
    hits = [*_hits(text, (mark for mark in present if mark.sure)), *find_installs(text)]
    doubtful = list(_hits(text, (mark for mark in present if not mark.sure)))
    if doubtful and (hits or _NAMES_A2A.search(text)):
        hits += doubtful
    return sorted({hit.start: hit for hit in hits}.values(), key=lambda hit: hit.start)


def find_installs(text: str) -> Iterator[Hit]:
    """Every pin of the old Python SDK in a command or a setting."""
    if "a2a" not in text and "A2A" not in text:
        return
    message = f"this installs the old a2a-sdk; make it `{new_versions()}`, in quotes for a shell"
    for match in _OLD_PYTHON_SDK.finditer(text):
        if not _in_comment(text, match.start()):
            yield Hit("install-command", *match.span(), message)


def _hits(text: str, marks: Iterable[_Mark]) -> Iterator[Hit]:
    for mark in marks:
        for match in mark.regex.finditer(text):
            if not _in_comment(text, match.start()):
                groups = match.groupdict()
                message = mark.message.format(**groups) if "version" in groups else mark.message
                yield Hit(mark.rule, *match.span("at" if "at" in groups else 0), message, mark.is_in_payloads)


def _in_comment(text: str, offset: int) -> bool:
    """Comments are short, so a minified file need not be searched back to its start."""
    window = max(0, offset - 500)
    line_start = text.rfind("\n", window, offset) + 1
    return bool((line_start or not window) and _COMMENT_LINE.match(text, line_start))
