"""`sqlminer.mine`, and the run behind it."""

import time
from collections.abc import Callable
from typing import Any

from sqlminer.api.result import Result
from sqlminer.engines import open_engine
from sqlminer.mining.job import mine_lines
from sqlminer.options import Options
from sqlminer.results.publish import names_written, result_tables
from sqlminer.results.schema import TABLES
from sqlminer.results.stored import Stored
from sqlminer.results.summary import Summary, summarise
from sqlminer.session import Progress, Session, log
from sqlminer.sources import creates_database, read_lines


def mine(db: Any = None, *, progress: Callable[[Progress], object] | None = None, **options: Any) -> Result:
    """Mine association rules and publish the result tables.

    `db` is a DuckDB file, a URL, an open connection, or None to keep the results in memory. The options
    are those of `sqlminer run`, with underscores. `progress` is called at each stage and level.
    """
    checked = Options.read(options)
    with open_engine(db, "create" if creates_database(checked) else "write") as engine:
        with Session(engine, progress) as session:
            summary = run(session, checked)
        return Result(summary, db, engine)


def run(session: Session, options: Options) -> Summary:
    started, engine = time.time(), session.engine
    if "run" in engine.owned(options.into, names_written(options)):
        Stored(session, options.into)  # refuses to replace results of a newer format
    with engine.resources(options.threads, options.memory_limit):
        with engine.snapshot():
            lines = read_lines(session, options)
            with engine.plans_as_written():
                mined = mine_lines(session, lines)
        with engine.plans_as_written():
            session.report(Progress("publishing"))
            session.publish(
                options.into, result_tables(session, lines, mined, started), obsolete=list(TABLES)
            )
    summary = summarise(session, lines, mined, time.time() - started)
    for warning in summary.warnings:
        log.warning(warning)
    return summary
