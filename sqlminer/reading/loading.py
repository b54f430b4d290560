"""Makes a file into a table of the user's own."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlminer.engines.base import OWNER_MARK
from sqlminer.errors import InputError
from sqlminer.names import quote
from sqlminer.options import ReadingOptions
from sqlminer.reading import opened
from sqlminer.reading.columns import UnclearColumnError, candidates, unused
from sqlminer.reading.layouts import to_transactions
from sqlminer.reading.source import Needed, Reading, Source
from sqlminer.reading.text_values import typed
from sqlminer.session import Session
from sqlminer.steps.relations import Relation

DEFAULT_TABLE = "transactions"


@dataclass(frozen=True)
class LoadedTable:
    """What `load` stored. A catalog has no layout, basket or item."""

    source: str
    table: str
    lines: int
    columns: dict[str, str]
    layout: str | None
    basket: list[str]
    item: list[str]
    notes: Sequence[str]
    warnings: Sequence[str]


def load_table(
    session: Session, options: ReadingOptions, into: str, table: str, replace: bool
) -> LoadedTable:
    with opened(session, options, into) as (reading, source):
        target = Target(reading, table, replace)
        lines, basket, item = as_table(reading, source, may_be_catalog=table != DEFAULT_TABLE)
    columns, layout = session.columns(lines), reading.options.layout
    return LoadedTable(
        source.name,
        table,
        target.write(lines),
        columns,
        layout,
        basket,
        item,
        reading.notes,
        reading.warnings,
    )


class Target:
    """The table to write. It is checked before the file is read."""

    def __init__(self, reading: Reading, name: str, replace: bool) -> None:
        reading.require_files("A file")
        self._session, self._replace = reading.session, replace
        *schemas, table = parts = name.split(".")
        if len(schemas) > 1 or not all(parts):
            raise InputError(f"--table takes a name or SCHEMA.NAME, not {name}.")
        schema = schemas[0] if schemas else self._session.row("reading/current_schema")["name"]
        self._schema, self._table = schema, table
        comments = {name.lower(): comment for name, comment in self._session.engine.comments(schema).items()}
        is_among_results = bool(schemas) and schema.lower() == reading.into.lower()
        if is_among_results or comments.get(table.lower(), "").startswith(OWNER_MARK):
            raise InputError(
                f"{name} is among the result tables, which a run replaces. Give another --table."
            )
        if table.lower() in comments and not replace:
            raise InputError(f"The table {name} exists. Give --replace to overwrite it, or another --table.")

    def write(self, lines: Relation) -> int:
        return self._session.create_table(self._schema, self._table, lines, self._replace)


def as_table(reading: Reading, source: Source, may_be_catalog: bool) -> tuple[Relation, list[str], list[str]]:
    """The lines with all of their columns, and the names of those that hold the basket and the item."""
    options, basket, item = reading.options, list[str](), list[str]()
    try:
        given = to_transactions(reading, source, Needed(spare=list(source.columns)))
        order = list(source.columns if reading.options.layout == "transaction" else given.source.columns)
        source, basket, item = given.source, given.basket, given.item
    except UnclearColumnError:
        has_basket, has_item = candidates(source.columns, options)
        if not may_be_catalog or has_basket or options.basket or options.layout:
            raise
        reading.notes.append("It has no basket column, and is stored as it is, for --catalog.")
        source, order = reading.store(source, source.columns), list(source.columns)
        keys = [order[0], *has_item]
    else:
        keys = [*basket, *item]
    values = typed(reading, source, [name for name in order if name in source.untyped and name not in keys])
    reading.warnings += [f"{name} is stored as text. {why}" for name, why in values.ambiguous.items()]
    casts = values.times | {name: sql for name, sql in values.numbers.items() if name not in values.codes}
    # A run must find the keys without options.
    is_plain = not basket or candidates(order, ReadingOptions()) == (basket, item)
    names = {name: name for name in order}
    if not is_plain:
        names |= {name: unused(name, order) for name in order if name.lower() in ("basket", "item")}
    table = reading.session.subquery(
        "reading/loaded",
        source=source.relation,
        keys=None if is_plain else (source.kinds(basket), source.kinds(item)),
        columns=[(casts.get(name, quote(name)), shown) for name, shown in names.items()],
    )
    return (table, basket, item) if is_plain else (table, ["basket"], ["item"])
