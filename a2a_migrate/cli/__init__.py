"""The command line. Each module in `commands` is one command, and imports its machinery only when it runs."""

import gc
import io
import os
import sys
from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

from a2a_migrate.cli.shared import say, say_error

_FIRST = ("scan", "apply")  # The help lists commands in the order of their use.

app = typer.Typer(
    help="Move a project from the A2A protocol v0.3 to v1.0. Start with `scan`.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,  # Drawing the help with rich would take longer than the rest of the start.
    context_settings={"help_option_names": ["-h", "--help"]},
)

_modules = sorted(path.stem for path in (Path(__file__).parent / "commands").glob("[a-z]*.py"))
for _name in dict.fromkeys([*_FIRST, *_modules]):
    app.command(_name.replace("_", "-"))(import_module(f"{__name__}.commands.{_name}").command)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        say(f"a2a-migrate {version('a2a-migrate')}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", help="Print the version and exit.", callback=_print_version, is_eager=True)
    ] = False,
) -> None:
    pass


def main() -> None:
    # Records are many small objects and seldom garbage, and syntax trees are kept to the end.
    gc.set_threshold(0 if set(sys.argv[1:2]) <= set(_FIRST) else 100_000)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A console may lack characters that the code has.
    try:
        app(prog_name="a2a-migrate")
    except Exception as error:  # Python's own exit status would be 1, which here means "findings".
        if sys.flags.dev_mode:
            raise
        if isinstance(error, OSError):
            say_error(str(error))
        else:
            say_error(f"a fault in a2a-migrate itself: {error!r}; PYTHONDEVMODE=1 shows where")
        # What could not be written must not be flushed again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(2)
    finally:
        gc.freeze()  # Or the interpreter would take each kept tree apart before it exits.
