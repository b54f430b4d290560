"""How a function becomes a command, and the parameters that several commands share."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import partial, wraps
from inspect import signature
from typing import Annotated, Any, ParamSpec, TypedDict, TypeVar

from sqlminer import checks
from sqlminer.commands.answers import Answer, Published
from sqlminer.engines import is_database, unwrapped
from sqlminer.errors import InputError
from sqlminer.names import listing, suggestion
from sqlminer.options import Option, Options, flag
from sqlminer.session import log
from sqlminer.waiting import DEFAULT_WAIT, patiently

P = ParamSpec("P")
A = TypeVar("A", bound=Answer)


@dataclass(frozen=True)
class Parameter(Option):
    """Annotates a parameter that the command line offers too. One of the type bool is a switch."""

    flag: str | None = None
    """Where it does not follow from the parameter's name."""
    is_positional: bool = False


def unchecked(value: Any, _: str) -> Any:
    return value


Db = Annotated[
    Any, Parameter("FILE|URL", "A DuckDB file, a postgresql:// URL or a Spark Connect sc:// URL.", unchecked)
]
Into = Annotated[str, Parameter("SCHEMA", "The result set's schema.")]
Limit = Annotated[int | None, Parameter("N", "How many to list; 0 for all.", checks.limit)]
Segment = Annotated[Any, Parameter("VALUE", "One value of --by.", checks.as_text)]
Items = Annotated[
    Any,
    Parameter("ITEM", "Only those with this key or label; repeatable.", checks.as_text, is_repeatable=True),
]


class Shared(TypedDict, total=False):
    """What every command takes, and `command` deals with."""

    config: Any
    wait: float


SHARED = {
    "config": Parameter("FILE.toml", "A job file; the command line wins."),
    "wait": Parameter("SECONDS", f"For a locked file or table. Default: {DEFAULT_WAIT}.", checks.seconds),
}


def parameters_of(function: Callable[..., Any]) -> dict[str, Parameter]:
    annotated = {name: getattr(hint, "__metadata__", ()) for name, hint in function.__annotations__.items()}
    return {name: metadata[0] for name, metadata in annotated.items() if metadata} | SHARED


def options_of(function: Callable[..., Any]) -> Collection[str]:
    """The options of a run that a command takes through its `**options`."""
    names: Collection[str] = vars(function)["options"]
    return names


def command(
    options: Collection[str] = (), is_job: bool = False
) -> Callable[[Callable[P, A]], Callable[P, A]]:
    """Fills in and checks the arguments of each call, waits while the data is busy, and logs the warnings.

    A command that `is_job` takes its options from a job file. The others take only the results' place.
    """

    def declare(function: Callable[P, A]) -> Callable[P, A]:
        accepted, parameters = signature(function), parameters_of(function)
        of_job = {"db", "into", "wait", "from_", *([*options, "force"] if is_job else ())} & {
            *parameters,
            *options,
        }

        @wraps(function)
        def call(*positional: P.args, **named: P.kwargs) -> A:
            if "from" in named:  # a keyword of Python's
                named["from_"] = named.pop("from")
            for name in named.keys() - accepted.parameters.keys() - {*options, *SHARED}:
                known = [*parameters, *options]
                advice = suggestion(name, known) or f" It takes: {listing(known, 50)}."
                raise InputError(f"{function.__name__} takes no option {name}.{advice}")
            given = dict(accepted.bind_partial(*positional).arguments)
            for name in given.keys() & named.keys():
                raise TypeError(f"{function.__name__}() got multiple values for argument {name!r}")
            given = _completed(given | named, of_job)
            for name, value in given.items():
                if name in parameters and value is not None:
                    given[name] = parameters[name].checked(value, parameters[name].flag or flag(name))
            if given.get("db") is None and accepted.parameters["db"].default is not None:
                raise InputError("Give the database with --db, or a job file that names it with --config.")
            wait = given.pop("wait")
            if "wait" in accepted.parameters:
                given["wait"] = wait
            answer = patiently(wait, partial(function, **given))
            for warning in answer.warnings:
                log.warning(warning)
            return answer

        vars(call)["options"] = options
        return call

    return declare


def _completed(given: dict[str, Any], of_job: Collection[str]) -> dict[str, Any]:
    if isinstance(result := given.get("db"), Published):
        given |= {"db": result.db, "into": given.get("into") or result.into}
    given["db"] = unwrapped(given.get("db"))
    if (config := given.pop("config", None)) is not None:
        from sqlminer.jobs import with_job

        given = with_job(checks.text(config, "--config"), given, of_job)
    return given | {"wait": DEFAULT_WAIT} if given.get("wait") is None else given


def data_and_options(db: Any, given: dict[str, Any]) -> tuple[Any, Options]:
    """For a command that reads a source. A data frame or a list in place of the database is that source."""
    if not is_database(db) and given.get("source") is None and not given.get("query"):
        db, given = None, given | {"source": db}
    options = Options.checked(given)
    if db is None and options.reading.source is None and not (options.reading.query or options.reading.from_):
        raise InputError("Give the database with --db, or a data file with --source.")
    return db, options
