"""Checks the SQL that users give as options, so that an expression or a query can be nothing else.

sqlglot is imported late, because that takes longer than mining a small shop.
"""

import logging
import re
from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING, Protocol

from sqlminer.engines.base import Engine
from sqlminer.errors import InputError

if TYPE_CHECKING:
    from sqlglot import exp

# It logs the statements that it does not know, which would reach stderr beside our own message.
logging.getLogger("sqlglot").addHandler(logging.NullHandler())


class Dialect(Protocol):
    """An engine, or the database behind --from."""

    dialect: str

    def verbatim(self, sql: str) -> str: ...


class Expression:
    """One expression in the engine's dialect. `is_number` says that it must give a number."""

    def __init__(self, engine: Engine, text: str, option: str, is_number: bool = False) -> None:
        from sqlglot import exp

        self.is_number, self._engine = is_number, engine
        tree = _parse(engine, text, option, "SQL expression")
        if not isinstance(
            tree, exp.Condition | exp.Interval | exp.AtTimeZone | exp.Dot | exp.Subquery
        ) or any(
            not node.find_ancestor(exp.Select, exp.Any, exp.In)
            for node in tree.find_all(exp.Explode, exp.Unnest, exp.Columns)
        ):
            raise InputError(f"{option} takes one SQL expression, such as quantity > 0, and not: {text}")
        self.tree = tree

    @property
    def names(self) -> set[str]:
        """Every name in it, in lower case. Its columns are among them."""
        from sqlglot import exp

        return {node.name.lower() for node in self.tree.find_all(exp.Identifier)}

    def computed_with(self, columns: Collection[str]) -> list[str]:
        """Those of the columns that it uses as something other than text."""
        used = {node.name.lower() for node in self._operands(self.tree)}
        return [name for name in columns if name.lower() in used]

    def ordered_by_date(self) -> set[str]:
        """The columns, in lower case, that it holds to be before or after a date."""
        from sqlglot import exp

        return {
            part.name.lower()
            for node in self.tree.find_all(exp.LT, exp.LTE, exp.GT, exp.GTE, exp.Between)
            if any(map(_is_date, node.iter_expressions()))
            for part in node.iter_expressions()
            if isinstance(part, exp.Column)
        }

    def sql(self, typed: Mapping[str, str] | None = None) -> str:
        """Parenthesised SQL for a step. `typed` has the SQL to use where it computes with a text column."""
        from sqlglot import exp

        replacements = {name.lower(): sql for name, sql in (typed or {}).items()}
        tree = exp.Paren(this=self.tree.copy())
        for node in self._operands(tree):
            if node.name.lower() in replacements:
                node.replace(exp.Var(this=replacements[node.name.lower()]))
        return f"({self._engine.verbatim(tree.this.sql(dialect=self._engine.dialect, comments=False))})"

    def _operands(self, tree: "exp.Expr") -> "list[exp.Column]":
        from sqlglot import exp

        columns = [node for node in tree.find_all(exp.Column) if not node.find_ancestor(exp.Select)]
        return [node for node in columns if not _is_used_as_text(node, self.is_number)]


def expression(engine: Engine, text: str, option: str) -> str:
    """One expression in the engine's dialect, as parenthesised SQL for a step."""
    return Expression(engine, text, option).sql()


def quoted_column(engine: Engine, name: str) -> str:
    """A column's name as an expression in the engine's dialect."""
    from sqlglot import exp

    return exp.column(name, quoted=True).sql(dialect=engine.dialect)


def query(engine: Dialect, text: str) -> str:
    """One SELECT as a subquery."""
    import sqlglot
    from sqlglot import exp

    tree = _parse(engine, text, "--query", "SELECT")
    if not isinstance(tree, exp.Query):
        raise InputError(f"--query takes one SELECT and nothing else, not: {text}")
    tokens = sqlglot.tokenize(text, read=engine.dialect)
    end = [token.end for token in tokens if token.token_type != sqlglot.TokenType.SEMICOLON][-1]
    return f"({engine.verbatim(text[: end + 1])}\n)"


def _parse(engine: Dialect, text: str, option: str, kind: str) -> "exp.Expr | None":
    """The tree, if the text is one statement that writes nothing."""
    import sqlglot
    from sqlglot import exp

    try:
        parsed = sqlglot.parse(text, read=engine.dialect)
    except Exception as error:  # on nonsense it raises more than its own errors
        reason = re.sub(r" for <class .*?>", "", (str(error).splitlines() or [""])[0])
        raise InputError(f"{option} is not a valid {kind}: {text}. Correct it. {reason}") from error
    trees = [tree for tree in parsed if tree and not isinstance(tree, exp.Semicolon)]
    writes = (exp.Insert, exp.Update, exp.Delete, exp.Merge, exp.Command, exp.Into, exp.Placeholder)
    return trees[0] if len(trees) == 1 and parsed[0] and not trees[0].find(*writes) else None


def _is_date(node: "exp.Expr") -> bool:
    return node.is_string and bool(re.match(r"\d{4}-\d\d-\d\d", node.name))


def _is_used_as_text(node: "exp.Expr", whole_is_number: bool) -> bool:
    from sqlglot import exp

    parent = node.parent
    if parent is None:
        return not whole_is_number
    if isinstance(parent, exp.Cast):
        return parent.to.is_type(*exp.DataType.TEXT_TYPES)
    if isinstance(parent, exp.Window | exp.Is):
        return (
            node.arg_key != "this" or isinstance(parent, exp.Is) or _is_used_as_text(parent, whole_is_number)
        )
    others = [other for other in parent.iter_expressions() if other is not node]
    if isinstance(parent, exp.Case) and node.arg_key == "this":
        return any(branch.this.is_string for branch in parent.args["ifs"])
    beside_text = any(other.is_string and not _is_date(other) for other in others)
    if isinstance(parent, exp.EQ | exp.NEQ | exp.In | exp.NullSafeEQ | exp.NullSafeNEQ):
        return beside_text
    if isinstance(parent, exp.Paren | exp.Coalesce | exp.Nullif | exp.Max | exp.Min):
        is_beside_number = any(other.is_number for other in others)
        return beside_text or (not is_beside_number and _is_used_as_text(parent, whole_is_number))
    return parent.key in _TEXT_OPERATIONS and node.arg_key in ("this", "expression", "expressions")


_TEXT_OPERATIONS = {
    *("like", "ilike", "similarto", "glob", "dpipe", "concat", "concatws", "lower", "upper", "left", "right"),
    *("substring", "trim", "length", "startswith", "endswith", "contains", "replace", "split", "splitpart"),
    *("strtotime", "strtodate", "strposition", "pad", "bracket", "regexplike", "regexpfullmatch"),
    *("regexpextract", "regexpreplace", "md5", "reverse"),
}
