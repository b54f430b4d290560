"""Turns --where, --basket-where, --by, --value and --quantity into SQL on a source."""

from collections.abc import Collection, Mapping, Sequence

from sqlminer.engines.base import Engine
from sqlminer.errors import InputError, QueryError
from sqlminer.expressions import Expression
from sqlminer.names import listing, quote, suggestion
from sqlminer.options import ReadingOptions, flag
from sqlminer.reading.columns import QUANTITY, find, matching, require
from sqlminer.reading.source import Needed, Reading, Source, is_number, kind_of
from sqlminer.reading.text_values import Typed, typed

EXPRESSIONS = ("where", "basket_where", "by", "value")


class LineOptions:
    def __init__(self, engine: Engine, options: ReadingOptions) -> None:
        self._options = options
        self.expressions = {
            name: Expression(engine, text, flag(name))
            for name in EXPRESSIONS
            if (text := getattr(options, name))
        }

    def in_expressions(self, columns: Mapping[str, str], options: Sequence[str] = EXPRESSIONS) -> list[str]:
        used = [expression for option, expression in self.expressions.items() if option in options]
        names = {name for expression in used for name in expression.names}
        return [column for column in columns if column.lower() in names]

    def needed(self, source: Source) -> Needed:
        options = self._options
        named = filter(None, (options.quantity, options.label, options.roll_up, *options.group))
        found = list(filter(None, (find(name, source.columns) for name in named)))
        return Needed(
            named=list(dict.fromkeys([*found, *self.in_expressions(source.columns)])),
            spare=self.unnetted(source),
            apart=[*found, *self.in_expressions(source.columns, ("by", "value"))],
        )

    def unnetted(self, source: Source) -> list[str]:
        """The column of quantities, if there is one and --quantity does not say how to treat it."""
        found = [] if self._options.quantity else matching(QUANTITY, source.columns)
        return [name for name in found if is_number(source.columns[name]) or name in source.untyped][:1]

    def sql(self, reading: Reading, source: Source) -> tuple[dict[str, str | None], bool]:
        """Each option's SQL, and whether the quantity is a floating-point number."""
        expressions = dict(self.expressions)
        column = require(source, self._options.quantity, "--quantity") if self._options.quantity else None
        if len(expressions) == 0 and column is None:
            return dict.fromkeys((*EXPRESSIONS, "quantity")), False
        # A table's text is text, except where only a number makes sense.
        texts = [name for name, kind in source.kinds(source.columns) if kind == "text"]
        texts = texts if reading.session.reaches_files else []
        computed = {
            name: expression.computed_with(texts if name == "value" else source.untyped)
            for name, expression in expressions.items()
        }
        computed["quantity"] = [column] if column and column in texts else []
        values = typed(reading, source, list(dict.fromkeys(c for used in computed.values() for c in used)))
        found: dict[str, str | None] = dict.fromkeys((*EXPRESSIONS, "quantity"))
        readable = values.numbers | values.times
        for name, expression in expressions.items():
            found[name] = sql = expression.sql({c: readable[c] for c in computed[name] if c in readable})
            _check(reading, source, name, sql, values, computed[name], expression.names)
        if column is None:
            return found, False
        sql = values.numbers.get(column, quote(column))
        if kind_of(source.columns[column]) == "text" and not texts:
            sql = f"CAST(NULLIF(TRIM({sql}), '') AS DECIMAL(38, 12))"
        found["quantity"] = sql
        return found, kind_of(
            _check(reading, source, "quantity", sql, values, computed["quantity"])
        ) == "float"


def _check(
    reading: Reading,
    source: Source,
    name: str,
    sql: str,
    values: Typed,
    used: Sequence[str],
    names: Collection[str] = (),
) -> str:
    """The type of an option's SQL, if it suits the option."""
    option = f"{flag(name)} {getattr(reading.options, name)}"
    for column in used:
        if column in values.ambiguous:
            raise InputError(f"{option} is ambiguous. {values.ambiguous[column]}")
    why = "".join(f" {values.text[column]}" for column in used if column in values.text)
    beside = next(iter(source.columns))
    probe = reading.session.subquery("reading/probe", source=source.relation, expression=sql, column=beside)
    try:
        type_name = reading.session.columns(probe)["outcome"]
    except (QueryError, InputError) as error:
        reason = f"{why} Correct that, or use TRY_CAST." if why else f" Correct it. {error}"
        if missing := next((n for n in sorted(names) if not find(n, reading.offered)), None):
            step = (
                suggestion(missing, reading.offered)
                or f" A text takes single quotes. Columns: {listing(reading.offered)}."
            )
            reason = f" There is no column {missing}.{step}"
        raise InputError(f"{option} does not work on {source.name}.{reason}") from error
    kind = kind_of(type_name)
    if name in ("value", "quantity"):
        needed, fits = "a number", is_number(type_name) or (kind == "text" and not why and name == "value")
    elif name == "by":
        needed, fits = "a single value", kind not in ("list", "nested")
    else:
        needed, fits = "true or false", kind == "boolean" or bool(used)
    if not fits:
        step = f"{why} Correct that in {source.name}." if why else f" It gives a {type_name}. Correct it."
        raise InputError(f"{option} must give {needed} for each line.{step}")
    return type_name
