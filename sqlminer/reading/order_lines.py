"""Applies the order-line options to a source in transaction format, and accounts for every line."""

import unicodedata
from collections.abc import Sequence

from sqlminer.errors import InputError, QueryError
from sqlminer.items import find_items, similar_items
from sqlminer.names import listing
from sqlminer.options import flag
from sqlminer.reading.articles import (
    Articles,
    describe_articles,
    read_catalog,
    source_facts,
    with_catalog,
)
from sqlminer.reading.columns import find
from sqlminer.reading.line_options import LineOptions
from sqlminer.reading.lines import Lines
from sqlminer.reading.plan import Plan
from sqlminer.reading.source import Reading, Source, Transactions, kind_of
from sqlminer.steps.relations import Relation, Table

# Each filter's reason in the audit, and its number in sources/judged.
_FILTERS = {
    "where": ("filtered", 2),
    "basket_where": ("basket_filtered", 3),
    "exclude": ("excluded", 4),
    "quantity": ("netted_out", 5),
}


def order_lines(reading: Reading, given: Transactions, asked: LineOptions, master: Source | None) -> Lines:
    session, options, source = reading.session, reading.options, given.source
    in_source, catalog = source_facts(reading, source, master), None
    if master:
        borrowed = [name for name in asked.in_expressions(master.columns) if not find(name, source.columns)]
        catalog = read_catalog(reading, master, source, given.item, borrowed)
        if borrowed:
            source = with_catalog(reading, source, given.item, catalog, borrowed)
    sql, is_float = asked.sql(reading, source)
    unnetted = asked.unnetted(given.source)
    keyed = _keyed(
        reading,
        is_computed=any(sql.values()) or len(given.basket) + len(given.item) > 2,
        source=source.relation,
        basket=source.kinds(given.basket),
        item=source.kinds(given.item),
        facts=in_source,
        unnetted=next(iter(source.kinds(unnetted)), None),
        **sql,
    )
    articles = None
    if in_source or catalog or options.exclude:
        articles = describe_articles(reading, keyed, source.name, in_source, catalog)
    extras = [column for column, option in (("segment", options.by), ("value", options.value)) if option]
    filters = [reason for name, reason in _FILTERS.items() if getattr(options, name)]
    judged = keyed
    if filters:
        carried = ["basket", "item", *extras, *(["is_negative"] if unnetted else [])]
        judged = _judged(reading, keyed, carried, _excluded(reading, articles, source), is_float)
    relation = session.subquery(
        "reading/lines",
        lines=judged,
        extras=extras,
        names=articles and articles.names,
        filtered=bool(filters),
    )
    if source.is_file and (len(given.item) > 1 or kind_of(source.columns[given.item[0]]) == "text"):
        _warn_of_case_twins(reading, relation)
    return Lines(
        relation=relation,
        audit=_audit(reading, judged, filters, unnetted, source.is_delimited),
        source=source.name,
        plan=Plan(options),
        labels=articles.labels if articles else None,
        related=articles.related if articles else None,
        notes=reading.notes,
        warnings=reading.warnings,
    )


def _keyed(reading: Reading, is_computed: bool, **context: object) -> Relation:
    """Plain keys stay a view of the source. Users' expressions are worked out once, here."""
    if not is_computed:
        return reading.session.subquery("reading/keys", **context)
    try:
        return reading.session.table("reading/keys", **context)
    except (QueryError, InputError) as error:
        given = [flag(name) for name in ("where", "basket_where", "by", "value", "quantity") if context[name]]
        if not given:
            raise
        raise InputError(f"{' or '.join(given)} fails on one of the lines. {error}") from error


def _judged(
    reading: Reading, keyed: Relation, carried: Sequence[str], excluded: Table | None, is_float: bool
) -> Relation:
    session, options = reading.session, reading.options
    filtered = bool(options.where)
    chosen = options.basket_where and session.table("reading/chosen_baskets", keyed=keyed)
    voided = options.quantity and session.table(
        "reading/voided", keyed=keyed, filtered=filtered, segmented=bool(options.by), is_float=is_float
    )
    step = session.table if chosen or voided else session.subquery
    return step(
        "reading/judged",
        keyed=keyed,
        carried=carried,
        filtered=filtered,
        chosen=chosen,
        excluded=excluded,
        voided=voided,
    )


def _excluded(reading: Reading, articles: Articles | None, source: Source) -> Table | None:
    names = list(reading.options.exclude)
    if not names or not articles:
        return None
    if source.is_file:
        names = [unicodedata.normalize("NFC", name).strip() for name in names]
    known = reading.session.subquery("reading/excludable", articles=articles.table, names=articles.names)
    named, unknown = find_items(reading.session, known, names)
    if unknown:
        reading.warnings.append(
            f"--exclude names {listing(unknown)}, which no line holds. "
            + similar_items(reading.session, known, unknown[0])
        )
    return named


def _audit(
    reading: Reading,
    judged: Relation,
    filters: Sequence[tuple[str, int]],
    unnetted: Sequence[str],
    is_delimited: bool,
) -> Table:
    session = reading.session
    tally = session.table("reading/tally", lines=judged, filters=filters, unnetted=bool(unnetted))
    counts = session.read(tally)[0] if unnetted or is_delimited else {}
    if is_delimited and counts["no_basket"] > max(1, counts["total"] / 10):
        reading.warnings.append(
            f"{counts['no_basket']:,} of {counts['total']:,} lines have no basket id and are left out. "
            "If it stands only on an order's first line, fill it down."
        )
    if negative := counts.get("negative"):
        reading.warnings.append(
            f"{unnetted[0]} is negative in {negative:,} of the lines, which count as purchases. "
            f"Net returns with --quantity {unnetted[0]}, or leave them out with --where."
        )
    reasons = ["no_basket", *(reason for reason, _ in filters), "no_item"]
    return session.table("reading/audit", tally=tally, reasons=reasons, totals=reading.totals)


def _warn_of_case_twins(reading: Reading, lines: Relation) -> None:
    if twins := [" / ".join(names) for (names,) in reading.session.tuples("reading/case_twins", lines=lines)]:
        reading.warnings.append(
            f"Some items differ only in letter case and are counted apart: {listing(twins, 5)}. "
            "If they are the same, correct the file."
        )
