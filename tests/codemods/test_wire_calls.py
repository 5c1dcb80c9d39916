"""Callers with no SDK print the same after `apply --v1-only`, against an agent that then refuses 0.3."""

import shutil
from textwrap import dedent

import pytest

from tests.programs import apply, check, run_on_03, run_on_1x
from tests.sdks import ROOT

CALLERS = {
    "helper with polling": """
        import time, requests

        URL = serve()
        DONE = {"completed", "failed", "input-required"}

        def rpc(method, params=None):
            body = {"jsonrpc": "2.0", "id": 1, "method": method}
            if params:
                body["params"] = params
            reply = requests.post(URL, json=body, timeout=30).json()
            if "error" in reply:
                raise RuntimeError(reply["error"]["code"])
            return reply["result"]

        def message(text, role="user", task=None):
            parts = []
            parts.append({"kind": "text", "text": text})
            built = {"kind": "message", "messageId": text, "role": role, "parts": parts}
            if task:
                built["taskId"] = task["id"]
                built.update({"contextId": task["contextId"]})
            return built

        task = rpc("message/send", {"message": message("book")})
        print(task["status"]["state"], task["status"]["message"]["role"])
        task = rpc("message/send", {"message": message("today", task=task), "configuration": {"blocking": False}})
        while task["status"]["state"] not in DONE - {"input-required"}:
            time.sleep(0.01)
            task = rpc("tasks/get", {"id": task["id"], "historyLength": 0})
        print([one["parts"][0]["text"] for one in task["history"] if one["role"] == "user"])
        waiting = rpc("message/send", {"message": message("book")})
        print(rpc("tasks/cancel", {"id": waiting["id"]})["status"]["state"] == "canceled")
        try:
            rpc("tasks/get", {"id": "missing"})
        except RuntimeError as error:
            print(error)
    """,
    "class with every kind of part": """
        import httpx

        class Caller:
            def __init__(self, base):
                self._http = httpx.Client(base_url=base)
                card = self._http.get("/.well-known/agent.json").json()
                self._url, self._headers = card["url"], {"X-Trace": "1"}
                print(card.get("preferredTransport"), card["skills"], card["capabilities"]["streaming"])

            def _call(self, method, params):
                body = {"jsonrpc": "2.0", "id": "1", "method": method, "params": params}
                return self._http.post(self._url, json=body, headers=self._headers).json().get("result", {})

            def send(self, parts):
                return self._call("message/send", {"message": {"messageId": "m", "role": "user", "parts": parts}})

        def describe(part):
            if part["kind"] == "text":
                return part["text"]
            if part.get("kind") != "file":
                return part["data"]
            file = part["file"]
            return file.get("name"), file["mimeType"], file["uri"] if "uri" in file else file["bytes"]

        caller = Caller(serve())
        scan = {"bytes": "aGk=", "mimeType": "image/png"}
        for text in ("hello", "files"):
            result = caller.send([
                {"kind": "text", "text": text},
                {"kind": "file", "file": {"uri": "https://example.com/a", "mimeType": "text/plain", "name": "a"}},
                {"kind": "file", "file": scan},
                {"kind": "data", "data": {"kind": "text", "count": 3}},
            ])
            if result["kind"] == "message":
                print(result["role"], [describe(part) for part in result["parts"]])
            elif result["kind"] == "task":
                print(result["contextId"] != "", [describe(part) for part in result["artifacts"][0]["parts"]][:3])
                print(sorted(describe(result["artifacts"][0]["parts"][3]).items()))
    """,
    "generator of events": """
        import asyncio, json, httpx

        async def events(http, method, params):
            body = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
            async with http.stream("POST", "/", content=json.dumps(body)) as response:
                async for line in response.aiter_lines():
                    if line.startswith("data:"):
                        frame = json.loads(line.removeprefix("data:").strip())
                        if "error" in frame:
                            print("refused", frame["error"]["code"])
                        else:
                            yield frame["result"]

        async def main():
            async with httpx.AsyncClient(base_url=serve()) as http:
                for text in ("book", "go"):
                    params = {"message": {"messageId": text, "role": "user", "parts": [{"text": text}]}}
                    for event in [one async for one in events(http, "message/stream", params)]:
                        match event["kind"]:
                            case "status-update":
                                print(event["status"]["state"], event["final"])
                            case "artifact-update":
                                print(event["artifact"]["name"], event["append"], event["lastChunk"])
                            case other:
                                print(other)
                async for event in events(http, "tasks/resubscribe", {"id": "missing"}):
                    print(event["kind"])

        asyncio.run(main())
    """,
    "lines as bytes": """
        import json, requests

        message = {"messageId": "m", "role": "user", "parts": [{"type": "text", "text": "go"}]}
        body = {"jsonrpc": "2.0", "id": 1, "method": "message/stream", "params": {"message": message}}
        contexts = set()
        for line in requests.post(serve(), data=json.dumps(body), stream=True, timeout=30).iter_lines():
            name, _, data = line.decode().partition(": ")
            if name != "data":
                continue
            event = json.loads(data).get("result", {})
            contexts.add(event.get("contextId"))
            if event.get("kind") in ("task", "status-update"):
                state = event.get("status", {}).get("state")
                print(state, bool(event.get("final")))
            for part in event.get("artifact", {}).get("parts", []):
                print(part.get("text") or "file" in part)
        print(len(contexts))
    """,
    "keywords and a table of calls": """
        import httpx

        http = httpx.Client(base_url=serve())

        def call(method, **params):
            return http.post("/", json=dict(jsonrpc="2.0", id=1, method=method, params=params)).json()

        def send(*parts, **extra):
            message = dict(role="user", messageId="m", parts=list(parts), **extra)
            return call("message/send", message=message, configuration=dict(blocking=True))["result"]

        waiting = send(dict(kind="text", text="book"))
        link = dict(kind="file", file=dict(uri="https://example.com/a", name="a"))
        done = send({"kind": "text", "text": "now"}, link, taskId=waiting["id"], contextId=waiting["contextId"])
        by_kind = {}
        for part in done["artifacts"][0]["parts"]:
            by_kind.setdefault(part["kind"], []).append(part)
        print([part["file"]["name"] for part in sorted(by_kind["file"], key=lambda part: part["file"]["uri"])])
        for method, task_id in [("tasks/get", "missing"), ("tasks/cancel", done["id"]), ("tasks/unheard-of", "")]:
            print(call(method, id=task_id)["error"]["code"])
    """,
    "REST": """
        import httpx

        base = serve(rest=True)
        message = {"messageId": "m", "role": "ROLE_USER", "content": [{"text": "book"}]}
        body = {"message": message, "configuration": {"blocking": True}}
        task = httpx.post(f"{base}/v1/message:send", json=body).json()["task"]
        print(task["status"]["state"], task["status"]["message"]["content"][0]["text"])
        stopped = httpx.post(f"{base}/v1/tasks/{task['id']}:cancel").json()
        print(stopped["status"]["state"] == "TASK_STATE_CANCELLED")
        missing = httpx.get(base + "/v1/tasks/" + "missing")
        print(missing.status_code, missing.json()["message"])
        message = {"messageId": "n", "role": "ROLE_USER", "content": [{"text": "go"}, {"data": {"data": {"n": 1}}}]}
        sent = httpx.post(base + "/v1/message:send", json={"message": message, "configuration": {"blocking": True}})
        _, echoed, _, receipt = sent.json()["task"]["artifacts"][0]["parts"]
        print(echoed["data"]["data"], receipt["file"]["fileWithUri"])
    """,
    "helper that hands its options on": """
        import httpx

        def rpc(url, method, params, **options):
            body = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
            response = httpx.post(url, json=body, **options)
            print(response.request.headers.get("X-Trace"))
            return response.json()

        url = serve()
        message = {"messageId": "m", "role": "user", "parts": [{"kind": "text", "text": "hello"}]}
        print(rpc(url, "message/send", {"message": message}, headers={"X-Trace": "1"})["result"]["parts"][0]["text"])
        print(rpc(url, "tasks/get", {"id": "missing"})["error"]["code"])
    """,
    "objects of the SDK in envelopes": """
        import httpx
        from a2a.types import Message, Part, Role, TextPart

        message = Message(message_id="m", role=Role.user, parts=[Part(root=TextPart(text="hello"))])
        params = {"message": message.model_dump(mode="json", exclude_none=True)}
        reply = httpx.post(serve(), json={"jsonrpc": "2.0", "id": 1, "method": "message/send", "params": params})
        print(reply.json()["result"]["parts"][0]["text"], Message.model_validate(reply.json()["result"]).role.value)
    """,
}


@pytest.mark.parametrize("style", CALLERS)
def test_caller(style, tmp_path):
    shutil.copy(ROOT / "corpus/behaviours/wire_agent.py", tmp_path)
    script = tmp_path / "main.py"
    script.write_text("from wire_agent import serve\n" + dedent(CALLERS[style]))
    before = run_on_03(script)
    assert before.status == 0 and before.out, before.err
    apply(tmp_path, v1_only=True)
    after = run_on_1x(script)
    assert (after.status, after.out) == (0, before.out), after.err
    assert [finding for finding in check(tmp_path).findings if finding.code.startswith("A2A7")] == []
