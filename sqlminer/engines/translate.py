"""Translates a step from the dialect of `sql/`, DuckDB's, into an engine's own.

sqlglot does most of it. What it would pass on unchanged or with another meaning, an engine rewrites.
"""

import os
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Any, ClassVar

import sqlglot
from sqlglot import exp

from sqlminer.errors import QueryError

Node = Any  # the arguments of sqlglot's nodes are untyped

# Stirling's series, taken at x + 8 where it is exact to the last digits, and stepped back down.
LOG_GAMMA = (
    "(x + 7.5) * LN(x + 8) - (x + 8) + 0.9189385332046727"
    " + (1 - (1 - (1 - (1 - 140 / (99 * (x + 8) * (x + 8))) * 0.75 / ((x + 8) * (x + 8)))"
    " * 2 / (7 * (x + 8) * (x + 8))) / (30 * (x + 8) * (x + 8))) / (12 * (x + 8))"
    " - LN(x * (x + 1) * (x + 2) * (x + 3) * (x + 4) * (x + 5) * (x + 6) * (x + 7))"
)
# Neither engine has unsigned integers. A word of 64 bits is a signed one that wraps.
_TYPES = {exp.DataType.Type.UBIGINT: "BIGINT"}


class Translator(ABC):
    """A rewrite is found by the function's name, or by that of sqlglot's class for the node."""

    dialect: ClassVar[str]
    forms: ClassVar[Mapping[str, str]]
    """Rewrites that only rearrange the arguments. Any other is a method `on_<name>`."""

    def __init__(self) -> None:
        self._token = f"verbatim_{os.urandom(6).hex()}_"
        self._verbatim: list[str] = []

    def verbatim(self, sql: str) -> str:
        """A name that stands in for the text until the translation is done."""
        self._verbatim.append(sql)
        return f"{self._token}{len(self._verbatim) - 1}"

    def translate(self, select: str, relations: Mapping[str, str], pretty: bool = False) -> str:
        """`relations` has the engine's SQL for those work tables that do not go by their own name."""
        try:
            tree: Node = sqlglot.parse_one(select, read="duckdb")
            if not pretty:
                for node in tree.walk():
                    node.comments = None
            self.prepare(tree)
            for node in reversed(list(tree.dfs())):
                if isinstance(node, exp.Table) and not node.db and node.name in relations:
                    node.set("alias", node.args.get("alias") or exp.TableAlias(this=node.this.copy()))
                    node.set("this", exp.Var(this=relations[node.name]))
                elif (text := self._rewritten(node)) is not None:
                    node.replace(exp.Var(this=text)).add_comments(node.comments)
            translated = self.sql(tree, pretty)
        except sqlglot.errors.SqlglotError as error:
            raise QueryError(f"A step has no form in {self.dialect}: {error}") from error
        return re.sub(rf"{self._token}(\d+)", lambda found: self._verbatim[int(found[1])], translated)

    def sql(self, node: Node, pretty: bool = False) -> str:
        return str(node.sql(self.dialect, pretty=pretty, unsupported_level=sqlglot.ErrorLevel.RAISE))

    @abstractmethod
    def prepare(self, tree: Node) -> None:
        """Make the changes that depend on more than one node."""

    @abstractmethod
    def string(self, text: str) -> str:
        """A constant that stays text under any setting of the server."""

    def on_literal(self, node: Node) -> str | None:
        return self.string(node.this) if node.is_string and re.search(r"[\\\n\r$']", node.this) else None

    def on_datatype(self, node: Node) -> None:
        if node.this in _TYPES:
            node.replace(exp.DataType.build(_TYPES[node.this]))

    def parts(self, function: Node) -> list[str]:
        """A lambda's parameters, then its body."""
        return [self.sql(part) for part in [*function.expressions, function.this]]

    def _rewritten(self, node: Node) -> str | None:
        is_call = isinstance(node, exp.Anonymous)
        name = node.name.lower() if is_call else node.key
        if name in self.forms:
            arguments = node.expressions if is_call else list(node.iter_expressions())
            texts = [self.sql(argument) for argument in arguments]
            return self.forms[name].format(*texts, all=", ".join(texts))
        rewrite: Callable[[Node], str | None] | None = getattr(self, f"on_{name}", None)
        return rewrite(node) if rewrite else None
