"""The tables in `translators/` against the two real SDKs."""

import json
import subprocess

import pytest
from a2a.types import a2a_pb2
from a2a.utils import errors as sdk_errors
from google.rpc import code_pb2

from a2a_migrate import schema
from a2a_migrate.archives.descriptors import message_class
from tests.sdks import old_python

DESCRIBE_OLD_MODELS = """
import json
from a2a import types
models = {name: model for name, model in vars(types).items() if hasattr(model, "model_fields")}
print(json.dumps({name: {key: f.is_required() for key, f in m.model_fields.items()} for name, m in models.items()}))
"""


@pytest.fixture(scope="module")
def old_models():
    return json.loads(subprocess.run([old_python(), "-c", DESCRIBE_OLD_MODELS], capture_output=True, check=True).stdout)


def described(message):
    return {
        field.name: (
            (field.json_name, field.number, field.type, field.is_repeated, field.has_presence),
            field.containing_oneof and field.containing_oneof.name,
            field.enum_type and [(value.name, value.number) for value in field.enum_type.values],
            field.message_type and (field.message_type.full_name, described(field.message_type))
            if field.message_type and field.message_type.file.package != "google.protobuf"
            else field.message_type and field.message_type.name,
        )
        for field in message.fields
    }


def test_descriptors_are_those_of_the_sdk():
    theirs = a2a_pb2.DESCRIPTOR.message_types_by_name
    assert set(schema.objects()) == set(theirs)
    for name, entry in schema.objects().items():
        assert described(message_class(name).DESCRIPTOR) == described(theirs[name])
        assert {f.name: f.has_presence for f in entry.fields.values()} == {
            f.name: f.has_presence for f in theirs[name].fields
        }


def test_old_fields_are_those_of_the_old_sdk(old_models):
    grouped = ("Part", "TaskPushNotificationConfig", "SecurityScheme")
    for name, entry in schema.objects().items():
        if entry.v03_class and name not in grouped:
            ours = {f.v03_name: f.required for f in [*entry.fields.values(), *entry.removed.values()] if f.v03}
            tags = {"kind": entry.kind, "type": entry.scheme_type}
            assert ours | {key: False for key, value in tags.items() if value} == old_models[entry.v03_class], name


def test_methods_are_those_of_the_service():
    service = a2a_pb2.DESCRIPTOR.services_by_name["A2AService"]
    theirs = {m.name: (m.input_type.name, m.output_type.name, m.server_streaming) for m in service.methods}
    assert {m.name: (m.params, m.result or "Empty", m.streams) for m in schema.methods().values()} == theirs
    assert set(schema.routes()) == set(theirs)


def test_errors_are_those_of_both_sdks(old_models):
    theirs = {code: error.__name__ for error, code in sdk_errors.JSON_RPC_ERROR_CODE_MAP.items()}
    assert {code: error.name for code, error in schema.errors().items()} == theirs
    assert {error.v03_class for error in schema.errors().values() if error.v03_class} <= set(old_models)
    assert [(status.name, status.number) for status in schema.statuses()] == sorted(
        code_pb2.Code.items(), key=lambda c: c[1]
    )
