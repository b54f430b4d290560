"""The rewrites that the steps need on Spark."""

import re
from types import MappingProxyType

from sqlglot import exp

from sqlminer.engines.translate import LOG_GAMMA, Node, Translator

_LARGEST_LIMIT = 2**31 - 1


class SparkTranslator(Translator):
    dialect = "spark"
    forms = MappingProxyType(
        {
            "arrayappend": "CONCAT({0}, ARRAY({1}))",
            "arraysort": "SORT_ARRAY({0})",
            "arraytostring": "ARRAY_JOIN(CAST({0} AS ARRAY<STRING>), {1})",
            # A set of codes is an array of 64-bit words, and no longer than its highest member needs.
            "bitstring_agg": "AGGREGATE(COLLECT_SET({0}),"
            " ARRAY_REPEAT(0L, COALESCE(SHIFTRIGHT(MAX({0}), 6), 0) + 1),"
            " (words, one) -> CONCAT(SLICE(words, 1, SHIFTRIGHT(one, 6)),"
            " ARRAY(words[SHIFTRIGHT(one, 6)] | SHIFTLEFT(1L, one)),"
            " SLICE(words, SHIFTRIGHT(one, 6) + 2, SIZE(words))))",
            "div": "CAST({0} AS DOUBLE) / {1}",
            "getbit": "GETBIT(COALESCE(GET({0}, SHIFTRIGHT({1}, 6)), 0L), {1} & 63)",
            "hash": "(XXHASH64({all}) & 9223372036854775807)",
            "length": "ARRAY_SIZE({0})",
            "lgamma": f"TRANSFORM(ARRAY(CAST({{0}} AS DOUBLE)), x -> {LOG_GAMMA})[0]",
            "list_reduce": "AGGREGATE({0}, {2}, {1})",
            "list_sum": "AGGREGATE({0}, 0L, (total, one) -> total + one)",
        }
    )

    def prepare(self, tree: Node) -> None:
        for window in list(tree.find_all(exp.Window)):
            if isinstance(window.this, exp.RowNumber) and not window.args.get("order"):
                _number_rows(window)
        for cte in tree.find_all(exp.CTE):
            cte.set("materialized", None)
        for select in list(tree.find_all(exp.Select)):
            _lift_windows(select)
        for limit in tree.find_all(exp.Limit):
            if limit.expression.is_int and int(limit.expression.name) > _LARGEST_LIMIT:
                limit.set("expression", exp.Literal.number(_LARGEST_LIMIT))

    def string(self, text: str) -> str:
        # Spark would fill in a ${variable} even inside quotes.
        return "'" + re.sub(r"[\\'\n\r]|\$(?=\{)", lambda found: rf"\u{ord(found[0]):04x}", text) + "'"

    def on_bracket(self, node: Node) -> str:
        members, (place,) = self.sql(node.this), node.expressions
        if isinstance(place, exp.Slice):
            first, last = self.sql(place.this), self.sql(place.expression)
            return f"SLICE({members}, {first}, GREATEST(({last}) - ({first}) + 1, 0))"
        return f"TRY_ELEMENT_AT({members}, {self.sql(place)})"

    def on_lambda(self, node: Node) -> None:
        """A member's place is counted from 0 here."""
        if isinstance(node.parent, exp.ArrayFilter) and len(node.expressions) > 1:
            place = node.expressions[1].name
            for name in list(node.this.find_all(exp.Identifier)):
                if name.name == place and not isinstance(name.parent, exp.Column):
                    name.replace(exp.Var(this=f"({place} + 1)"))


def _lift_windows(select: Node) -> None:
    """ORDER BY takes no window function here, so a subquery works it out."""
    order = select.args.get("order")
    windows = list(order.find_all(exp.Window)) if order else []
    if not windows:
        return
    keys = [f"sort_key_{place}" for place in range(len(windows))]
    for window, key in zip(windows, keys, strict=True):
        select.select(exp.alias_(window.copy(), key), copy=False)
        window.replace(exp.column(key))
    inner = [name for name in select.args if name not in ("order", "limit", "offset")]
    keyed = exp.Select(**{name: select.args.pop(name) for name in inner})
    select.select(exp.Var(this=f"* EXCEPT ({', '.join(keys)})"), copy=False)
    select.from_(keyed.subquery("keyed", copy=False), copy=False)


def _number_rows(window: Node) -> None:
    """ROW_NUMBER needs an order here."""
    select = window.parent_select
    # By the other columns, so that a subquery which Spark runs twice numbers its rows alike.
    keys = [other.unalias() for other in select.expressions if isinstance(other.unalias(), exp.Column)]
    keys = [key.copy() for key in keys if not key.is_star] or [exp.null()]
    window.set("order", exp.Order(expressions=[exp.Ordered(this=key, nulls_first=True) for key in keys]))
