"""Builds the result tables from what was mined, and has the engine replace the earlier ones."""

import time
from dataclasses import astuple
from datetime import UTC, datetime

from sqlminer.engines.base import ResultTable
from sqlminer.mining.job import Mined
from sqlminer.mining.rules import judge_redundancy
from sqlminer.options import Options
from sqlminer.results.schema import FORMAT_VERSION, TABLES, VIEWS, described, view_context
from sqlminer.session import Session
from sqlminer.sources import Lines
from sqlminer.steps.relations import Table, select_all
from sqlminer.version import __version__


def names_written(options: Options) -> list[str]:
    later = {"recommendations", "evaluation"} | (set() if options.by else {"segments"})
    return [name for name in TABLES if name not in later]


def result_tables(session: Session, lines: Lines, mined: Mined, started: float) -> list[ResultTable]:
    options, lattice = lines.options, mined.lattice
    numbered = session.table(
        "results/numbered",
        itemsets=mined.itemsets,
        links=lattice.all_links,
        minimums=lattice.minimums.table,
        max_length=options.max_length,
        searched=mined.searched,
    )
    captions = lines.labels and session.table(
        "results/captions", numbered=numbered, rules=mined.rules, labels=lines.labels
    )
    stored = {
        "numbered": numbered,
        "rules": mined.rules,
        "judged": judge_redundancy(session, lattice, mined.rules),
        "captions": captions,
        "revenue": mined.revenue,
        "counts": session.subquery("items/labelled", counts=mined.census.counts, labels=lines.labels),
        "minimums": lattice.minimums.table,
        "segment_names": mined.coded.segment_names,
        "work": session.table_of(
            {"size": "INTEGER", "candidates": "BIGINT", "pruned": "BIGINT", "seconds": "DOUBLE"},
            [astuple(work) for work in lattice.work],
        ),
    }
    copied = {"audit": lines.audit, "run": _run_row(session, lines, mined, started)}
    optional = {
        "segment": options.by,
        "caption": captions,
        "value": options.value,
        "missed_value": options.value,
    }
    absent = [column for column, reason in optional.items() if not reason]
    stored_rules = session.engine.table_in_view(options.into, "stored_rules")
    viewed = view_context(stored_rules, optional.keys() - absent, mined.rules.rows, options.cross_sell)
    tables = []
    for name in names_written(options):
        if name in copied:
            select = select_all(copied[name])
        else:
            select = session.query(f"results/{name}", **(viewed if name in VIEWS else stored))
        tables.append(described(name, select, name in VIEWS, absent))
    return tables


def _run_row(session: Session, lines: Lines, mined: Mined, started: float) -> Table:
    options = lines.options
    columns = {
        "format_version": ("INTEGER", FORMAT_VERSION),
        "sqlminer_version": ("VARCHAR", __version__),
        "started_at": ("TIMESTAMP", datetime.fromtimestamp(started, UTC).replace(tzinfo=None).isoformat(" ")),
        "seconds": ("DOUBLE", time.time() - started),
        "source": ("VARCHAR", lines.source),
        "baskets": ("BIGINT", mined.census.baskets),
        "min_count": ("BIGINT", mined.lattice.minimums.lowest),
        "min_confidence": ("DOUBLE", float(options.min_confidence)),
        "options": ("VARCHAR", options.to_json()),
        "itemsets": ("BIGINT", mined.itemsets.rows),
        "rules": ("BIGINT", mined.rules.rows),
        "strategy": ("VARCHAR", mined.strategy),
        "passes": ("DOUBLE", float(mined.passes)),
        "approximate": ("BOOLEAN", options.sample is not None),
    }
    return session.table_of(
        {name: kind for name, (kind, _) in columns.items()}, [[v for _, v in columns.values()]]
    )
