- code: A2A801
  name: sdk-requirement
  level: fix
  why: >
    The migrated code needs `a2a-sdk` 1.4.1: earlier 1.x releases lose the error codes and push-config calls of 0.3
    clients. Extras and markers are kept. `[http-server]` no longer installs FastAPI and the SDK no longer installs
    `httpx-sse`, so a project that imports them gains `[fastapi]` or a requirement of its own. A requirement that points
    at a URL or a folder is left for you.
  examples:
    - file: requirements.txt
      before: |
        a2a-sdk[sqlite]==0.3.26  # the agent
      after: |
        a2a-sdk[sqlite]>=1.4.1,<2  # the agent
    - file: pyproject.toml
      before: |
        [tool.poetry.dependencies]
        a2a-sdk = { version = "^0.3.4", extras = ["grpc"] }
      after: |
        [tool.poetry.dependencies]
        a2a-sdk = { version = ">=1.4.1,<2", extras = ["grpc"] }
    - file: requirements.txt
      reported: true
      before: |
        a2a-sdk @ git+https://github.com/a2aproject/a2a-python@v0.3.26
    - file: requirements.txt
      before: |
        a2a-sdk>=1.4.1
        a2a-sdk-extras==0.3.0

- code: A2A802
  name: stale-lock-file
  level: manual
  why: >
    A lock file that holds the old SDK installs it whatever the requirement says. Only the tool that wrote the file can
    resolve it again.
  examples:
    - file: uv.lock
      reported: true
      before: |
        [[package]]
        name = "a2a-sdk"
        version = "0.3.26"
    - file: uv.lock
      before: |
        [[package]]
        name = "a2a-sdk"
        version = "1.4.1"

- code: A2A803
  name: removed-extra
  level: manual
  why: >
    The `[vertex]` extra and the `a2a.contrib` package that used it are gone, with no replacement. Installers only warn
    about an unknown extra, so its packages go missing without an error.
  examples:
    - file: requirements.txt
      reported: true
      before: |
        a2a-sdk[vertex]>=1.4.1
