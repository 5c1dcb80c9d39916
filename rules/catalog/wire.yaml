- code: A2A701
  name: raw-request
  level: bridge
  why: >
    The code builds a 0.3 request by hand, which works only while the agent accepts 0.3. `apply --v1-only` rewrites the
    method or path and the payload, and adds `A2A-Version`, together with all the code that reads the reply. If any of
    that cannot be followed, nothing of the call changes, and the finding says why.
  examples:
    - v1_only: true
      before: |
        def ask(http, text):
            message = {"messageId": "m1", "role": "user", "parts": [{"kind": "text", "text": text}]}
            body = {"jsonrpc": "2.0", "id": 1, "method": "message/send", "params": {"message": message}}
            return http.post("/", json=body).json()["result"]["id"]
      after: |
        def ask(http, text):
            message = {"messageId": "m1", "role": "ROLE_USER", "parts": [{"text": text}]}
            body = {"jsonrpc": "2.0", "id": 1, "method": "SendMessage", "params": {"message": message}}
            return http.post("/", json=body, headers={"A2A-Version": "1.0"}).json()["result"]["task"]["id"]
    - reported: true
      before: |
        def archive(http, store, task_id):
            body = {"jsonrpc": "2.0", "id": 1, "method": "tasks/get", "params": {"id": task_id}}
            store.save(http.post("/", json=body).json()["result"])
    - before: |
        def poll_mcp(http, task_id):
            http.post("/mcp", json={"jsonrpc": "2.0", "id": 1, "method": "tasks/get", "params": {"taskId": task_id}})

- code: A2A702
  name: raw-reply
  level: bridge
  why: >
    The code reads JSON in the form of 0.3. In 1.0 results come wrapped, `kind` and `final` are gone, states and roles
    have other names, parts are flat, and a card has interfaces in place of `url`. Most such code would not fail, but
    find nothing. `apply --v1-only` rewrites it where it can trace the JSON to a request.
  examples:
    - v1_only: true
      before: |
        def texts(http, task_id):
            body = {"jsonrpc": "2.0", "id": 1, "method": "tasks/get", "params": {"id": task_id}}
            task = http.post("/", json=body).json()["result"]
            if task["status"]["state"] == "completed":
                return [part["text"] for part in task["artifacts"][0]["parts"] if part["kind"] == "text"]
      after: |
        def texts(http, task_id):
            body = {"jsonrpc": "2.0", "id": 1, "method": "GetTask", "params": {"id": task_id}}
            task = http.post("/", json=body, headers={"A2A-Version": "1.0"}).json()["result"]
            if task["status"]["state"] == "TASK_STATE_COMPLETED":
                return [part["text"] for part in task["artifacts"][0]["parts"] if "text" in part]
    - reported: true
      before: |
        def on_event(event):
            if event.get("kind") == "artifact-update":
                print(event["artifact"]["parts"])
    - before: |
        def is_done(job):
            return job["kind"] == "Job" and job["status"]["state"] == "completed"

- code: A2A703
  name: raw-payload
  level: bridge
  why: >
    A dictionary in the form of 0.3 is not part of a request that can be followed. It may be a fixture, the card or the
    reply of a hand-written server, or a stored record. Change it along with whatever receives it. A dictionary that
    goes into a class of the SDK is not reported.
  examples:
    - reported: true
      before: |
        def reply(text):
            return {"kind": "message", "messageId": "m2", "role": "agent", "parts": [{"kind": "text", "text": text}]}
    - before: |
        history = [{"role": "user", "parts": [{"text": "Hi"}]}, {"role": "model", "parts": [{"text": "Hello"}]}]

- code: A2A704
  name: raw-string
  level: bridge
  why: >
    A string holds a 0.3 method, REST path, card path, header or problem-details type, outside any request that can be
    followed. `apply --v1-only` renames the extensions header, and drops the old card path from a list that has the new.
  examples:
    - v1_only: true
      before: |
        PUBLIC_PATHS = ["/.well-known/agent.json", "/.well-known/agent-card.json"]
        HEADERS = {"X-A2A-Extensions": "https://ferry.example/ext/fares"}
      after: |
        PUBLIC_PATHS = ["/.well-known/agent-card.json"]
        HEADERS = {"A2A-Extensions": "https://ferry.example/ext/fares"}
    - reported: true
      before: |
        def is_send(body):
            return body["method"] == "message/send"
    - before: |
        TASKS_URL = "https://tickets.example/v1/tasks"

