"""What the catalog and the source say about each article: its properties, such as a label or a group."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlminer.errors import InputError
from sqlminer.items import find_items, similar_items
from sqlminer.names import listing, suggestion
from sqlminer.reading.columns import find, property_options, require_scalar
from sqlminer.reading.context import Reading
from sqlminer.reading.source import NUMBERS, Source, kind_of
from sqlminer.reading.storing import store
from sqlminer.reading.transactions import Transactions
from sqlminer.steps.relations import Relation, Table


@dataclass(frozen=True)
class Catalog:
    source: Source
    rows: Relation
    key_form: str
    """How its keys are compared with the source's."""
    properties: dict[str, Table]
    """For each column that is needed, one value per item."""


@dataclass(frozen=True)
class Articles:
    """Each table is there only if an option asks for it."""

    names: Table | None = None
    """Under --roll-up and --group: `item, name`, the names under which each article is mined."""
    labels: Table | None = None
    related: Table | None = None
    excluded: Table | None = None


def source_properties(reading: Reading, source: Source, catalog: Source | None) -> list[str]:
    """The properties that the source has. Refuses one that neither it nor the catalog has."""
    found, known = [], reading.known_columns
    for option, name in property_options(reading.options):
        if column := find(name, source.columns):
            require_scalar(source, [column], option)
            found.append(column)
        elif not catalog or not find(name, catalog.columns):
            subject = (
                f"Neither {source.name} nor {catalog.name} has a" if catalog else f"{source.name} has no"
            )
            advice = "" if catalog else " One from the article master needs --catalog."
            raise InputError(
                f"{subject} column {name} for {option}.{suggestion(name, known)} "
                f"Columns: {listing(known)}.{advice}"
            )
    return list(dict.fromkeys(found))


def read_catalog(
    reading: Reading, catalog: Source, lines: Transactions, in_expressions: Sequence[str]
) -> Catalog:
    key = [column for name in lines.item if (column := find(name, catalog.columns))]
    if len(key) < len(lines.item):
        if len(lines.item) > 1:
            raise InputError(
                f"The catalog {catalog.name} needs the item's columns {listing(lines.item)}. "
                f"Its columns: {listing(catalog.columns)}."
            )
        key = list(catalog.columns)[:1]
        reading.notes.append(f"The catalog is joined on its first column, {key[0]}.")
    named = (find(name, catalog.columns) for _, name in property_options(reading.options))
    columns = list(dict.fromkeys([*filter(None, named), *in_expressions]))
    require_scalar(catalog, [*key, *columns], "--catalog")
    catalog = store(reading, catalog, [*key, *columns])
    form = (
        _key_form(lines.source.columns[lines.item[0]], catalog.columns[key[0]]) if len(key) == 1 else "same"
    )
    rows = reading.session.subquery(
        "reading/articles:catalog",
        catalog=catalog.relation,
        item=catalog.kinds(key),
        form=form,
        properties=columns,
    )
    return Catalog(catalog, rows, form, _commonest(reading, rows, columns, has_where=False))


def with_catalog(reading: Reading, lines: Transactions, catalog: Catalog, columns: Sequence[str]) -> Source:
    """The source with those columns of the catalog that expressions use."""
    source = lines.source
    for name in columns:
        _warn_of_conflicts(reading, catalog.source.name, name, catalog.properties[name])
    relation = reading.session.subquery(
        "reading/articles:with_catalog",
        source=source.relation,
        columns=list(source.columns),
        item=source.kinds(lines.item),
        form=catalog.key_form,
        properties=[(name, catalog.properties[name]) for name in columns],
    )
    types = {**source.columns, **{name: catalog.source.columns[name] for name in columns}}
    untyped = [*source.untyped, *(name for name in columns if name in catalog.source.untyped)]
    return replace(source, relation=relation, columns=types, untyped=untyped)


