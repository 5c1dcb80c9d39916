"""The command line. Each module in `commands` is one command, and imports its machinery only when it runs."""

import pkgutil
from importlib import import_module

import typer

from a2a_migrate.cli import commands

app = typer.Typer(
    help="Move a project from the A2A protocol v0.3 to v1.0.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)

for _module in pkgutil.iter_modules(commands.__path__):
    app.command(_module.name.replace("_", "-"))(import_module(f"{commands.__name__}.{_module.name}").command)


@app.callback()
def _root() -> None:
    pass


def main() -> None:
    app(prog_name="a2a-migrate")
