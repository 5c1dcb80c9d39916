"""SDK types as fields of the user's pydantic models, and in FastAPI signatures."""

from dataclasses import dataclass
from typing import Any

from a2a.compat.v0_3 import types as v03
from a2a.types import Role, TaskState
from pydantic import GetCoreSchemaHandler
from pydantic_core import CoreSchema, core_schema

from a2a_migrate.runtime.conversion import as_v03, from_v03, v03_model
from a2a_migrate.runtime.enums import parse_role, parse_state, role_label, state_label


@dataclass(frozen=True)
class V03Json:
    """In `Annotated`, lets pydantic hold a 1.x type, and read, write and describe it as the JSON of 0.3."""

    cls: Any

    def __get_pydantic_core_schema__(self, _source: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        enums: dict[Any, Any] = {
            TaskState: (v03.TaskState, parse_state, state_label),
            Role: (v03.Role, parse_role, role_label),
        }
        found: Any = enums.get(self.cls) or (v03_model(self.cls), None, None)
        model, parse, label = found

        def validate(value: Any, as_model: Any) -> Any:
            if parse:
                return parse(as_model(label(value)))
            return value if isinstance(value, self.cls) else from_v03(self.cls, as_model(value))

        def serialize(value: Any, as_json: Any) -> Any:
            return as_json(model(label(value)) if label else as_v03(value))

        schema = handler.generate_schema(model)
        serializer = core_schema.wrap_serializer_function_ser_schema(serialize, schema=schema)
        return core_schema.no_info_wrap_validator_function(validate, schema, serialization=serializer)
