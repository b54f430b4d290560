"""Gives each article its label and its groups, from the catalog and the source."""

import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from sqlminer.errors import InputError
from sqlminer.items import find_items, similar_items
from sqlminer.names import listing, suggestion
from sqlminer.reading.catalog import Properties
from sqlminer.reading.columns import find, named_column, property_options, require_scalar
from sqlminer.reading.context import Reading
from sqlminer.reading.source import Source
from sqlminer.reading.transactions import Transactions
from sqlminer.steps.relations import Relation, Table

# A key of up to so many digits fits the type.
_SAFE_DIGITS = {"SMALLINT": 4, "INTEGER": 9, "BIGINT": 18}


@dataclass(frozen=True)
class Articles:
    """Each table is there only if an option asks for it."""

    names: Table | None = None
    """Under --roll-up and --group: `item, name`, the names under which each article is mined."""
    labels: Table | None = None
    related: Table | None = None
    excluded: Table | None = None
    shelves: Relation | None = None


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


def describe_articles(
    reading: Reading,
    lines: Transactions,
    keyed: Relation,
    in_source: Sequence[str],
    catalog: Properties | None,
) -> Articles:
    """`keyed` has the columns `in_source` as `property_1`, `property_2` and so on."""
    session, options = reading.session, lines.plan.options
    if not (in_source or catalog or options.exclude):
        return Articles()
    table = session.table(
        "reading/articles:properties", rows=keyed, properties=in_source, has_where=bool(options.where)
    )
    own = Properties(lines.source.name, table, in_source)
    wanted, groups = {"label": options.label or ""}, []
    for name in (*options.roll_up, *options.group):
        origin = catalog if catalog and catalog.number(name) else own
        groups.append(origin.columns[origin.number(name) - 1])
        origin.warn_of_conflicts(reading, groups[-1])
        wanted[f"group_{len(groups)}"] = name
    wanted["shelf"] = "".join(named_column(options.shelf))
    numbered = [(alias, catalog and catalog.number(name), own.number(name)) for alias, name in wanted.items()]
    articles = session.table(
        "reading/articles:articles",
        own=own.table,
        catalog=catalog and catalog.table,
        form=catalog and catalog.key_form,
        wanted=numbered,
    )
    if catalog:
        _warn_of_unlisted(reading, articles, catalog.origin)
    names = related = None
    if options.roll_up:
        columns = [(alias, "text") for alias in wanted if alias.startswith("group_")]
        names = session.table(
            "reading/articles:rolled_up", articles=articles, item_columns=options.item, group_columns=columns
        )
    elif options.group:
        names = session.table("reading/articles:grouped", articles=articles, groups=groups)
        related = session.table("reading/articles:related", names=names)
    labels = (
        session.table("reading/articles:labels", articles=articles, names=names) if options.label else None
    )
    excluded = _excluded(reading, lines.source, articles, names) if options.exclude else None
    shelves = None
    if (catalog or wanted["shelf"]) and not options.roll_up:
        shelves = _shelves(reading, articles, catalog, excluded, wanted)
    return Articles(names, labels, related, excluded, shelves)


def _shelves(
    reading: Reading,
    articles: Table,
    catalog: Properties | None,
    excluded: Table | None,
    wanted: Mapping[str, str],
) -> Relation:
    """The catalog's other articles are added where their keys can be given the type of the source's."""
    session = reading.session
    item_type = session.columns(articles)["item"]
    listed_type = session.columns(catalog.table)["item"] if catalog else ""
    digits = 0 if listed_type == item_type or item_type == "VARCHAR" else _SAFE_DIGITS.get(item_type)
    return session.subquery(
        "reading/articles:shelves",
        articles=articles,
        catalog=catalog.table if catalog and digits is not None else None,
        form=catalog and catalog.key_form,
        numbers=catalog and {alias: catalog.number(wanted[alias]) for alias in ("label", "shelf")},
        item_type=item_type,
        digits=digits,
        excluded=excluded,
        as_text=bool(reading.options.group),
    )


def _excluded(reading: Reading, source: Source, articles: Table, names: Table | None) -> Table:
    session, given = reading.session, reading.options.exclude
    if source.is_file:
        given = tuple(unicodedata.normalize("NFC", name).replace("\xa0", " ").strip() for name in given)
    known = session.subquery("reading/articles:excludable", articles=articles, names=names)
    excluded, unknown = find_items(session, known, given)
    # Other data need not hold what a run excluded, nor the labels by which it did.
    if unknown and "exclude" not in reading.inherited:
        advice = similar_items(session, known, unknown[0])
        reading.warnings.append(f"--exclude names {listing(unknown)}, which no line holds. {advice}")
    return excluded


def _warn_of_unlisted(reading: Reading, articles: Table, catalog: str) -> None:
    found = reading.session.row("reading/articles:unlisted", articles=articles)
    if found["unlisted"]:
        advice = " Check that it has the same keys." if found["unlisted"] == found["articles"] else ""
        reading.warnings.append(
            f"The catalog {catalog} lacks {found['unlisted']:,} of the {found['articles']:,} articles, "
            f"such as {found['example']}. They are kept as they are.{advice}"
        )
