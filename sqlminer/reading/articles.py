"""What the catalog and the source say about each article: its label and its groups."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlminer.errors import InputError
from sqlminer.names import listing, suggestion
from sqlminer.options import ReadingOptions
from sqlminer.reading.columns import find, require_scalar
from sqlminer.reading.source import Reading, Source, is_number, kind_of
from sqlminer.steps.relations import Relation, Table


def fact_options(options: ReadingOptions) -> list[tuple[str, str]]:
    """The options that name a column about articles, each with its column."""
    named = [("--label", options.label), ("--roll-up", options.roll_up)]
    return [(option, name) for option, name in named if name] + [("--group", name) for name in options.group]


@dataclass(frozen=True)
class Catalog:
    name: str
    keys: Relation
    form: str
    """How its keys are compared with the source's."""
    facts: dict[str, Table]
    """For each column that is needed: `item, fact, rivals`, with one row per item."""
    source: Source


def read_catalog(
    reading: Reading, catalog: Source, source: Source, item: Sequence[str], for_expressions: Sequence[str]
) -> Catalog:
    session = reading.session
    key = [name for name in (find(column, catalog.columns) for column in item) if name]
    if len(key) < len(item):
        if len(item) > 1:
            raise InputError(
                f"The catalog {catalog.name} needs the item's columns {listing(item)}. "
                f"Its columns: {listing(catalog.columns)}."
            )
        key = list(catalog.columns)[:1]
        reading.notes.append(f"The catalog is joined on its first column, {key[0]}.")
    named = (find(name, catalog.columns) for _, name in fact_options(reading.options))
    columns = list(dict.fromkeys([*filter(None, named), *for_expressions]))
    require_scalar(catalog, [*key, *columns], "--catalog")
    catalog = reading.store(catalog, dict.fromkeys([*key, *columns]))
    form = _form(source.columns[item[0]], catalog.columns[key[0]]) if len(item) == 1 else "same"
    rows = session.subquery(
        "reading/catalog", catalog=catalog.relation, item=catalog.kinds(key), form=form, facts=columns
    )
    facts = {
        name: session.table("reading/commonest", rows=rows, number=number, filtered=False)
        for number, name in enumerate(columns, 1)
    }
    return Catalog(catalog.name, rows, form, facts, catalog)


def with_catalog(
    reading: Reading, source: Source, item: Sequence[str], catalog: Catalog, columns: Sequence[str]
) -> Source:
    """The source with those columns of the catalog that expressions use."""
    for name in columns:
        _warn_of_disputes(reading, catalog.facts[name], name, catalog.name)
    relation = reading.session.subquery(
        "reading/with_catalog",
        source=source.relation,
        columns=list(source.columns),
        item=source.kinds(item),
        form=catalog.form,
        facts=[(name, catalog.facts[name]) for name in columns],
    )
    return replace(
        source,
        relation=relation,
        columns=source.columns | {name: catalog.source.columns[name] for name in columns},
        untyped=[*source.untyped, *(name for name in columns if name in catalog.source.untyped)],
    )


def source_facts(reading: Reading, source: Source, catalog: Source | None) -> list[str]:
    """The columns about articles that the source has. Refuses one that neither it nor the catalog has."""
    known = [*source.columns, *(catalog.columns if catalog else ())]
    found = []
    for option, name in fact_options(reading.options):
        if not find(name, known):
            place = f"Neither {source.name} nor {catalog.name} has a" if catalog else f"{source.name} has no"
            raise InputError(
                f"{place} column {name} for {option}.{suggestion(name, reading.offered)} "
                f"Columns: {listing(reading.offered)}."
                + ("" if catalog else " One from the article master needs --catalog.")
            )
        if column := find(name, source.columns):
            require_scalar(source, [column], option)
            found.append(column)
    return list(dict.fromkeys(found))


@dataclass(frozen=True)
class Articles:
    table: Table
    names: Table | None
    """Under --roll-up and --group: `item, name`, the names under which each article is mined."""
    labels: Table | None
    related: Table | None


def describe_articles(
    reading: Reading,
    keyed: Relation,
    source_name: str,
    in_source: Sequence[str],
    catalog: Catalog | None,
) -> Articles:
    """`keyed` has the columns `in_source` as `fact_1`, `fact_2` and so on."""
    session, options = reading.session, reading.options
    own = {
        name: session.table("reading/commonest", rows=keyed, number=number, filtered=bool(options.where))
        for number, name in enumerate(in_source, 1)
    }
    facts: dict[str, list[tuple[Table, bool]]] = {"label": []}
    groups = []
    for option, name in fact_options(options):
        places = [(catalog.facts, True, catalog.name)] if catalog else []
        found = [
            (tables[column], is_of_catalog, column, place)
            for tables, is_of_catalog, place in [*places, (own, False, source_name)]
            if (column := find(name, tables))
        ]
        table, _, column, place = found[0]
        if option != "--label":
            groups.append(column)
            _warn_of_disputes(reading, table, column, place)
        facts["label" if option == "--label" else f"group_{len(groups)}"] = [entry[:2] for entry in found]
    articles = session.table(
        "reading/articles",
        keyed=keyed,
        facts=list(facts.items()),
        joined=list(dict.fromkeys(place for places in facts.values() for place in places)),
        catalog=catalog and catalog.keys,
        form=catalog and catalog.form,
    )
    if catalog:
        _report_unlisted(reading, articles, catalog.name)
    names = related = labels = None
    if options.roll_up:
        names = session.table("reading/rolled_up", articles=articles, item_column="|".join(options.item))
    elif options.group:
        names = session.table("reading/grouped", articles=articles, groups=groups)
        related = session.table("reading/related", names=names)
    if options.label:
        labels = session.table(
            "reading/labels", articles=names or articles, column="name" if names else "item"
        )
    return Articles(articles, names, labels, related)


def _form(of_source: str, of_catalog: str) -> str:
    kinds = {kind_of(of_source), kind_of(of_catalog)}
    if of_source == of_catalog or kinds == {"integer"} or (is_number(of_source) and is_number(of_catalog)):
        return "same"
    # A column of integers has lost the leading zeros that the other side may have.
    return "digits" if "integer" in kinds else "text"


def _warn_of_disputes(reading: Reading, facts: Table, column: str, place: str) -> None:
    disputed, example = reading.session.first("reading/disputed", facts=facts)
    if disputed:
        reading.warnings.append(
            f"{place} has several values of {column} for {disputed:,} of its articles, such as {example}. "
            "Each got its commonest value, and of equally common ones the first in sort order."
        )


def _report_unlisted(reading: Reading, articles: Table, catalog: str) -> None:
    total, unlisted, example = reading.session.first("reading/unlisted", articles=articles)
    if unlisted:
        step = " Check that it has the same keys." if unlisted == total else ""
        reading.warnings.append(
            f"The catalog {catalog} lacks {unlisted:,} of the {total:,} articles, such as {example}. "
            f"They are kept as they are.{step}"
        )
