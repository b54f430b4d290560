"""Reads the article master. A property is a column that describes an article, such as its label or group."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlminer.errors import InputError
from sqlminer.names import listing
from sqlminer.reading.columns import find, property_options, require_scalar
from sqlminer.reading.context import Reading
from sqlminer.reading.source import NUMBERS, Source, kind_of
from sqlminer.reading.storing import store
from sqlminer.reading.transactions import Transactions
from sqlminer.steps.relations import Table


@dataclass(frozen=True)
class Properties:
    """One row per item, with the commonest values of `columns` as `property_1`, `property_2` and so on."""

    origin: str
    table: Table
    columns: Sequence[str]
    key_form: str = "same"
    """How its keys are compared with the source's."""

    def number(self, name: str) -> int:
        """The property's number, or 0 if there is none of this name."""
        column = find(name, self.columns)
        return self.columns.index(column) + 1 if column else 0

    def warn_of_conflicts(self, reading: Reading, column: str) -> None:
        found = reading.session.row(
            "reading/articles:conflicts", properties=self.table, number=self.number(column)
        )
        if found["articles"]:
            reading.warnings.append(
                f"{self.origin} has several values of {column} for {found['articles']:,} of its articles, "
                f"such as {found['example']}. Each got its commonest value, and of equally common ones the "
                "first in sort order."
            )


def join_catalog(
    reading: Reading, lines: Transactions, catalog: Source, in_expressions: Sequence[str]
) -> tuple[Source, Properties]:
    """The lines with those of the catalog's columns that expressions use, and the catalog's properties."""
    session, source, key = reading.session, lines.source, _key(reading, catalog, lines.item)
    added = [name for name in in_expressions if not find(name, source.columns)]
    named = (find(name, catalog.columns) for _, name in property_options(reading.options))
    columns = list(dict.fromkeys([*added, *filter(None, named)]))
    require_scalar(catalog, [*key, *columns], "--catalog")
    form = _key_form(source.columns[lines.item[0]], catalog.columns[key[0]]) if len(key) == 1 else "same"
    session = session.with_context(form=form)
    stored = store(reading, catalog, [*key, *columns], keys={*key, *columns} - set(added)).relation
    rows = session.subquery(
        "reading/articles:catalog", catalog=stored, item=catalog.kinds(key), properties=columns
    )
    table = session.table("reading/articles:properties", rows=rows, properties=columns, has_where=False)
    properties = Properties(catalog.name, table, columns, form)
    if not added:
        return source, properties
    for name in added:
        properties.warn_of_conflicts(reading, name)
    joined = session.subquery(
        "reading/articles:with_catalog",
        source=source.relation,
        columns=list(source.columns),
        item=source.kinds(lines.item),
        catalog=table,
        added=added,
    )
    types = {**source.columns, **{name: catalog.columns[name] for name in added}}
    untyped = [*source.untyped, *(name for name in added if name in catalog.untyped)]
    return replace(source, relation=joined, columns=types, untyped=untyped), properties


def _key(reading: Reading, catalog: Source, item: Sequence[str]) -> list[str]:
    key = [column for name in item if (column := find(name, catalog.columns))]
    if len(key) == len(item):
        return key
    if len(item) > 1:
        raise InputError(
            f"The catalog {catalog.name} needs the item's columns {listing(item)}. "
            f"Its columns: {listing(catalog.columns)}."
        )
    first = next(iter(catalog.columns))
    reading.notes.append(f"The catalog is joined on its first column, {first}.")
    return [first]


def _key_form(of_source: str, of_catalog: str) -> str:
    kinds = {kind_of(of_source), kind_of(of_catalog)}
    if of_source == of_catalog or kinds <= set(NUMBERS):
        return "same"
    # A column of integers has lost the leading zeros that the other side may have.
    return "digits" if "integer" in kinds else "text"
