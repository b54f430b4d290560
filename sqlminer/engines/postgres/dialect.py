"""The rewrites that the steps need on PostgreSQL."""

from types import MappingProxyType

from sqlglot import exp

from sqlminer.engines.translate import LOG_GAMMA, Node, Translator
from sqlminer.names import literal

# Gives text the order of its code points. PostgreSQL drops the clause for a type without collation.
_BY_CODE_POINT = 'COALESCE({0}, NULL COLLATE "C")'


class PostgresTranslator(Translator):
    dialect = "postgres"
    forms = MappingProxyType(
        {
            "arraytostring": "ARRAY_TO_STRING(CAST({0} AS TEXT[]), {1})",  # without a char(n)'s padding
            "bit_count": "BIT_COUNT(CAST({0} AS BIT(64)))",
            # These five are not DuckDB's. They serve the steps under sql/engines/postgres.
            "sorted_set": "ARRAY_REMOVE(ARRAY_AGG(DISTINCT {0} ORDER BY {0}), NULL)",
            "members_below": "({0})[1:WIDTH_BUCKET({1} - 1, {0})]",
            "bit_string_count": "BIT_COUNT({0})",
            "first_bits": "SUBSTRING({0} FROM 1 FOR CAST({1} AS INT))",
            "word_in_block": "(CAST(CAST({0} AS BIT(64)) AS BIT({2})) >> CAST(64 * ({1}) AS INT))",
            "bitwiseleftshift": "({0} << CAST({1} AS INT))",
            "bitstring_agg": "(SELECT CAST(STRING_AGG(CASE WHEN member IS NULL THEN '0' ELSE '1' END,"
            " '' ORDER BY n) AS VARBIT)\n  FROM (SELECT ARRAY_AGG(DISTINCT {0}) AS codes) AS gathered"
            "\n  CROSS JOIN UNNEST(codes) AS member RIGHT JOIN GENERATE_SERIES({1}, {2}) AS n ON n = member)",
            # A result too small for a float is an error here, not 0.
            "exp": "COALESCE(EXP(NULLIF(GREATEST({0}, -745), -745)), 0)",
            "hash": "(HASHTEXTEXTENDED(CAST(ROW({all}) AS TEXT), 0) & 9223372036854775807)",
            "intdiv": "(CAST({0} AS BIGINT) / CAST({1} AS BIGINT))",
            "length": "CARDINALITY({0})",
            "lgamma": f"(SELECT {LOG_GAMMA} FROM (SELECT CAST({{0}} AS FLOAT8) AS x OFFSET 0) AS argument)",
            "list_sum": "(SELECT CAST(SUM(one) AS BIGINT) FROM UNNEST({0}) AS one)",
            "round": "CAST(ROUND(CAST({0} AS NUMERIC), {1}) AS FLOAT8)",
            "split": "STRING_TO_ARRAY({0}, {1})",
        }
    )

    def prepare(self, tree: Node) -> None:
        for select in tree.find_all(exp.Select):
            # The planner would copy a list's subquery into every place that uses its column.
            is_costly = any(column.find(exp.Lambda) for column in select.expressions)
            if is_costly and isinstance(select.parent, exp.Subquery) and not select.args.get("offset"):
                select.offset(0, copy=False)
            _spell_out_order(select)

    def string(self, text: str) -> str:
        escaped = text.replace("\\", "\\\\").replace("\n", "\\n").replace("\r", "\\r")
        return literal(text) if escaped == text else "E" + literal(escaped)

    def on_ordered(self, node: Node) -> None:
        query = node.parent.parent
        by_output = isinstance(query, exp.SetOperation) or query.args.get("distinct")
        if not by_output and not isinstance(node.this, exp.Literal):
            self._by_code_point(node.this)

    def on_min(self, node: Node) -> None:
        self._by_code_point(node.this)

    on_max = on_min

    def on_arraysort(self, node: Node) -> str:
        order = _BY_CODE_POINT.format("member")
        return f"ARRAY(SELECT member FROM UNNEST({self.sql(node.this)}) AS member ORDER BY {order})"

    def on_arrayfilter(self, node: Node) -> str:
        *names, condition = self.parts(node.expression)
        # In a SELECT list, UNNEST does not store its rows first.
        members = f"UNNEST({self.sql(node.this)})"
        members = f"{members} WITH ORDINALITY" if names[1:] else f"(SELECT {members})"
        return f"ARRAY(SELECT {names[0]} FROM {members} AS listed ({', '.join(names)}) WHERE {condition})"

    def on_list_reduce(self, node: Node) -> str:
        members, function, start = node.expressions
        total, member, step = self.parts(function)
        return (
            f"(WITH RECURSIVE folded (turn, {total}, members) AS (\n"
            f"  SELECT 1, {self.sql(start)}, {self.sql(members)}\n"
            f"  UNION ALL SELECT turn + 1, {step}, members\n"
            f"  FROM folded, LATERAL (SELECT members[turn] AS {member}) AS taken"
            " WHERE turn <= CARDINALITY(members)\n"
            f") SELECT {total} FROM folded WHERE turn > CARDINALITY(members))"
        )

    def on_generateseries(self, node: Node) -> str | None:
        return None if isinstance(node.parent, exp.Table) else f"ARRAY(SELECT {self.sql(node.copy())})"

    def on_nullsafeeq(self, node: Node) -> str | None:
        """A join can hash arrays, in which NULL equals NULL. The CASE gives both sides one type."""
        if not isinstance(node.find_ancestor(exp.Join, exp.Select), exp.Join):
            return None
        left, right = self.sql(node.this), self.sql(node.expression)
        return " = ".join(
            f"ARRAY[CASE WHEN {side} THEN {left} ELSE {right} END]" for side in ("TRUE", "FALSE")
        )

    def _by_code_point(self, key: Node) -> None:
        key.replace(exp.Var(this=_BY_CODE_POINT.format(self.sql(key))))


def _spell_out_order(select: Node) -> None:
    """ORDER BY takes an output column's name only on its own, not inside an expression."""
    order = select.args.get("order")
    if not order or select.args.get("distinct"):
        return
    outputs = {column.output_name: column.unalias() for column in select.expressions}
    for key in [ordered.this for ordered in order.expressions]:
        if isinstance(key, exp.Column) and not key.table and key.name in outputs:
            key.replace(exp.paren(outputs[key.name]))