def describe_articles(
    reading: Reading, lines: Transactions, keyed: Relation, in_source: Sequence[str], catalog: Catalog | None
) -> Articles:
    """`keyed` has the columns `in_source` as `property_1`, `property_2` and so on."""
    session, options = reading.session, lines.plan.options
    if not (in_source or catalog or options.exclude):
        return Articles()
    # The catalog's value comes before the source's.
    origins = [(catalog.source.name, catalog.properties, catalog.key_form)] if catalog else []
    origins.append((lines.source.name, _commonest(reading, keyed, in_source, bool(options.where)), "same"))
    properties, joins, groups = {"label": list[Table]()}, dict[Table, str](), []
    for option, name in property_options(options):
        found = [
            (origin, column, tables[column], form)
            for origin, tables, form in origins
            if (column := find(name, tables))
        ]
        origin, column, table, _ = found[0]
        if option != "--label":
            groups.append(column)
            _warn_of_conflicts(reading, origin, column, table)
        properties["label" if option == "--label" else f"group_{len(groups)}"] = [
            table for *_, table, _ in found
        ]
        joins |= {table: form for *_, table, form in found}
    articles = session.table(
        "reading/articles:articles",
        keyed=keyed,
        properties=list(properties.items()),
        joins=list(joins.items()),
        catalog=catalog and catalog.rows,
        form=catalog and catalog.key_form,
    )
    if catalog:
        _warn_of_unlisted(reading, articles, catalog.source.name)
    names = related = labels = None
    if options.roll_up:
        names = session.table(
            "reading/articles:rolled_up", articles=articles, item_column="|".join(options.item)
        )
    elif options.group:
        names = session.table("reading/articles:grouped", articles=articles, groups=groups)
        related = session.table("reading/articles:related", names=names)
    if options.label:
        labels = session.table(
            "reading/articles:labels", articles=names or articles, column="name" if names else "item"
        )
    excluded = _excluded(reading, lines.source, articles, names) if options.exclude else None
    return Articles(names, labels, related, excluded)


def _commonest(reading: Reading, rows: Relation, columns: Sequence[str], has_where: bool) -> dict[str, Table]:
    return {
        name: reading.session.table(
            "reading/articles:commonest", rows=rows, number=number, has_where=has_where
        )
        for number, name in enumerate(columns, 1)
    }


def _key_form(of_source: str, of_catalog: str) -> str:
    kinds = {kind_of(of_source), kind_of(of_catalog)}
    if of_source == of_catalog or kinds <= set(NUMBERS):
        return "same"
    # A column of integers has lost the leading zeros that the other side may have.
    return "digits" if "integer" in kinds else "text"


def _excluded(reading: Reading, source: Source, articles: Table, names: Table | None) -> Table:
    session, given = reading.session, reading.options.exclude
    if source.is_file:
        given = tuple(unicodedata.normalize("NFC", name).strip() for name in given)
    known = session.subquery("reading/articles:excludable", articles=articles, names=names)
    excluded, unknown = find_items(session, known, given)
    # Other data need not hold what a run excluded, nor the labels by which it did.
    if unknown and "exclude" not in reading.inherited:
        advice = similar_items(session, known, unknown[0])
        reading.warnings.append(f"--exclude names {listing(unknown)}, which no line holds. {advice}")
    return excluded


def _warn_of_conflicts(reading: Reading, origin: str, column: str, commonest: Table) -> None:
    found = reading.session.row("reading/articles:conflicts", commonest=commonest)
    if found["articles"]:
        reading.warnings.append(
            f"{origin} has several values of {column} for {found['articles']:,} of its articles, such as "
            f"{found['example']}. Each got its commonest value, and of equally common ones the first in "
            "sort order."
        )


def _warn_of_unlisted(reading: Reading, articles: Table, catalog: str) -> None:
    found = reading.session.row("reading/articles:unlisted", articles=articles)
    if found["unlisted"]:
        advice = " Check that it has the same keys." if found["unlisted"] == found["articles"] else ""
        reading.warnings.append(
            f"The catalog {catalog} lacks {found['unlisted']:,} of the {found['articles']:,} articles, "
            f"such as {found['example']}. They are kept as they are.{advice}"
        )
