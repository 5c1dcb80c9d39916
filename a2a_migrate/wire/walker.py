"""Builds the converter of an object from its table entry.

Going up, a converter reads every known spelling, 1.0 included, so it also mends payloads that are half migrated.
Going down, it reads legal 1.0 alone.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

from a2a_migrate import schema
from a2a_migrate.wire import carry, plain, scalars
from a2a_migrate.wire.faults import Json, Place, TranslationError, as_array, as_object, as_string, fault, inside, quoted
from a2a_migrate.wire.run import ABSENT, KIND, V1, Convert, Reshape, Run, Version, Walk
from a2a_migrate.wire.spellings import discriminator, groups, markers, spellings

_PYTHON_TYPES = {"string": str, "bool": bool, "Struct": dict}
# Without these, a request would do something else.
_ESSENTIAL = ("tenant", "pageToken")


class _Step(NamedTuple):
    target: str  # The key to write
    proper: str  # The key to read, as the source version spells it
    convert: Convert


def _each(convert: Convert) -> Convert:
    def convert_array(items: Any, at: Place, run: Run) -> list[Any]:
        return [convert(item, (at, index, index), run) for index, item in enumerate(as_array(items, at))]

    return convert_array


def _by_key(convert: Convert) -> Convert:
    def convert_map(items: Any, at: Place, run: Run) -> Json:
        return {as_string(key, at): convert(item, (at, key, key), run) for key, item in as_object(items, at).items()}

    return convert_map


def _as_it_is(value: Any, at: Place, run: Run) -> Any:
    return value


def _unless_empty(value: Any, at: Place, run: Run) -> str | None:
    """A printed default must not reach 0.3, where an empty id is an id."""
    return as_string(value, at) or None


class Converters(dict[str, Convert]):
    """The converters into one version, by object name, built on first use.

    A field whose value changes shape, or that the target lacks, is left under its source name for the object's
    `Reshape` to take. What it does not take is lost.
    """

    def __init__(self, to: Version, reshapes: Mapping[str, Reshape], shortcuts: bool = True) -> None:
        super().__init__()
        self.to, self.up, self.reshapes, self.shortcuts = to, to == "1.0", reshapes, shortcuts

    def __missing__(self, name: str) -> Convert:
        convert = self._converter(name)
        return self.setdefault(name, plain.with_shortcut(name, self.to, convert) if self.shortcuts else convert)

    def _converter(self, name: str) -> Convert:
        entry, reshape = schema.objects()[name], self.reshapes.get(name)
        home = carry.EXTENSION if name == "AgentCard" else carry.METADATA if "metadata" in entry.fields else None
        strays = list(entry.removed) if self.up else [key for key, field in entry.fields.items() if field.v03 is None]
        if not (reshape or strays):
            return self._walk(name, settles=home is not None)
        walk = self._walk(name, settles=False)

        def convert(source: Any, at: Place, run: Run) -> Json:
            result = reshape(as_object(source, at), at, run, walk) if reshape else walk(source, at, run)
            for key in strays:
                if key in result:
                    _lose_field(key, result.pop(key), at, run)
            if home and (run.losses or home.read(result) is not ABSENT):
                _settle(name, result, at, run, home)
            return result

        return convert

    def _field_converter(self, field: schema.Field) -> Convert:
        if field.type not in schema.objects():
            text = field.type == "string" and not (field.repeated or field.map)
            if text and not (self.up or field.required or field.has_presence):
                return _unless_empty
            convert = scalars.converter(field.type, self.to)
        elif not self.up and (field.v03 is None or field.reshaped):
            return _as_it_is
        else:
            convert = self[field.type]
        return _each(convert) if field.repeated else _by_key(convert) if field.map else convert

    def _steps(self, name: str, group: str) -> dict[str, _Step]:
        if not self.up:
            return {
                key: _Step(field.v03 if field.v03 and not field.reshaped else field.json_name, field.json_name, convert)
                for field in schema.objects()[name].fields.values()
                for convert in [self._field_converter(field)]
                for key in (field.json_name, field.name)
            }
        steps = {}
        for key, (field, forms) in spellings(name, group).items():
            old_name = (field.v03 or field.json_name).rpartition(".")[2]
            if field.reshaped and not forms & V1:
                steps[key] = _Step(old_name, old_name, _as_it_is)
            else:
                proper = field.json_name if field.reshaped else old_name
                steps[key] = _Step(field.json_name, proper, self._field_converter(field))
        return steps

    def _walk(self, name: str, settles: bool, group: str = "") -> Walk:
        entry, up, steps = schema.objects()[name], self.up, self._steps(name, group)
        fields = [] if group else list(entry.fields.values())
        tag_key, tag = (None if group else discriminator(name)) or (None, None)
        start = {} if up or tag_key is None else {tag_key: tag}
        skipped = tag_key if up else None
        usual = {key: step for key, step in steps.items() if key == step.proper}
        nested = {
            key: (proper, self._walk(name, False, proper)) for key, proper in groups(name).items() if up and fields
        }
        # Most values only have to be of the right type, or looked up.
        unchanged_type = {
            field.json_name: _PYTHON_TYPES.get(field.type)
            for field in fields
            if field.v03 == field.json_name and not (field.repeated or field.map)
        }.get
        enum_key, labels = next((self._labels(field) for field in fields if field.type in schema.enums()), (None, {}))
        required = [field for field in fields if self._is_checked(field)]
        required_keys = [field.json_name if up else field.v03 for field in required]

        def unusual(source: Json, key: str, result: Json, at: Place, run: Run) -> None:
            value, step = source[key], steps.get(key)
            if key in nested:
                proper, walk_group = nested[key]
                inner = {} if value is None else walk_group(value, (at, key, proper), run)
                if clash := next(
                    (field for field, item in inner.items() if source.get(field) not in (None, item)), None
                ):
                    raise fault(inside(at, clash), f"contradicts what `{key}` says")
                result.update(inner)
            elif step is None:
                _unknown(name, key, value, at, run)
            elif value is None:
                return
            elif step.target in result or source.get(step.proper) is not None:
                if value != source.get(step.proper):
                    run.lose_unknown(at, key, value)
            elif (converted := step.convert(value, (at, key, step.proper), run)) is not None:
                result[step.target] = converted

        def walk(source: Any, at: Place, run: Run) -> Json:
            if type(source) is not dict:
                source = as_object(source, at)
            result: Json = start.copy()
            for key, value in source.items():
                if unchanged_type(key) is type(value) and value:
                    result[key] = value
                elif key == skipped and value == tag:
                    pass
                elif key == enum_key and type(value) is str and value in labels:
                    result[key] = labels[value]
                elif key not in usual:
                    unusual(source, key, result, at, run)
                elif value is not None:
                    target, _, convert = usual[key]
                    if (converted := convert(value, (at, key, key), run)) is not None:
                        result[target] = converted
            for key in required_keys:
                if key not in result:
                    self._supply(required, result, at, run)
                    break
            if settles and (run.losses or ("metadata" in result and carry.KEY in result["metadata"])):
                _settle(name, result, at, run, carry.METADATA)
            return result

        return walk

    def _labels(self, field: schema.Field) -> tuple[str | None, dict[str, str]]:
        pairs = [(member.v03, member.name) for member in schema.enums()[field.type] if member.v03]
        return field.json_name, dict(pairs) if self.up else {new: old for old, new in pairs}

    def _is_checked(self, field: schema.Field) -> bool:
        """Going up, text may be missing: payloads from before 0.2 have fewer ids, and 1.0 parses without them."""
        if not field.required or field.oneof or field.reshaped:
            return False
        return not self.up or field.type != "string" or field.json_name == "id"

    def _supply(self, required: list[schema.Field], result: Json, at: Place, run: Run) -> None:
        """ProtoJSON leaves out empty values, which 0.3 demands."""
        for field in required:
            key, place = field.json_name if self.up else str(field.v03), inside(at, field.json_name)
            if key in result:
                continue
            if self.up:
                if run.forms == KIND:
                    raise fault(place, "is missing")
            elif field.repeated or field.map or field.type == "string":
                result[key] = [] if field.repeated else {} if field.map else ""
            elif field.type in schema.objects():
                result[key] = self[field.type]({}, place, run)
            elif unspecified := schema.enums()[field.type][0].v03:
                result[key] = unspecified
            else:
                result[key] = "user" if run.in_request else "agent"
                run.lose(place, ABSENT, f'0.3 needs a role, so "{result[key]}" was written')


def _unknown(name: str, key: str, value: Any, at: Place, run: Run) -> None:
    known = key in spellings(name) or key in markers(name)
    if run.to == "0.3" and known and value is not None:
        raise fault(inside(at, key), "is not a 1.0 field")
    if key == "kind" and known and value is not None:
        raise fault(inside(at, key), f"{quoted(value)} is not the kind of a {name}")
    if value is not None or not known:
        run.lose_unknown(at, key, value)


def _lose_field(key: str, value: Any, at: Place, run: Run) -> None:
    if not value:
        return
    if run.in_request and key in _ESSENTIAL:
        run.refuse(inside(at, key), f"0.3 has no `{key}`, and without it the request would do something else")
    run.lose(inside(at, key), value, f"{run.to} has no such field")


def _settle(name: str, host: Json, at: Place, run: Run, home: carry.Home) -> None:
    def way_back(translated: Json) -> Json:
        # Messages and artifacts carry their own losses, so the trial need not read them.
        light: Json = translated | {key: [] for key in ("history", "artifacts", "parts") if key in translated}
        try:
            return run.way_back().convert(name, light, None)
        except TranslationError:
            return {}

    if carry.settle(host, at, run, home, way_back):
        # Anyone can write a carry, so what came out of it is checked like any other input.
        run.trial("1.0", KIND if run.to == "0.3" else V1).convert(name, host, at)
