"""Finds the parts of --where that another database decides exactly as DuckDB would."""

import re
from collections.abc import Mapping

from sqlglot import exp

from sqlminer.engines.remote.database import RemoteDatabase
from sqlminer.reading.columns import find
from sqlminer.reading.source import NUMBERS, kind_of

_EQUALITIES = (exp.EQ, exp.NEQ, exp.In, exp.NullSafeEQ, exp.NullSafeNEQ)
_COMPARISONS = (*_EQUALITIES, exp.GT, exp.GTE, exp.LT, exp.LTE, exp.Between)


def pushed_down(
    database: RemoteDatabase, condition: exp.Expr, types: Mapping[str, str]
) -> tuple[list[str], bool]:
    """Those parts in its dialect, and whether they are all. Each compares columns with constants."""
    tree = condition.unnest()
    parts = list(tree.flatten()) if isinstance(tree, exp.And) else [tree]
    exact = [
        f"({part.sql(database.dialect, comments=False)})"
        for part in parts
        if _made_exact(database, part, types)
    ]
    return exact, len(exact) == len(parts)


def _made_exact(database: RemoteDatabase, node: exp.Expr, types: Mapping[str, str]) -> bool:
    """Rewrites the condition's columns and dates for that database, and tells whether all of it could be."""
    if isinstance(node, exp.And | exp.Or | exp.Not | exp.Paren):
        return all(_made_exact(database, part, types) for part in list(node.iter_expressions()))
    column, *constants = node.iter_expressions() if isinstance(node, (*_COMPARISONS, exp.Is)) else (None,)
    if (
        not isinstance(column, exp.Column)
        or column is not node.this
        or column.table
        or not (name := find(column.name, types))
    ):
        return False
    kind, sql = kind_of(types[name]), database.name(name)
    if isinstance(node, exp.Is):
        fits = isinstance(node.expression, exp.Null)
    elif kind == "text":
        sql = database.sql("remote:exact_text", column=sql)
        # SQLite's texts may be numbers or dates, which are not in their order.
        fits = bool(sql) and (isinstance(node, _EQUALITIES) or not database.has_loose_types)
        unsafe = r"\\|^\d{4}-\d\d-" if database.has_loose_types else r"\\"
        fits = fits and all(one.is_string and not re.search(unsafe, one.name) for one in constants)
    elif types[name] in ("DATE", "TIMESTAMP"):
        days = [one.this if isinstance(one, exp.Cast) else one for one in constants]
        fits = all(day.is_string and re.fullmatch(r"\d{4}-\d\d-\d\d", day.name) for day in days)
        for one, day in zip(constants, days, strict=True):
            # The one form that every server reads alike.
            one.replace(exp.Literal.string(day.name.replace("-", "")))
    else:
        are_exact = all(one.is_int or (one.is_number and kind != "float") for one in constants)
        fits = kind in NUMBERS and are_exact
    column.replace(exp.Var(this=sql))
    return fits
