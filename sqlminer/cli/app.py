"""Puts the commands together."""

from collections.abc import Sequence
from typing import Annotated

import typer

from sqlminer.cli.from_functions import command_for
from sqlminer.commands import COMMANDS
from sqlminer.version import __version__


def application(named: Sequence[str] = ()) -> typer.Typer:
    """The program with all commands, or with only the named one, which starts sooner."""
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback()(_program)
    for name in [name for name in named if name in COMMANDS] or COMMANDS:
        app.command(name)(command_for(name))
    return app


def _print_version(asked: bool) -> None:
    if asked:
        print(f"sqlminer {__version__}")
        raise typer.Exit


def _program(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Find what sells together, in SQL, where the order lines already are.

    \b
    Examples:
      sqlminer run --db shop.duckdb
      sqlminer rules --db shop.duckdb --item Pesto
    """
