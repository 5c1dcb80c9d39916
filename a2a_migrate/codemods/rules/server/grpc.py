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
_WORDS = [old.rpartition(".")[2] for old in _REPLACEMENTS]


@rule("grpc-service", ast.Attribute, attributes=lambda: _WORDS, calls=_WORDS)
def register_both_services(node: ast.Call | ast.Attribute) -> Fix | None:
    name = node.func if isinstance(node, ast.Call) else node
    for old, new in _REPLACEMENTS.items():
        if External(old) in type_of(name) and (name is node or isinstance(name, ast.Name)):
            message = "the gRPC service is `lf.a2a.v1.A2AService` in 1.0, and 0.3 callers still ask for the old one"
            return fix(name, message, put(name, "$new", new=Ref(new)))
    return None
