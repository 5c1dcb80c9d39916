"""Whatever goes wrong, the original stays whole and the message is one line."""

import gzip
import os
import pty
import resource
import signal
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest

from a2a_migrate.archives import files
from a2a_migrate.archives.settings import MIB, ArchiveError, Settings
from tests.archives.samples import NEW, OLD, converted, numbered

COMMAND = [sys.executable, "-m", "a2a_migrate", "convert", "--to", "1.0"]
LINES = b"".join(numbered(OLD, 6000))


@pytest.mark.parametrize(
    ("start", "name"), [(b'{"a":"', "a.jsonl"), (b'[{"a":"', "a.json"), (b"data: {", "a.sse"), (b"a: ", "a.yaml")]
)
def test_one_huge_record_is_refused_without_reading_it_all(start, name):
    with pytest.raises(ArchiveError, match=r"line 1: .* is larger than .* --max-record"):
        converted(start + b"x" * 20 * MIB, name, max_record=16 * MIB)


def test_a_gzip_bomb_is_refused():
    with pytest.raises(ArchiveError, match="expands to over 600 times"):
        converted(gzip.compress(b" " * 16 * MIB) * 1000)


def test_a_full_disk(tmp_path):
    (path := tmp_path / "a.jsonl").write_bytes(LINES)
    done = subprocess.run(
        [*COMMAND, path, "--in-place"],
        capture_output=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2 * MIB, 2 * MIB)),
    )
    assert (done.returncode, path.read_bytes() == LINES, os.listdir(tmp_path)) == (2, True, ["a.jsonl"])
    assert done.stderr.splitlines()[0].endswith(b"a.jsonl: not converted: File too large")


def test_a_file_that_grows_meanwhile_is_left(tmp_path):
    (path := tmp_path / "a.jsonl").write_bytes(OLD + b"\n")

    def append(tally, position):
        if tally.converted:
            with path.open("ab") as log:
                log.write(NEW)

    with pytest.raises(ArchiveError, match="changed while"):
        files.convert_file(files.Task(path, path, named=True, overwrite=True), Settings("1.0"), append)
    assert path.read_bytes() == OLD + b"\n" + NEW


@pytest.fixture
def halfway(tmp_path):
    """A run that has started its workers and its draft, and waits for more input."""
    (tmp_path / "out.jsonl").write_bytes(b"before")
    command = [*COMMAND, "-", "-o", tmp_path / "out.jsonl", "--force", "--jobs", "2"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE, start_new_session=True) as process:
        process.stdin.write(LINES + LINES)
        process.stdin.flush()
        yield process, psutil.Process(process.pid).children(recursive=True)
        process.kill()
    assert (tmp_path / "out.jsonl").read_bytes() == b"before"


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt(halfway, tmp_path, stop):
    process, _ = halfway
    os.killpg(process.pid, stop)
    _, errors = process.communicate(timeout=30)
    assert (process.returncode, errors.count(b"\n")) == (130, 1)
    assert os.listdir(tmp_path) == ["out.jsonl"]


def test_a_dead_worker(halfway, tmp_path):
    process, workers = halfway
    workers[-1].kill()
    _, errors = process.communicate(LINES, timeout=30)
    assert (process.returncode, os.listdir(tmp_path)) == (2, ["out.jsonl"])
    assert errors.startswith(b"error: <stdin>: a worker process died")


def test_workers_do_not_outlive_a_killed_run(halfway):
    process, workers = halfway
    process.kill()
    assert workers
    process.communicate(timeout=30)  # Standard error ends once no worker holds it.


def test_a_reader_that_leaves_early_ends_the_run_quietly(tmp_path):
    (path := tmp_path / "a.jsonl").write_bytes(LINES)
    with subprocess.Popen([*COMMAND, path], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


def test_a_long_run_at_a_terminal_shows_a_bar(tmp_path):
    screen, terminal = pty.openpty()
    environment = os.environ | {"TERM": "xterm"}
    command = [*COMMAND, "-", "-o", tmp_path / "out.jsonl"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=terminal, env=environment) as process:
        os.close(terminal)
        process.stdin.write(LINES)
        time.sleep(0.6)
        process.stdin.close()
        shown = b""
        with suppress(OSError):
            while chunk := os.read(screen, 4096):
                shown += chunk
    os.close(screen)
    assert b" MB" in shown
    assert b"6,000 converted" in shown
