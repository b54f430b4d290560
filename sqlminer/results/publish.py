"""Builds the result tables from what was mined."""

import time
from dataclasses import astuple
from datetime import UTC, datetime

from sqlminer.engines.base import ResultTable
from sqlminer.mining.job import Mined
from sqlminer.mining.rules import find_redundant
from sqlminer.options import Options
from sqlminer.reading import Lines
from sqlminer.results.schema import FORMAT_VERSION, TABLES, VIEWS, Extras, described
from sqlminer.results.stored import Stored
from sqlminer.session import Session
from sqlminer.steps.relations import Query, Table, select_all, union
from sqlminer.version import __version__

_FROM_OTHER_COMMANDS = ("recommendations", "evaluation", "substitutes", "next_purchases", "comparison")


def names_written(extras: Extras) -> list[str]:
    return [
        name
        for name in TABLES
        if name not in _FROM_OTHER_COMMANDS and (name != "segments" or extras.segmented)
    ]


def result_tables(
    session: Session, options: Options, lines: Lines, mined: Mined, started: float, earlier: Stored | None
) -> list[ResultTable]:
    extras = Extras.of(options.reading)
    queries = stored_tables(session, lines, mined)
    queries["audit"] = select_all(lines.audit)
    run = _run_row(session, options, lines, mined, started)
    queries["run"], queries["runs"] = select_all(run), _for_runs(session, run, earlier)
    for name, view in VIEWS.items():
        tables = {table: session.engine.table_in_view(options.output.into, table) for table in view.reads}
        queries[name] = session.query(view.step, **tables)
    return [described(name, queries[name], extras) for name in names_written(extras) if name in queries]


def stored_tables(session: Session, lines: Lines, mined: Mined) -> dict[str, Query]:
    lattice, segment_names = mined.lattice, mined.coded.segment_names
    min_counts = lattice.min_counts.table
    numbered = session.table(
        "results/tables:numbered",
        itemsets=mined.itemsets,
        links=lattice.all_links,
        min_counts=min_counts,
        searched=mined.searched,
    )
    captions = lines.labels and session.table(
        "results/tables:captions", numbered=numbered, rules=mined.rules, labels=lines.labels
    )
    costs = session.table_of(
        {"size": "INTEGER", "candidates": "BIGINT", "pruned": "BIGINT", "seconds": "DOUBLE"},
        [astuple(cost) for cost in lattice.costs],
    )
    labelled = session.subquery("items:labelled", counts=mined.totals.item_counts, labels=lines.labels)
    itemsets = {"numbered": numbered, "revenue": mined.revenue, "segment_names": segment_names}
    segments = {"min_counts": min_counts, "segment_names": segment_names}
    partners = mined.partners
    return ({"stored_purchases": select_all(mined.purchases)} if mined.purchases else {}) | {
        "stored_articles": session.query(
            "offers/model:articles",
            sold=partners.sold,
            partners=partners.table,
            reach=partners.reach,
            has_fallback=partners.has_fallback,
            offers=partners.offers,
            shelves=lines.shelves if partners.has_fallback else None,
            highest_code=mined.coded.highest_code,
            segment_names=segment_names,
        ),
        "stored_partners": session.query(
            "offers/model:stored_partners", partners=partners.table, segment_names=segment_names
        ),
        "stored_rules": session.query(
            "results/tables:stored_rules",
            rules=mined.tested_rules,
            redundancy=find_redundant(session, lattice, mined.rules),
            captions=captions,
            **itemsets,
        ),
        "stored_findings": session.query(
            "results/tables:stored_findings",
            findings=mined.findings.table,
            revenue=mined.findings.revenue,
            kits=mined.findings.kits,
            items=session.subquery("items:labelled", counts=mined.findings.item_counts, labels=lines.labels),
            segment_names=segment_names,
        ),
        "itemsets": session.query("results/tables:itemsets", **itemsets),
        "items": session.query("results/tables:items", counts=labelled, **segments),
        "segments": session.query("results/tables:segments", **segments),
        "levels": session.query("results/tables:levels", costs=costs, numbered=numbered),
    }


def _for_runs(session: Session, run: Table, earlier: Stored | None) -> Query:
    """The rows to add to `runs`. Format 1 has no such table, so its one run comes along."""
    if not earlier or "runs" in earlier.names:
        return select_all(run)
    types = session.columns(run)
    row = [earlier.run.get(name) for name in types]
    row = [value.isoformat(" ") if isinstance(value, datetime) else value for value in row]
    return select_all(union([session.table_of(types, [row]), run]))


def _run_row(session: Session, options: Options, lines: Lines, mined: Mined, started: float) -> Table:
    columns = {
        "format_version": ("INTEGER", FORMAT_VERSION),
        "sqlminer_version": ("VARCHAR", __version__),
        "started_at": ("TIMESTAMP", datetime.fromtimestamp(started, UTC).replace(tzinfo=None).isoformat(" ")),
        "seconds": ("DOUBLE", time.time() - started),
        "source": ("VARCHAR", lines.source),
        "baskets": ("BIGINT", mined.totals.baskets),
        "min_count": ("BIGINT", mined.lattice.min_counts.lowest),
        "min_confidence": ("DOUBLE", float(options.mining.rule_confidence)),
        "options": ("VARCHAR", options.to_json()),
        "itemsets": ("BIGINT", mined.itemsets.rows),
        "rules": ("BIGINT", mined.rules.rows),
        "strategy": ("VARCHAR", options.mining.strategy or "apriori"),
        "passes": ("DOUBLE", float(mined.passes)),
        "approximate": ("BOOLEAN", options.mining.sample is not None),
        "max_length": ("BIGINT", mined.lattice.min_counts.max_length),
        "findings": ("BIGINT", mined.findings.table.rows),
        "offer_power": ("DOUBLE", float(mined.partners.setting.power)),
        "offer_discount": ("DOUBLE", float(mined.partners.setting.discount)),
    }
    types = {name: type_name for name, (type_name, _) in columns.items()}
    return session.table_of(types, [[value for _, value in columns.values()]])
