import pytest

from tests.project.harness import Project


@pytest.mark.parametrize(
    ("name", "line", "rule"),
    [
        ("a.go", 'req := Request{Method: "message/stream"}', "wire-string"),
        ("A.java", 'String body = "{\\"method\\": \\"message/send\\"}";', "wire-string"),
        ("a.ts", "case 'tasks/pushNotificationConfig/set':", "wire-string"),
        ("a.ts", "await fetch(`${base}/v1/tasks/${id}/pushNotificationConfigs`)", "wire-string"),
        ("a.ts", "a2a.call('tasks/get')", "wire-string"),
        ("a.tsx", 'if (event.kind === "artifact-update") {', "wire-string"),
        ("a.js", "a2aParts.filter((part) => part.kind === 'text')", "wire-string"),
        ("a.js", "headers['x-a2a-extensions'] = uri", "wire-string"),
        ("a.js", "if ('taskStatusUpdate' in a2aEvent) {", "half-migrated-data"),
        ("smoke", "curl $HOST/v1/message:send", "wire-string"),
        ("compose.yaml", "test: curl -f localhost/.well-known/agent.json", "wire-string"),
        ("go.mod", "require github.com/a2aproject/a2a-go v0.3.3", "other-sdk"),
        ("pom.xml", "<artifactId>a2a-java-sdk-client</artifactId> <version>0.3.2.Final</version>", "other-sdk"),
        ("build.gradle", "implementation 'io.github.a2asdk:a2a-java-sdk-client:0.3.2.Final'", "other-sdk"),
        ("yarn.lock", '"@a2a-js/sdk@npm:^0.3.4":', "other-sdk"),
        ("Dockerfile.prod", "RUN uv pip install 'a2a-sdk[all]<1'", "install-command"),
        ("Dockerfile", "ARG A2A_SDK_VERSION=0.3.26", "install-command"),
        ("environment.yml", "- a2a-sdk=0.3.26", "install-command"),
        (".github/workflows/ci.yml", "run: pip install a2a-sdk~=0.3.0", "install-command"),
        ("tox.ini", "deps = a2a-sdk==0.3.26", "install-command"),
    ],
)
def test_reported_and_never_rewritten(tmp_path, name, line, rule):
    project = Project(tmp_path, {name: f"#!/bin/sh\r\n{line}\r\n"})
    before = project.snapshot()
    assert project.found() == [(name, 2, rule)]
    assert project.run("apply").exit_code == (rule in ("install-command", "half-migrated-data"))
    assert project.run("apply", "--v1-only").exit_code == 1
    assert project.snapshot() == before


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("chat.js", "socket.emit('message/send', text); post('/message/send')"),
        ("push.js", "post(`/v1/projects/${id}/messages:send`); get('/v1/card'); get('/v1/tasks')"),
        ("mcp.ts", "const id = '9fa2a41c'; call({ jsonrpc: '2.0', method: 'tasks/cancel' })"),
        ("ui.ts", "if (node.kind === 'text' || type === 'status-update') state = 'auth-required'"),
        (
            "new.ts",
            "// A2A 0.3 had method: 'message/send'\ncall({ method: 'SendMessage' }, '/.well-known/agent-card.json')",
        ),
        ("go.mod", "require github.com/a2aproject/a2a-go/v2 v2.0.1"),
        ("Dockerfile", "# was a2a-sdk==0.3.1\nRUN pip install a2a-sdk 'a2a-sdk<1.5'"),
        ("README.md", "The card moved from `/.well-known/agent.json`.\n"),
        ("movie.ts", b"\x47\x00\x11\xff\xfe\xd8\x00"),
    ],
)
def test_look_alikes(tmp_path, name, text):
    assert Project(tmp_path, {name: text}).found() == []


def test_markdown_blocks_do_not_hold_up_apply(tmp_path):
    text = """# Use

> ~~~json
> {"role": "user",
>  "parts": [{"kind": "text", "text": "Hi"}]}
> ~~~

1. Send:
   ```json
   {"method": "message/send", "params": {"parts": [{"kind": "text", ...}]}}
   ```

```console
$ pip install a2a-sdk==0.3.26
```
"""
    project = Project(tmp_path, {"README.md": text})
    found = [(finding["line"], finding["column"], finding["code"], finding["level"]) for finding in project.findings()]
    assert found == [(4, 3, "A2A902", "bridge"), (10, 16, "A2A903", "bridge"), (14, 15, "A2A905", "bridge")]
    assert project.run("apply").exit_code == 0
