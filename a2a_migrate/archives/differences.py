"""What differs between two JSON values."""

from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from deepdiff import DeepDiff
from deepdiff.helper import notpresent

from a2a_migrate.wire.faults import inside, json_path


class Difference(NamedTuple):
    path: str
    action: Literal["removed", "changed", "added"]
    before: Any
    after: Any


def differences(before: Any, after: Any) -> Iterator[Difference]:
    found = DeepDiff(before, after, view="tree", threshold_to_diff_deeper=0, zip_ordered_iterables=True)
    levels = [(level.path(output_format="list"), level) for group in found.values() for level in group]
    # By owner, so that a member that goes stands beside the one that takes its place.
    for keys, level in sorted(
        levels, key=lambda item: ([str(key).zfill(9) for key in item[0][:-1]], item[1].t1 is notpresent)
    ):
        path = json_path(inside(None, *keys))
        if level.t1 is notpresent:
            yield Difference(path, "added", None, level.t2)
        elif level.t2 is notpresent:
            yield Difference(path, "removed", level.t1, None)
        else:
            yield Difference(path, "changed", level.t1, level.t2)
