"""Checks the SQL that users give as options, so that an expression can be nothing else."""

from sqlminer.engines.base import Engine
from sqlminer.errors import InputError


def expression(engine: Engine, text: str, option: str) -> str:
    """One expression in the engine's dialect, as parenthesised SQL for a step."""
    # Late, because importing sqlglot takes longer than mining a small shop.
    import sqlglot
    from sqlglot import exp

    try:
        parsed = sqlglot.parse(text, read=engine.dialect)
    except (sqlglot.errors.SqlglotError, RecursionError) as error:
        reason = str(error).splitlines()[0]
        raise InputError(f"{option} is not a valid SQL expression: {text}. Correct it. {reason}") from error
    tree = parsed[0] if len(parsed) == 1 else None
    writes = (exp.Insert, exp.Update, exp.Delete, exp.Merge, exp.Command, exp.Into, exp.Placeholder)
    if not isinstance(tree, exp.Condition | exp.Interval | exp.AtTimeZone) or tree.find(*writes):
        raise InputError(f"{option} takes one SQL expression, such as quantity > 0, and not: {text}")
    return f"({engine.verbatim(tree.sql(dialect=engine.dialect, comments=False))})"