- code: A2A705
  name: old-dump
  level: bridge
  why: >
    Migrated code still writes or reads the JSON of 0.3 with `as_v03` or `from_v03`. `apply --v1-only` switches a dump
    that is part of a request to an agent. One that feeds a store or a front end is left to you, as those must change
    first; `a2a-migrate convert` translates stored data.
  examples:
    - reported: true
      before: |
        from _a2a_compat import as_v03


        def save(cache, task):
            cache.set(task.id, as_v03(task).model_dump_json())
    - before: |
        from _a2a_compat import as_v03


        def show(task):
            print(as_v03(task).model_dump_json())

- code: A2A710
  name: half-migrated
  level: manual
  why: >
    The code is meant for 1.0 and does not work there. The content of a protobuf part is never None, which `apply`
    mends. `taskStatusUpdate` and `jsonrpc+http` come from guides, and no version has them. No client can use an
    interface without a binding; one without a version is reported as `bridge`, since it works by a guess.
  examples:
    - reported: true
      before: |
        def is_status(a2a_event):
            return "taskStatusUpdate" in a2a_event["result"]
    - reported: true
      before: |
        from a2a.types import AgentCard, AgentInterface

        card = AgentCard(supported_interfaces=[AgentInterface(url="https://ferry.example")])
    - before: |
        from a2a.types import Part


        def is_text(part: Part):
            return part.HasField("text")

- code: A2A711
  name: version-header
  level: fix
  why: >
    A hand-built 1.0 call has no `A2A-Version` header. An agent then takes it for 0.3, and refuses it with the error
    -32009.
  examples:
    - before: |
        def cancel(a2a_http, task_id):
            a2a_http.post("/", json={"jsonrpc": "2.0", "id": 1, "method": "CancelTask", "params": {"id": task_id}})
      after: |
        def cancel(a2a_http, task_id):
            a2a_http.post(
                "/",
                json={"jsonrpc": "2.0", "id": 1, "method": "CancelTask", "params": {"id": task_id}},
                headers={"A2A-Version": "1.0"},
            )
    - before: |
        def cancel(a2a_http, task_id):
            a2a_http.headers["A2A-Version"] = "1.0"
            a2a_http.post("/", json={"jsonrpc": "2.0", "id": 1, "method": "CancelTask", "params": {"id": task_id}})

- code: A2A712
  name: task-paging
  level: manual
  why: >
    The code pages through tasks with `page` and `perPage`, which guides describe and no version has. 1.0 has
    `ListTasks` with `pageSize` and `pageToken`, and cannot jump to a page by its number.
  examples:
    - reported: true
      before: |
        A2A_LISTING = {"jsonrpc": "2.0", "id": 1, "method": "tasks/list", "params": {"page": 2, "perPage": 50}}
    - before: |
        def tickets(http):
            return http.get("https://tickets.example/tasks", params={"page": 2, "perPage": 50})

- code: A2A713
  name: signed-card
  level: manual
  why: >
    The code signs or verifies agent cards. A signature covers the JSON of the card, which changed, so neither SDK
    accepts one that the other made. Decide when signers and verifiers move, and sign stored cards again.
  examples:
    - reported: true
      before: |
        from a2a.types import TextPart
        from a2a.utils.signing import create_signature_verifier

        verify = create_signature_verifier(lambda kid, jku: "secret", ["HS256"])
    - before: |
        from a2a.client import create_client
        from a2a.utils.signing import create_signature_verifier

        verify = create_signature_verifier(lambda kid, jku: "secret", ["HS256"])

- code: A2A714
  name: deprecated-flow
  level: bridge
  why: >
    A card offers the implicit or the password OAuth flow, which 1.0 deprecates. Both still work. Move to the
    authorization code flow with PKCE or the device code flow, or keep the flow and ignore this rule.
  examples:
    - reported: true
      before: |
        from a2a.types import OAuthFlows, PasswordOAuthFlow

        flows = OAuthFlows(password=PasswordOAuthFlow(token_url="https://ferry.example/token", scopes={}))
    - before: |
        from a2a.types import ClientCredentialsOAuthFlow, OAuthFlows

        flows = OAuthFlows(client_credentials=ClientCredentialsOAuthFlow(token_url="/token", scopes={}))
