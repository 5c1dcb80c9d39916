"""Decides what each entry for the SDK must become."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from a2a_migrate.document import Document, Edit
from a2a_migrate.findings import Finding
from a2a_migrate.manifests.declaration import Change, Declaration, new_versions
from a2a_migrate.manifests.formats import declarations
from a2a_migrate.manifests.locks import is_lock, locked_versions, relock_command
from a2a_migrate.tables import load_table

_FACTS = load_table("rules/dependencies")


@dataclass(frozen=True)
class Usage:
    """What the Python code that a manifest serves does."""

    is_old: bool = False  # It has 0.3 usage that `apply` rewrites.
    imports: frozenset[str] = frozenset()  # Of `tracked_imports()`: by any of its files.
    server_imports: frozenset[str] = frozenset()  # Those that its A2A servers need once migrated.


def tracked_imports() -> list[str]:
    """The packages whose use changes what a project must declare."""
    return [*_FACTS["extras"], *_FACTS["no_longer_installed"]]


def review(document: Document, usage: Usage) -> Iterator[tuple[Finding, list[Edit]]]:
    """Each finding in a manifest, a lock file or a script, with the edits that fix it."""
    if is_lock(document):
        for start, end, version in locked_versions(document):
            if _is_too_low(version, usage):
                message = (
                    f"locks a2a-sdk {version}; once the requirement is {new_versions()}, run {relock_command(document)}"
                )
                yield document.finding("stale-lock-file", start, end, message), []
        return
    found = declarations(document)
    all_extras = {extra for entry in found for extra in entry.extras}
    for entry in found:
        for extra in set(entry.extras) & set(_FACTS["removed_extras"]):
            message = f"a2a-sdk 1.x has no `[{extra}]` extra; remove it and declare the packages that you still use"
            yield document.finding("removed-extra", entry.start, entry.end, message), []
        yield from _raised(document, entry, all_extras, usage)


def import_pattern(package: str) -> str:
    return rf"(?m)^[ \t]*(?:from|import)[ \t]+({package})\b"


def undeclared_imports(source: Document) -> Iterator[Finding]:
    """In a project with no manifest: the imports of what came with SDK 0.3, and no longer does."""
    for package, facts in _FACTS["no_longer_installed"].items():
        if package.encode() in source.data and (found := re.search(import_pattern(package), source.text)):
            message = f"a2a-sdk 1.x no longer installs this, and no dependency file was found: install {facts['name']}"
            yield source.finding("sdk-requirement", *found.span(1), message, "manual")


def _raised(
    document: Document, entry: Declaration, all_extras: set[str], usage: Usage
) -> Iterator[tuple[Finding, list[Edit]]]:
    too_low = _is_too_low(entry.versions, usage)
    if too_low is None:
        if usage.is_old or re.search(r"(?<![\d.])0\.[123](?!\d)", entry.versions):
            message = f"a2a-sdk is not declared by a plain version range here; make it install {new_versions()}"
            yield document.finding("sdk-requirement", entry.start, entry.end, message, "manual"), []
        return
    installs = (too_low or usage.is_old) and not entry.constraint
    change = Change(
        new_versions() if too_low else None,
        _missing_extras(document, entry, all_extras, usage) if installs else (),
        _missing_packages(document, usage) if installs else (),
    )
    needs = [f"a2a-sdk{new_versions()}"] * too_low + [f"the `[{extra}]` extra of a2a-sdk" for extra in change.extras]
    needs += [f"a requirement for {name}" for name, _ in change.companions]
    if needs:
        message = f"a2a-sdk is declared as `{entry.versions or '*'}`; the project needs {' and '.join(needs)}"
        finding = document.finding(
            "sdk-requirement", entry.start, entry.end, message, None if entry.edits else "manual"
        )
        yield finding, entry.edits(change) if entry.edits else []


def _is_too_low(versions: str, usage: Usage) -> bool | None:
    """None if `versions` is no range. An early 1.x release is good enough for code that was written for it."""
    from packaging.specifiers import SpecifierSet  # Slow to import, and only a mention of the SDK needs it.
    from packaging.version import Version

    # Poetry's `^1.2` and `~1.2` have the same floor as `>=1.2`; a bare version is exact.
    standard = re.sub(r"^(?=\d)", "==", re.sub(r"\^|~(?!=)", ">=", versions.strip().removeprefix("*")))
    try:
        allowed = SpecifierSet(standard)
        floors = [Version(bound.version.removesuffix(".*")) for bound in allowed if bound.operator[0] in ">=~"]
    except ValueError:
        return None
    if not floors:
        return usage.is_old or any(Version(bound.version) <= Version("1") for bound in allowed if "<" in bound.operator)
    return max(floors).major == 0 or (usage.is_old and max(floors) < Version(_FACTS["floor"]))


def _declares(document: Document, package: str) -> bool:
    name = re.sub("[-_]", "[-_.]", package)
    return bool(re.search(rf"""(?im)(^[ \t]*|["']){name}(?![\w.-])""", document.text))


def _missing_extras(document: Document, entry: Declaration, all_extras: set[str], usage: Usage) -> list[str]:
    """The server extras that `entry` must gain: 0.3 installed FastAPI with Starlette, and 0.2 both with the SDK."""
    added: list[str] = []
    for package, facts in _FACTS["extras"].items():
        providers = {facts["extra"], *facts["also"]}
        if providers & {*entry.extras, *added}:
            continue
        if _FACTS["old_server_extra"] in entry.extras:
            needed = package in usage.imports | usage.server_imports
        else:
            provided = {*providers, _FACTS["old_server_extra"]} & all_extras
            needed = package in usage.server_imports and not provided and not _declares(document, "sse-starlette")
        if needed:
            added.append(facts["extra"])
    return added


def _missing_packages(document: Document, usage: Usage) -> list[tuple[str, str]]:
    return [
        (facts["name"], facts["versions"])
        for package, facts in _FACTS["no_longer_installed"].items()
        if package in usage.imports and not _declares(document, facts["name"])
    ]
