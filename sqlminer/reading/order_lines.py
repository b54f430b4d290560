"""Applies the order-line options to a source in transaction format, and accounts for every line."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from unicodedata import normalize

from sqlminer.errors import InputError, QueryError
from sqlminer.names import listing
from sqlminer.options import Span, flag
from sqlminer.reading.articles import describe_articles, source_properties
from sqlminer.reading.catalog import join_catalog
from sqlminer.reading.context import Reading
from sqlminer.reading.line_options import LineOptions, time_sql
from sqlminer.reading.lines import Lines
from sqlminer.reading.source import Source
from sqlminer.reading.transactions import Transactions
from sqlminer.reading.window import recent_baskets
from sqlminer.session import Session
from sqlminer.steps.relations import Relation, Table

_FILTERS = ("where", "basket_where", "window", "exclude", "quantity")


def order_lines(
    reading: Reading, given: Transactions, line_options: LineOptions, catalog_source: Source | None
) -> Lines:
    options, source, catalog = given.plan.options, given.source, None
    filters = [name for name in _FILTERS if getattr(options, name)]
    properties = source_properties(reading, source, catalog_source)
    if catalog_source:
        in_expressions = line_options.in_expressions(catalog_source.columns)
        source, catalog = join_catalog(reading, given, catalog_source, in_expressions)
    sql, is_float = line_options.sql(reading, source)
    ignored_quantity = line_options.ignored_quantity(given.source)
    time = "".join(time_sql(reading, source, name) for name in given.plan.time(reading.options))
    if options.window and not time:
        raise InputError("--window needs to know when each basket was bought. Name that column with --time.")
    session = reading.session.with_context(
        time=time,
        filters=filters,
        marks=[(name, sql[name]) for name in line_options.marks],
        has_value=bool(options.value),
        customer=source.kinds(given.plan.customer),
        ignored_quantity=source.kinds(ignored_quantity),
    )
    lines = keyed = _keyed(session, replace(given, source=source), sql, properties)
    articles = describe_articles(reading, given, keyed, properties, catalog)
    if filters:
        chosen = options.basket_where and session.table("reading/lines:chosen_baskets", keyed=keyed)
        netted = options.quantity and session.table("reading/lines:netted", keyed=keyed, is_float=is_float)
        recent = options.window and recent_baskets(reading, session, keyed, Span.of(options.window))
        lines = (session.table if chosen or recent or netted else session.subquery)(
            "reading/lines:filtered",
            keyed=keyed,
            chosen=chosen,
            recent=recent,
            excluded=articles.excluded,
            netted=netted,
        )
    kept = session.subquery("reading/lines:kept", lines=lines, names=articles.names)
    if source.is_file and (len(given.item) > 1 or source.kind(given.item[0]) == "text"):
        _warn_of_twins(reading, kept)
    tally = session.table("reading/lines:tally", lines=lines)
    _warn_of_tally(reading, source, tally, ignored_quantity)
    return Lines(
        relation=kept,
        audit=session.table("reading/lines:audit", tally=tally, left_out=list(reading.left_out.items())),
        source=source.name,
        plan=given.plan,
        labels=articles.labels,
        related=articles.related,
        shelves=articles.shelves,
        has_times=bool(time),
        marked=keyed if line_options.marks else None,
        notes=reading.notes,
        warnings=reading.warnings,
    )


def _keyed(
    session: Session, given: Transactions, sql: Mapping[str, str], properties: Sequence[str]
) -> Relation:
    """Plain keys stay a view of the source. Composite keys and users' expressions are worked out once."""
    source, computed = given.source, [flag(name) for name in sql if sql[name]]
    is_plain = not computed and len(given.basket) == len(given.item) == 1
    try:
        return (session.subquery if is_plain else session.table)(
            "reading/lines:keyed",
            source=source.relation,
            basket=source.kinds(given.basket),
            item=source.kinds(given.item),
            properties=properties,
            **sql,
        )
    except (QueryError, InputError) as error:
        if not computed:
            raise
        raise InputError(f"{' or '.join(computed)} fails on one of the lines. {error}") from error


def _warn_of_tally(reading: Reading, source: Source, tally: Table, ignored_quantity: Sequence[str]) -> None:
    counts = reading.session.read(tally)[0] if ignored_quantity or source.is_delimited else {}
    if source.is_delimited and counts["no_basket"] > max(1, counts["total"] / 10):
        reading.warnings.append(
            f"{counts['no_basket']:,} of {counts['total']:,} lines have no basket id and are left out. "
            "If it stands only on an order's first line, fill it down."
        )
    if ignored_quantity and counts["negative"]:
        reading.warnings.append(
            f"{ignored_quantity[0]} is negative in {counts['negative']:,} of the lines, which count as "
            f"purchases. Net returns with --quantity {ignored_quantity[0]}, or leave them out with --where."
        )


def _warn_of_twins(reading: Reading, lines: Relation) -> None:
    wide = "".join(map(chr, range(ord("！"), ord("～") + 1)))
    if rows := reading.session.rows(
        "reading/lines:twins", lines=lines, wide=wide, narrow=normalize("NFKC", wide)
    ):
        variants = listing((" / ".join(row["spellings"]) for row in rows), 5)
        reading.warnings.append(
            "Some items differ only in letter case, letter width or a last . or .0, and are counted "
            f"apart: {variants}. If they are the same, correct the file."
        )
