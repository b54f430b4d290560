"""Makes a typer command from the functions of a module in `commands/`."""

import inspect
import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from textwrap import indent
from typing import Any

import typer

from sqlminer.cli import terminal
from sqlminer.commands import COMMANDS
from sqlminer.commands.answers import Answer
from sqlminer.commands.declaration import SHARED, Parameter, options_of, parameters_of
from sqlminer.errors import InputError
from sqlminer.options import DECLARED, flag

Function = Callable[..., Answer]


def command_for(name: str) -> Callable[..., None]:
    """The values reach the function as they were typed, and it checks them."""
    module = import_module(f"sqlminer.commands.{name}")
    functions: list[Function] = [getattr(module, function) for function in COMMANDS[name]]

    def run(json: bool, **typed: Any) -> None:
        given = {name: value for name, value in typed.items() if value not in (None, False)}
        function = _chosen(functions, given)
        terminal.show_waiting()
        answer = function(**given, **_for_a_terminal(function))
        terminal.warn(answer.warnings)
        if json:
            terminal.show_json(answer.document())
        else:
            terminal.show(answer.display())

    parameters: dict[str, inspect.Parameter] = {}
    for function in functions:
        for parameter_name, parameter in _accepted(function).items():
            is_required = all(parameter_name in _required(each) for each in functions)
            parameters.setdefault(
                parameter_name, _for_typer(function, parameter_name, parameter, is_required)
            )
    parameters["json"] = _keyword(
        "json", bool, typer.Option(False, "--json", help="Print one JSON document.")
    )
    vars(run)["__signature__"] = inspect.Signature(list(parameters.values()))
    run.__annotations__ = {name: parameter.annotation for name, parameter in parameters.items()}
    summary = (functions[0].__doc__ or "").partition("\n")[0]
    run.__doc__ = f"{summary}\n\n\b\nExamples:{indent(module.EXAMPLES, '  ')}"  # \b keeps the line breaks
    return run


def _accepted(function: Function) -> dict[str, Parameter]:
    return parameters_of(function) | {
        name: Parameter(**vars(DECLARED[name])) for name in options_of(function)
    }


def _required(function: Function) -> list[str]:
    declared = inspect.signature(function).parameters
    # A job file may name the database.
    names = [name for name in parameters_of(function) if name in declared and name != "db"]
    return [name for name in names if declared[name].default is inspect.Parameter.empty]


def _chosen(functions: Sequence[Function], given: dict[str, Any]) -> Function:
    """The last of the functions that has the arguments it requires."""
    flags = {name: found.flag or flag(name) for each in functions for name, found in _accepted(each).items()}
    fitting = [function for function in functions if all(name in given for name in _required(function))]
    if not fitting:
        missing = [flags[name] for function in functions for name in _required(function) if name not in given]
        raise InputError(f"Give {' or '.join(missing)}.")
    function = fitting[-1]
    for name in given.keys() - _accepted(function).keys():
        raise InputError(f"{flags[name]} does not go with {flags[_required(function)[-1]]}. Leave one out.")
    return function


def _for_a_terminal(function: Function) -> dict[str, Any]:
    """The arguments that only Python offers. A command's process ends with it, so it needs no copies."""
    arguments = {"progress": terminal.show_progress if sys.stderr.isatty() else None, "copy": False}
    return {
        name: value for name, value in arguments.items() if name in inspect.signature(function).parameters
    }


def _for_typer(function: Function, name: str, parameter: Parameter, is_required: bool) -> inspect.Parameter:
    if parameter.is_positional:
        return _keyword(name, str, typer.Argument(metavar=parameter.metavar, help=parameter.help))
    declared = inspect.signature(function).parameters
    default = declared[name].default if name in declared and name not in SHARED else None
    spelled = parameter.flag or flag(name)
    if default is False:
        return _keyword(name, bool, typer.Option(False, spelled, help=parameter.help))
    option = typer.Option(
        ... if is_required else None,
        spelled,
        metavar=parameter.metavar,
        help=f"{parameter.help} Default: {default}." if isinstance(default, str | int) else parameter.help,
        rich_help_panel=parameter.section,
    )
    return _keyword(name, list[str] | None if parameter.is_repeatable else str | None, option)


def _keyword(name: str, annotation: object, default: object) -> inspect.Parameter:
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation)
