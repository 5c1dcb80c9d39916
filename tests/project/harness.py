"""A scratch project, and the command line run inside it."""

import json
import os
import subprocess

from typer.testing import CliRunner

from a2a_migrate.cli import app

OLD_PIN = "a2a-sdk==0.3.26\n"
NEW_PIN = "a2a-sdk>=1.4.1,<2\n"
OLD_CODE = "from a2a.types import TaskState\n\nstate = TaskState.working\n"
NEW_CODE = "from a2a.types import TaskState\n\nstate = TaskState.TASK_STATE_WORKING\n"


class Project:
    def __init__(self, folder, files=()):
        self.folder = folder.resolve()
        self.write(dict(files))

    def write(self, files):
        for name, content in files.items():
            path = self.folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            text = json.dumps(content, indent=2) + "\n" if isinstance(content, dict | list) else content
            path.write_bytes(text.encode() if isinstance(text, str) else text)

    def __getitem__(self, name):
        return (self.folder / name).read_bytes().decode()

    def snapshot(self):
        files = (path for path in self.folder.rglob("*") if path.is_file() and ".git" not in path.parts)
        return {path.relative_to(self.folder).as_posix(): path.read_bytes() for path in files}

    def run(self, *arguments, **options):
        before = os.getcwd()
        os.chdir(self.folder)
        try:
            return CliRunner().invoke(app, arguments, catch_exceptions=False, **options)
        finally:
            os.chdir(before)

    def findings(self, *arguments):
        result = self.run("scan", "--format", "json", *arguments)
        assert result.exit_code in (0, 1), result.stderr
        return json.loads(result.stdout)["findings"]

    def found(self, *arguments):
        return [(finding["path"], finding["line"], finding["name"]) for finding in self.findings(*arguments)]

    def git(self, *arguments, **options):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "core.autocrlf=false"]
        subprocess.run(["git", *identity, *arguments], cwd=self.folder, check=True, capture_output=True, **options)

    def commit(self):
        self.git("init")
        self.git("add", ".")
        self.git("commit", "--no-gpg-sign", "-m", "Start")
