- code: A2A901
  name: card-file
  level: bridge
  why: >
    The file holds an agent card in the 0.3 form. A client of SDK 1.x reads such a card and then speaks 0.3 to the agent.
    `apply --v1-only` converts it; its interfaces then say 1.0, which the agent must speak.
  examples:
    - file: agent-card.yaml
      v1_only: true
      before: |
        name: Ferry
        description: Books crossings
        version: 2.0.0
        url: https://ferry.example/a2a
        capabilities:
          streaming: true
        defaultInputModes: [text/plain]
        defaultOutputModes: [text/plain]
        skills: []
      after: |
        name: Ferry
        description: Books crossings
        version: 2.0.0
        supportedInterfaces:
          - url: https://ferry.example/a2a
            protocolBinding: JSONRPC
            protocolVersion: '1.0'
        capabilities:
          streaming: true
        defaultInputModes: [text/plain]
        defaultOutputModes: [text/plain]
        skills: []
    - file: plugin.json
      before: |
        {"name": "Ferry", "url": "https://ferry.example", "capabilities": ["search"], "skills": ["booking"]}

- code: A2A902
  name: payload-file
  level: bridge
  why: >
    The file holds 0.3 messages, tasks, events or calls, as records or inside another structure. A 1.0 parser rejects
    them, or reads them with parts and states missing. `apply --v1-only` converts the file.
  examples:
    - file: message.json
      v1_only: true
      before: |
        {"kind": "message", "messageId": "m1", "role": "user", "parts": [{"kind": "text", "text": "Hi"}]}
      after: |
        {"messageId": "m1", "role": "ROLE_USER", "parts": [{"text": "Hi"}]}
    - file: chat.json
      before: |
        [{"role": "user", "parts": [{"text": "Hi"}]}, {"kind": "Job", "status": {"state": "completed"}}]

- code: A2A903
  name: wire-string
  level: bridge
  why: >
    Code in another language, a script or a setting spells out a 0.3 method, route, card path, header, kind or state. It
    keeps working while the agent accepts 0.3, and is never rewritten. `apply --v1-only` ends that, so it lists these
    places as `manual`.
  examples:
    - file: client.ts
      reported: true
      before: |
        await post(url, { jsonrpc: "2.0", id: 1, method: "message/send", params });
    - file: smoke.sh
      reported: true
      before: |
        curl -fsS "$AGENT/.well-known/agent.json"
    - file: mcp.ts
      before: |
        await post(url, { jsonrpc: "2.0", id: 1, method: "tasks/get", params: { taskId } });

- code: A2A904
  name: other-sdk
  level: bridge
  why: >
    The project depends on a release of the JavaScript, Go, Java or .NET SDK that speaks only 0.3. That code needs an
    agent that still accepts 0.3 until it moves to a 1.x release.
  examples:
    - file: package.json
      reported: true
      before: |
        {"dependencies": {"@a2a-js/sdk": "^0.3.4"}}
    - file: package.json
      before: |
        {"dependencies": {"@a2a-js/sdk": "^1.0.0"}}

- code: A2A905
  name: install-command
  level: manual
  why: >
    A Dockerfile, script, workflow or notebook installs the old Python SDK, on which the migrated code does not start.
    The line is left for you because a version range needs quotes that depend on the shell.
  examples:
    - file: Dockerfile
      reported: true
      before: |
        RUN pip install --no-cache-dir "a2a-sdk[http-server]==0.3.26"
    - file: Dockerfile
      before: |
        RUN pip install --no-cache-dir "a2a-sdk[http-server]>=1.4.1,<2"

- code: A2A906
  name: half-migrated-data
  level: manual
  why: >
    The data is valid in neither version. Published guides give names that the protocol does not have, such as
    `taskStatusUpdate`, `jsonrpc+http` and `perPage`, and a 1.0 parser passes over them without an error. An interface
    with no binding or no version leaves a client to guess.
  examples:
    - file: agent-card.json
      reported: true
      before: |
        {"name": "Ferry", "capabilities": {}, "skills": [],
         "supportedInterfaces": [{"url": "https://ferry.example", "protocolBinding": "jsonrpc+http"}]}
    - file: event.json
      reported: true
      before: |
        {"taskStatusUpdate": {"taskId": "t1", "status": {"state": "TASK_STATE_WORKING"}}}
    - file: event.json
      before: |
        {"statusUpdate": {"taskId": "t1", "status": {"state": "TASK_STATE_WORKING"}}}

- code: A2A907
  name: signed-card-file
  level: manual
  why: >
    A signature covers the JSON of the card, so it does not survive conversion, and SDK 1.x does not verify one that
    0.3 made. Convert the card with `a2a-migrate convert`, then sign it again.
  examples:
    - file: agent-card.json
      reported: true
      before: |
        {"name": "Ferry", "url": "https://ferry.example", "capabilities": {}, "skills": [], "defaultInputModes": [],
         "signatures": [{"protected": "eyJhbGciOiJFUzI1NiJ9", "signature": "c2ln"}]}

- code: A2A908
  name: deprecated-flow-file
  level: manual
  why: >
    The card offers the implicit or the password OAuth flow, which 1.0 deprecates. Both still parse. Move to the
    authorization code flow with PKCE or the device code flow, or keep the flow and ignore this rule.
  examples:
    - file: agent-card.json
      reported: true
      before: |
        {"name": "Ferry", "url": "https://ferry.example", "capabilities": {}, "skills": [], "defaultInputModes": [],
         "securitySchemes": {"login": {"type": "oauth2", "flows": {"password": {"tokenUrl": "/token", "scopes": {}}}}}}

- code: A2A909
  name: old-interface-file
  level: bridge
  why: >
    A card in the 1.0 form still offers a 0.3 interface, so the agent must answer 0.3 calls there. The finding is
    `manual` when the module that loads the card builds its routes without `enable_v0_3_compat`, and under
    `apply --v1-only`: remove the interface then, and any 0.3 fields beside it, such as `url`.
  examples:
    - file: agent-card.json
      reported: true
      before: |
        {"name": "Ferry", "capabilities": {}, "skills": [], "supportedInterfaces": [
          {"url": "https://ferry.example", "protocolBinding": "JSONRPC", "protocolVersion": "0.3"}]}

- code: A2A910
  name: archive-file
  level: bridge
  why: >
    The file stores 0.3 payloads: it is JSON Lines, an event stream, compressed, over 4 MiB, or holds more than 20 of
    them. It gets one finding, with a count. `apply` never edits stored data; `a2a-migrate convert` does, when the code
    that reads it is ready.
  examples:
    - file: tasks.jsonl
      reported: true
      before: |
        {"kind": "task", "id": "t1", "contextId": "c1", "status": {"state": "completed"}}
        {"kind": "task", "id": "t2", "contextId": "c1", "status": {"state": "working"}}
