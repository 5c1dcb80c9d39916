import pytest

from a2a_migrate import to_v03, to_v1
from tests.wire.oracles import through_protobuf
from tests.wire.samples import info, reply

PROBLEM = {
    "type": "https://a2a-protocol.org/errors/task-not-cancelable",
    "title": "Too late",
    "status": 409,
    "detail": "m",
}


def status(code, name, *details, message="m"):
    return {
        "error": {"code": code, "status": name, "message": message} | ({"details": list(details)} if details else {})
    }


@pytest.mark.parametrize(
    ("body", "http", "expected"),
    [
        ({"message": "m"}, 404, status(404, "NOT_FOUND", info("TASK_NOT_FOUND"))),
        ({"message": "m"}, 409, status(400, "FAILED_PRECONDITION", info("TASK_NOT_CANCELABLE"))),
        ({"message": "m"}, 401, status(401, "UNAUTHENTICATED")),
        ({"message": "m"}, None, status(500, "INTERNAL")),
        (
            {"message": "Method not found"},
            404,
            status(404, "NOT_FOUND", info("METHOD_NOT_FOUND"), message="Method not found"),
        ),
        (
            {"message": "Task not found"},
            None,
            status(404, "NOT_FOUND", info("TASK_NOT_FOUND"), message="Task not found"),
        ),
        ({"detail": "m"}, 404, status(404, "NOT_FOUND")),
        (
            {"code": 16, "message": "m", "details": [info("AUTH_REQUIRED")]},
            None,
            status(401, "UNAUTHENTICATED", info("AUTH_REQUIRED")),
        ),
    ],
)
def test_http_bodies_go_up(body, http, expected):
    assert to_v1(body, type="error", http_status=http) == expected
    assert to_v03(expected) == {"message": expected["error"]["message"]}


@pytest.mark.parametrize(
    "problem",
    [
        PROBLEM,
        PROBLEM | {"instance": "/tasks/t", "taskId": "t", "retry": {"seconds": 3}},
        {"type": "https://example.com/out-of-credit", "title": "No credit", "status": 403},
        {"title": "Bad", "status": 400, "detail": "m"},
    ],
)
def test_problem_details_come_back_whole(problem):
    new = through_protobuf(to_v1(problem), "error")
    assert to_v03(new, problem_details=True) == problem


def test_a_status_becomes_problem_details():
    new = status(400, "FAILED_PRECONDITION", info("TASK_NOT_CANCELABLE", metadata={"taskId": "t"}))
    assert to_v03(new, problem_details=True) == PROBLEM | {"title": "Task cannot be canceled", "taskId": "t"}


def test_json_rpc_errors_of_its_own_gain_nothing():
    response = reply(error={"code": -32601, "message": "m"})
    assert to_v1(response) == response


def test_data_that_error_info_cannot_hold_gets_a_detail_of_its_own():
    details = to_v1({"code": -32001, "message": "m", "data": {"tries": 3}})["data"]
    whole = {"@type": "type.googleapis.com/google.protobuf.Value", "value": {"tries": 3}}
    assert details == [info("TASK_NOT_FOUND", metadata={"tries": "3"}), whole]


def test_metadata_as_the_new_sdk_writes_it_goes_down():
    error = {"code": -32602, "message": "m"}
    assert to_v03(error | {"data": [info("INVALID_PARAMS", metadata={"n": [1]})]}) == error | {"data": {"n": [1]}}
