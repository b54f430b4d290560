"""Command-line parameters that several commands share."""

import inspect
from collections.abc import Callable, Collection
from dataclasses import fields
from typing import Annotated, Any, TypeVar

import typer

from sqlminer.errors import InputError
from sqlminer.options import Options, flag

Command = TypeVar("Command", bound=Callable[..., None])

_DB_HELP = "A DuckDB file, a postgresql:// URL or a Spark Connect sc:// URL."
Db = Annotated[str, typer.Option("--db", metavar="FILE|URL", help=_DB_HELP)]
OptionalDb = Annotated[str | None, typer.Option("--db", metavar="FILE|URL", help=_DB_HELP)]
Into = Annotated[str, typer.Option("--into", metavar="SCHEMA", help="The result set's schema.")]
Config = Annotated[
    str | None, typer.Option("--config", metavar="FILE.toml", help="A job file; the command line wins.")
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON document.")]
Limit = Annotated[int, typer.Option("--limit", metavar="N", min=0, help="How many to list; 0 for all.")]
Segment = Annotated[str | None, typer.Option("--segment", metavar="VALUE", help="One value of --by.")]


def require_data(db: str | None, options: Options) -> None:
    if db is None and options.source is None and options.query is None:
        raise InputError("Give the database with --db, or a data file with --source.")


def with_options(*sections: str, names: Collection[str] = ()) -> Callable[[Command], Command]:
    """Fill a command's `**options` with the declared options of these sections or names.

    They arrive as typed, or as None, and `Options.read` checks them.
    """

    def decorate(command: Command) -> Command:
        own = [p for p in inspect.signature(command).parameters.values() if p.kind != p.VAR_KEYWORD]
        declared = []
        for option in fields(Options):
            about = option.metadata
            if about["section"] in sections or option.name in names:
                info = typer.Option(
                    None,
                    flag(option.name),
                    metavar=about["metavar"],
                    help=about["help"],
                    rich_help_panel=about["section"],
                )
                kind: Any = list[str] | None if option.default == () else str | None
                declared.append(
                    inspect.Parameter(
                        option.name, inspect.Parameter.KEYWORD_ONLY, default=info, annotation=kind
                    )
                )
        command.__signature__ = inspect.Signature(own + declared)  # type: ignore[attr-defined]
        command.__annotations__ = {parameter.name: parameter.annotation for parameter in own + declared}
        return command

    return decorate
