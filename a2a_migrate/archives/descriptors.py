"""The protobuf classes of 1.0, built from `translators/`, so that strict parsing needs no SDK."""

from functools import cache

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory, struct_pb2, timestamp_pb2
from google.protobuf.message import Message

from a2a_migrate import schema

_PACKAGE = "lf.a2a.v1"
_Field = descriptor_pb2.FieldDescriptorProto
_SCALARS = {
    "string": _Field.TYPE_STRING,
    "bytes": _Field.TYPE_BYTES,
    "bool": _Field.TYPE_BOOL,
    "int32": _Field.TYPE_INT32,
}


def _set_type(target: _Field, name: str) -> None:
    if name in _SCALARS:
        target.type = _SCALARS[name]
    else:
        target.type = _Field.TYPE_ENUM if name in schema.enums() else _Field.TYPE_MESSAGE
        ours = name in schema.enums() or name in schema.objects()
        target.type_name = f".{_PACKAGE if ours else 'google.protobuf'}.{name}"


def _add_field(message: descriptor_pb2.DescriptorProto, field: schema.Field) -> None:
    label = _Field.LABEL_REPEATED if field.repeated or field.map else _Field.LABEL_OPTIONAL
    added = message.field.add(name=field.name, json_name=field.json_name, number=field.number, label=label)
    if field.map:
        entry = message.nested_type.add(name=f"{field.json_name[0].upper()}{field.json_name[1:]}Entry")
        entry.options.map_entry = True
        _set_type(entry.field.add(name="key", number=1), "string")
        _set_type(entry.field.add(name="value", number=2), field.type)
        added.type, added.type_name = _Field.TYPE_MESSAGE, f".{_PACKAGE}.{message.name}.{entry.name}"
    else:
        _set_type(added, field.type)
    if group := f"_{field.name}" if field.optional else field.oneof:
        if not message.oneof_decl or message.oneof_decl[-1].name != group:
            message.oneof_decl.add(name=group)
        added.oneof_index, added.proto3_optional = len(message.oneof_decl) - 1, field.optional


@cache
def _pool() -> descriptor_pool.DescriptorPool:
    pool = descriptor_pool.DescriptorPool()
    file = descriptor_pb2.FileDescriptorProto(name="a2a.proto", package=_PACKAGE, syntax="proto3")
    for known in (struct_pb2.DESCRIPTOR, timestamp_pb2.DESCRIPTOR):
        pool.AddSerializedFile(known.serialized_pb)
        file.dependency.append(known.name)
    for name, members in schema.enums().items():
        enum = file.enum_type.add(name=name)
        for member in members:
            enum.value.add(name=member.name, number=member.number)
    for name, entry in schema.objects().items():
        message = file.message_type.add(name=name)
        for field in entry.fields.values():
            _add_field(message, field)
    pool.Add(file)
    return pool


@cache
def message_class(name: str) -> type[Message]:
    return message_factory.GetMessageClass(_pool().FindMessageTypeByName(f"{_PACKAGE}.{name}"))
