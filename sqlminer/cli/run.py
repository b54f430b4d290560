"""`sqlminer run`."""

import sys
from dataclasses import asdict
from typing import Any

from sqlminer.analysis.listing import best_rules
from sqlminer.api import mine
from sqlminer.cli.parameters import Config, Json, OptionalDb, require_data, with_options
from sqlminer.cli.rule_table import show_rules
from sqlminer.cli.terminal import audit_text, counted, say, show, show_facts, show_json, warn
from sqlminer.options import LINES, MINING, OUTPUT, RESOURCES, SOURCE
from sqlminer.results.stored import Stored
from sqlminer.results.summary import Summary
from sqlminer.session import Progress

_SHOWN = 10


@with_options(SOURCE, LINES, MINING, RESOURCES, OUTPUT)
def run(db: OptionalDb = None, config: Config = None, json: Json = False, **given: Any) -> None:
    """Mine rules, store them as tables, and show the best.

    \b
    Examples:
      sqlminer run --db shop.duckdb
      sqlminer run --db shop.duckdb --min-support 0.5% --min-confidence 0.6
      sqlminer run --db erp.duckdb --source sales --basket doc --item sku --json
    """
    db, options = mine.job(db, config, given)
    require_data(db, options)
    progress = _show_progress if sys.stderr.isatty() else None
    with mine.run_session(db, options, progress) as session:
        summary = mine.run(session, options)
        best = best_rules(Stored(session, options.into), _SHOWN) if summary.rules and not json else []
    warn(summary.warnings)
    if json:
        show_json(asdict(summary))
        return
    show_facts(*_described(summary, is_stored=db is not None))
    show("")
    if summary.hint:
        show(f"No rules. {summary.hint}")
        return
    show_rules(best)
    if more := summary.rules - len(best):
        show("", f"The strongest rules for each item come first. {more:,} more: see sqlminer rules.")


def _show_progress(progress: Progress) -> None:
    if progress.size is None:
        say(f"{progress.stage} ...")
    else:
        say(f"level {progress.size}: {progress.frequent:,} frequent of {progress.candidates:,} candidates")


def _described(summary: Summary, is_stored: bool) -> list[tuple[str, str]]:
    keys = [
        f"{name} {' + '.join(key)}"
        for name, key in (("basket", summary.basket), ("item", summary.item))
        if key
    ]
    segments = f" in {counted(summary.segments, 'segment')}" if summary.segments else ""
    threshold = f"count {summary.min_count:,}"
    if summary.segments:
        threshold += " or more by segment"
    elif summary.baskets:
        threshold += f" (support {100 * summary.min_count / summary.baskets:.3g}%)"
    chosen = f", found for --top {summary.top}" if summary.top else ""
    passes = "" if summary.strategy == "apriori" else f" ({summary.strategy}, {summary.passes:g} passes)"
    return [
        ("Source", ", ".join([summary.source, *keys])),
        *(("", note) for note in summary.notes),
        ("Lines", audit_text(summary.audit)),
        ("Baskets", f"{summary.baskets:,}{segments}"),
        ("Minimum", f"{threshold}{chosen}; confidence {100 * summary.min_confidence:.4g}%"),
        (
            "Approximate" if summary.approximate else "Found",
            f"{counted(summary.itemsets, 'itemset')} and {counted(summary.rules, 'rule')} "
            f"in {summary.seconds:.2f} s{passes}",
        ),
        (
            "Stored",
            f"in the schema {summary.into}" if is_stored else "nowhere; give --db to keep the results",
        ),
    ]
