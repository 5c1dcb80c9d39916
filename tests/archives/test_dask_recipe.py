import json
import re
import subprocess
import sys
from pathlib import Path

from tests.archives.samples import BAD, NEW, OLD


def test_the_documented_recipe_runs_on_a_local_cluster(tmp_path):
    page = (Path(__file__).parents[2] / "docs/archives.md").read_text()
    [recipe] = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    (tmp_path / "recipe.py").write_text(recipe)
    (inputs := tmp_path / "corpus/archives").mkdir(parents=True)
    (inputs / "tasks-1.jsonl").write_bytes(b"%b\n%b\n" % (OLD, BAD))
    (inputs / "tasks-2.jsonl").write_bytes(OLD + b"\n")
    done = subprocess.run([sys.executable, "recipe.py"], cwd=tmp_path, capture_output=True, text=True, check=True)
    written = [line for path in sorted(tmp_path.glob("tasks-v1/*")) for line in path.read_bytes().splitlines()]
    assert written == [json.dumps(json.loads(NEW)).encode(), BAD, json.dumps(json.loads(NEW)).encode()]
    assert "is not a TaskState" in done.stdout
