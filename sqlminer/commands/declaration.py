"""How a function becomes a command, and the parameters that several commands share."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import wraps
from inspect import signature
from typing import Annotated, Any, ParamSpec, TypeVar

from sqlminer import checks
from sqlminer.commands.answers import Answer
from sqlminer.errors import InputError
from sqlminer.names import listing, suggestion
from sqlminer.options import Option, flag
from sqlminer.session import log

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


def parameters_of(function: Callable[..., Any]) -> dict[str, Parameter]:
    annotated = {name: getattr(hint, "__metadata__", ()) for name, hint in function.__annotations__.items()}
    return {name: metadata[0] for name, metadata in annotated.items() if metadata}


def options_of(function: Callable[..., Any]) -> Collection[str]:
    """The options of a run that a command takes through its `**options`."""
    names: Collection[str] = vars(function)["options"]
    return names


def command(options: Collection[str] = ()) -> Callable[[Callable[P, A]], Callable[P, A]]:
    """Checks the arguments of each call, and logs the warnings of its answer."""

    def declare(function: Callable[P, A]) -> Callable[P, A]:
        accepted, parameters = signature(function), parameters_of(function)

        @wraps(function)
        def call(*positional: P.args, **named: P.kwargs) -> A:
            for name in named.keys() - accepted.parameters.keys() - set(options):
                known = [*parameters, *options]
                advice = suggestion(name, known) or f" It takes: {listing(known, 50)}."
                raise InputError(f"{function.__name__} takes no option {name}.{advice}")
            given = accepted.bind(*positional, **named)
            for name, value in given.arguments.items():
                if name in parameters and value is not None:
                    given.arguments[name] = parameters[name].checked(
                        value, parameters[name].flag or flag(name)
                    )
            answer = function(*given.args, **given.kwargs)
            for warning in answer.warnings:
                log.warning(warning)
            return answer

        vars(call)["options"] = options
        return call

    return declare


def require_data(db: Any, source: Any, query: str | None) -> None:
    if db is None and source is None and query is None:
        raise InputError("Give the database with --db, or a data file with --source.")
