"""Turns --where, --basket-where, --by, --value and --quantity into SQL on a source."""

from collections.abc import Iterable, Mapping, Sequence

from sqlminer.engines.base import Engine
from sqlminer.errors import InputError, QueryError
from sqlminer.expressions import Expression
from sqlminer.names import listing, quote, suggestion
from sqlminer.options import ReadingOptions, flag
from sqlminer.reading.columns import QUANTITY, find, matching, property_options, require
from sqlminer.reading.context import Reading
from sqlminer.reading.formats import Format, Holds, measure_formats
from sqlminer.reading.planning import OtherColumns
from sqlminer.reading.source import NESTED, NUMBERS, Source, kind_of

_EXPRESSIONS = ("where", "basket_where", "by", "value")


class LineOptions:
    """`marks` are further conditions by the names of their options. They drop no line."""

    def __init__(self, engine: Engine, options: ReadingOptions, marks: Mapping[str, str]) -> None:
        self._options, self.marks = options, list(marks)
        self._texts = {name: text for name in _EXPRESSIONS if (text := getattr(options, name))} | dict(marks)
        self._expressions = {
            name: Expression(engine, text, flag(name), is_number=name == "value")
            for name, text in self._texts.items()
        }

    def in_expressions(self, columns: Iterable[str], options: Sequence[str] = ()) -> list[str]:
        used = [
            expression for option, expression in self._expressions.items() if option in options or not options
        ]
        names = {name for expression in used for name in expression.names}
        return [column for column in columns if column.lower() in names]

    def other_columns(self, source: Source) -> OtherColumns:
        names = [self._options.quantity, *(name for _, name in property_options(self._options))]
        named = [column for name in names if name and (column := find(name, source.columns))]
        return OtherColumns(
            required=[*named, *self.in_expressions(source.columns)],
            optional=self.ignored_quantity(source),
            reserved=[*named, *self.in_expressions(source.columns, ("by", "value"))],
            properties=[name for name in named if not find(name, [self._options.quantity or ""])],
        )

    def ignored_quantity(self, source: Source) -> list[str]:
        """The column of quantities, if there is one and --quantity is not given."""
        found = [] if self._options.quantity else matching(QUANTITY, source.columns)
        return [name for name in found if source.kind(name) in NUMBERS or name in source.untyped][:1]

    def sql(self, reading: Reading, source: Source) -> tuple[dict[str, str], bool]:
        """Each option's SQL, empty if it is not given, and whether the quantity is a float."""
        quantity = self._options.quantity and require(source, self._options.quantity, "--quantity")
        # A table's text is text, except where only a number makes sense.
        texts = [
            name for name in source.columns if source.kind(name) == "text" and reading.session.reaches_files
        ]
        operands = {
            name: expression.computed_with(texts if expression.is_number else source.untyped)
            for name, expression in self._expressions.items()
        } | {"quantity": [name for name in texts if name == quantity]}
        formats = measure_formats(
            reading, source, sorted({name for used in operands.values() for name in used})
        )
        found = dict.fromkeys((*_EXPRESSIONS, "quantity"), "")
        for name, expression in self._expressions.items():
            for column in operands[name]:
                if formats[column].holds is Holds.TEXT and column.lower() in expression.ordered_by_date():
                    raise InputError(
                        f"{flag(name)} would compare {column} as text. {_no_dates(column)} Correct them, or "
                        "convert the column with TRY_CAST or TRY_STRPTIME."
                    )
            found[name] = expression.sql({c: formats[c].sql for c in operands[name] if formats[c].sql})
            _check(
                reading,
                source,
                name,
                self._texts[name],
                found[name],
                [formats[c] for c in operands[name]],
                expression.names,
            )
        if not quantity:
            return found, False
        used = [formats[name] for name in operands["quantity"]]
        if used:
            found["quantity"] = used[0].sql or quote(quantity)
        elif source.kind(quantity) == "float":
            found["quantity"] = f"NULLIF({quote(quantity)}, CAST('NaN' AS FLOAT))"
        elif source.kind(quantity) == "text":
            found["quantity"] = _plain_cast(reading, quantity, "DECIMAL(38, 12)")
        else:
            found["quantity"] = quote(quantity)
        return found, _check(reading, source, "quantity", quantity, found["quantity"], used) == "float"


def time_sql(reading: Reading, source: Source, name: str) -> str:
    """Reads the column as timestamps. Empty if it holds none, and was only recognised by its name."""
    if source.kind(name) == "date":
        return f"CAST({quote(name)} AS TIMESTAMP)"
    problem = f"The column {name} is a {source.columns[name]}."
    is_required = reading.options.time or reading.options.window
    if source.kind(name) == "integer":
        return reading.session.query("reading/measure:compact_date", column=name).sql
    if source.kind(name) == "text" and is_required and not reading.session.reaches_files:
        return _plain_cast(reading, name, "TIMESTAMP")
    if source.kind(name) == "text" and reading.session.reaches_files:
        found = measure_formats(reading, source, [name])[name]
        if found.as_time:
            return f"CAST({found.as_time} AS TIMESTAMP)"
        problem = found.problem if found.holds is Holds.AMBIGUOUS_DATES else _no_dates(name)
    if is_required:
        raise InputError(
            f"--time needs dates or timestamps. {problem} Correct that, or convert it with run --query."
        )
    reading.notes.append(f"Old purchases count as much as new ones, since {name} cannot be read as dates.")
    return ""


def _no_dates(column: str) -> str:
    return f"Not all values of {column} are valid dates in one known form, such as 2026-01-31."


def _plain_cast(reading: Reading, column: str, type_name: str) -> str:
    return reading.session.query("reading/measure:plain_cast", column=column, type=type_name).sql


def _check(
    reading: Reading,
    source: Source,
    name: str,
    text: str,
    sql: str,
    formats: Sequence[Format],
    names: Iterable[str] = (),
) -> str:
    """The kind of value that an option's SQL gives, if it suits the option. `formats` are of its operands."""
    session, known, option = reading.session, reading.known_columns, f"{flag(name)} {text}"
    for found in formats:
        if found.is_ambiguous:
            raise InputError(f"{option} is ambiguous. {found.problem}")
    problems = " ".join(found.problem for found in formats if found.problem)
    probe = session.subquery(
        "reading/lines:probe", source=source.relation, expression=sql, column=next(iter(source.columns))
    )
    try:
        type_name = session.columns(probe)["outcome"]
    except (QueryError, InputError) as error:
        advice = f"{problems} Correct that, or use TRY_CAST." if problems else f"Correct it. {error}"
        if missing := min((name for name in names if not find(name, known)), default=""):
            similar = suggestion(missing, known) or f" A text takes single quotes. Columns: {listing(known)}."
            advice = f"There is no column {missing}.{similar}"
        raise InputError(f"{option} does not work on {source.name}. {advice}") from error
    kind = kind_of(type_name)
    if name in ("value", "quantity"):
        needed, fits = "a number", kind in NUMBERS or (name == "value" and kind == "text" and not problems)
    elif name == "by":
        needed, fits = "a single value", kind not in NESTED
    else:
        needed, fits = "true or false", kind == "boolean" or bool(formats)
    if not fits:
        advice = (
            f"{problems} Correct that in {source.name}."
            if problems
            else f"It gives a {type_name}. Correct it."
        )
        raise InputError(f"{option} must give {needed} for each line. {advice}")
    return kind
