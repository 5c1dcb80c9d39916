"""Python that shares its file with something else, rewritten by the real rules."""

import json

import pytest

from tests.project.harness import NEW_CODE, NEW_PIN, OLD_CODE, Project

IMPORT = "from a2a.types import TaskState"
OLD, NEW = "TaskState.working", "TaskState.TASK_STATE_WORKING"


def notebook(*sources, lines=True, **layout):
    output = {"output_type": "stream", "name": "stdout", "text": ["TaskState.working é a2a-sdk==0.3.1\n"]}
    cells = [{"cell_type": "markdown", "source": ["TaskState.working"]}]
    for source in sources:
        cells.append({"cell_type": "code", "outputs": [output], "source": source.splitlines(True) if lines else source})
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4}, **layout)


@pytest.mark.parametrize("layout", [{"indent": 1, "ensure_ascii": False}, {"indent": 2}, {"lines": False}])
def test_only_the_cells_of_a_notebook_change(tmp_path, layout):
    def cells(state):
        return [
            "%pip install \\\n  httpx",
            f"{IMPORT}\n",
            f"files = !ls\nif files:\n    !echo 'é\"' \\\n  more\n    keep('é', {state})\nTaskState?",
            f"%%time\nawait work({state}, 7\n     % 2)",
            "%%bash\necho TaskState.working",
            f"# Saved\n%%writefile agent.py\n{IMPORT}\nstate = {state}",
            "not python at all",
        ]

    project = Project(tmp_path, {"demo.ipynb": notebook(*cells(OLD), **layout)})
    findings = project.findings()
    assert [finding["message"].partition(":")[0] for finding in findings] == ["cell 4", "cell 5", "cell 7"]
    lines = project["demo.ipynb"].split("\n")
    assert all(lines[finding["line"] - 1][finding["column"] - 1 :].startswith(OLD) for finding in findings)
    assert project.run("apply").exit_code == 0
    assert project.snapshot() == {"demo.ipynb": notebook(*cells(NEW), **layout).encode()}


def test_a_notebook_that_installs_the_old_sdk(tmp_path):
    project = Project(tmp_path, {"demo.ipynb": notebook("# Set up\n%pip install a2a-sdk==0.3.1", indent=1)})
    ((_, line, name),) = project.found()
    assert name == "install-command"
    assert "%pip" in project["demo.ipynb"].split("\n")[line - 1]


@pytest.mark.parametrize(
    ("text", "error"),
    [(notebook(f"{IMPORT}\nif"), "cell 2 is not valid Python"), ('{"a2a": 1}', "not a notebook"), ('{"a2a"', "line 1")],
)
def test_a_broken_notebook_is_named(tmp_path, text, error):
    result = Project(tmp_path, {"demo.ipynb": text}).run("apply")
    assert result.exit_code == 2
    assert result.stderr.startswith(f"error: demo.ipynb: {error}")


def readme(state):
    return f"""{OLD} in prose.

```python
{IMPORT}
```

- Then:
  ```py title="a.py"
  if ready:

      use({state})
  ```

<!-- a2a-migrate: ignore -->
```python
before = {OLD}
```

```python
def sketch(...):
```
""".replace("\n", "\r\n")


def test_markdown_is_rewritten_only_when_named(tmp_path):
    project = Project(tmp_path, {"README.md": readme(OLD)})
    assert [(f["line"], f["column"], f["level"]) for f in project.findings()] == [(11, 11, "bridge")]
    assert project.run("apply").exit_code == 0
    assert project["README.md"] == readme(OLD)
    assert project.run("apply", "README.md").exit_code == 0
    assert project["README.md"] == readme(NEW)


def test_a_script_gets_its_code_and_its_metadata_in_one_run(tmp_path):
    head = '#!/usr/bin/env -S uv run\n# /// script\n# dependencies = ["a2a-sdk{}"]\n# ///\n'
    project = Project(tmp_path, {"tool": head.format("") + OLD_CODE})
    project.run("apply")
    assert project["tool"] == head.format(">=1.4.1,<2") + NEW_CODE


@pytest.mark.parametrize("pin", ["a2a-sdk\n", "a2a-sdk>=1.0\n"])
def test_old_code_raises_a_pin_that_new_code_would_keep(tmp_path, pin):
    project = Project(tmp_path, {"app.py": OLD_CODE, "requirements.txt": pin})
    project.run("apply")
    assert project["requirements.txt"] == NEW_PIN


def test_a_block_that_stands_alone_keeps_its_own_imports(tmp_path):
    block = "```python\nfrom a2a.types import {0}\n\npart = {0}(text='Hi')\n```\n"
    project = Project(tmp_path, {"README.md": block.format("TextPart") * 2})
    project.run("apply", "README.md")
    assert project["README.md"] == block.format("Part") * 2


def test_a_notebook_in_a_package_imports_its_helpers_as_a_script_does(tmp_path):
    code = "from a2a.utils.proto_utils import ToProto\nToProto.task(task)"
    project = Project(tmp_path, {"pkg/__init__.py": "", "pkg/demo.ipynb": notebook(code)})
    project.run("apply")
    assert "from _a2a_compat import" in project["pkg/demo.ipynb"]
    assert "pkg/_a2a_compat.py" in project.snapshot()


def test_what_is_left_has_the_lines_of_the_rewritten_file(tmp_path):
    uses = [f"    return ToProto.task({OLD})", "    return ToProto.task(1)"]
    functions = "".join(f"\n\ndef f{number}():\n{use}\n" for number, use in enumerate(uses))
    project = Project(tmp_path, {"app.py": f"{IMPORT}\nfrom a2a.utils.proto_utils import ToProto\n{functions}"})
    result = project.run("apply")
    assert result.exit_code == 1
    listed = [int(line.split(":")[1]) for line in result.stdout.splitlines() if line.startswith("app.py:")]
    lines = project["app.py"].split("\n")
    assert [lines[number - 1] for number in listed[-2:]] == [use.replace(OLD, NEW) for use in uses]
