"""`a2a.grpc` is gone, and the service has another name in 1.0."""

import ast

from a2a_migrate.analysis.inference import type_of
from a2a_migrate.analysis.types import External
from a2a_migrate.codemods.edits import Fix, Ref, fix, put
from a2a_migrate.codemods.registry import rule

_REPLACEMENTS = {
    "a2a.grpc.a2a_pb2.DESCRIPTOR": "a2a.types.a2a_pb2.DESCRIPTOR",
    "a2a.grpc.a2a_pb2_grpc.add_A2AServiceServicer_to_server": "add_grpc_services",
}


@rule("grpc-service", ast.Call, ast.Attribute)
def register_both_services(node: ast.Call | ast.Attribute) -> Fix | None:
    name = node.func if isinstance(node, ast.Call) else node
    word = name.id if isinstance(name, ast.Name) else node.attr if isinstance(node, ast.Attribute) else ""
    for old, new in _REPLACEMENTS.items():
        if old.endswith(f".{word}") and External(old) in type_of(name):
            message = "the gRPC service is `lf.a2a.v1.A2AService` in 1.0, and 0.3 callers still ask for the old one"
            return fix(name, message, put(name, "$new", new=Ref(new)))
    return None
