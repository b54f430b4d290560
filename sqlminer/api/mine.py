"""`sqlminer.mine`, and the run behind it."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sqlminer.api.result import Result
from sqlminer.engines import open_engine
from sqlminer.errors import InputError
from sqlminer.mining.job import mine_lines
from sqlminer.names import listing
from sqlminer.options import Options
from sqlminer.results.publish import names_written, result_tables
from sqlminer.results.replay import Replay, refuse_frames
from sqlminer.results.schema import TABLES
from sqlminer.results.stored import Stored
from sqlminer.results.summary import Summary, summarise
from sqlminer.session import Progress, Session, log
from sqlminer.sources import creates_database, held_still, read_lines


def mine(
    db: Any = None,
    *,
    config: Any = None,
    progress: Callable[[Progress], object] | None = None,
    **options: Any,
) -> Result:
    """Mine association rules and publish the result tables.

    `db` is a DuckDB file, a URL, an open connection, or None to keep the results in memory. The options
    are those of `sqlminer run`, with underscores. `progress` is called at each stage and level.
    `config` is a job file, whose options hold where none is given here.
    """
    db, checked = job(db, config, options)
    with run_session(db, checked, progress) as session:
        return Result(run(session, checked), db, session.engine)


@contextmanager
def run_session(
    db: Any, options: Options, progress: Callable[[Progress], object] | None
) -> Iterator[Session]:
    """On DuckDB, no other run of this process publishes until this closes."""
    with (
        open_engine(db, "create" if creates_database(options) else "write") as engine,
        engine.resources(options.threads, options.memory_limit),
        Session(engine, progress) as session,
    ):
        yield session


def job(db: Any, config: Any, given: dict[str, Any]) -> tuple[Any, Options]:
    if config is not None:
        from sqlminer.api.jobs import with_job

        db, given = with_job(config, db, given)
    return db, Options.read(given)


def run(session: Session, options: Options) -> Summary:
    if not options.sql_out:
        return _run(session, options, None)
    from sqlminer.files import whole_file
    from sqlminer.output.inputs import inputs_named

    refuse_frames(options)
    with whole_file(options.sql_out, inputs_named(session, vars(options)), "--sql-out") as script:
        return _run(session, options, script)


def _run(session: Session, options: Options, script: Path | None) -> Summary:
    started, engine = time.time(), session.engine
    if "run" in engine.prepare_to_publish(options.into, names_written(options)):
        Stored(session, options.into)  # refuses to replace results of a newer format
    with held_still(session, options):
        lines = read_lines(session, options)
        replay = Replay(session, lines) if script else None
        with engine.joins_as_written():
            mined = mine_lines(session, lines)
    if not mined.census.baskets and any((audit := lines.audited(session)).values()):
        reasons = listing(f"{count:,} {reason}" for reason, count in audit.items())
        raise InputError(
            f"No basket is left of {lines.source} (lines: {reasons}). Check the filters and --basket."
        )
    with engine.joins_as_written():
        session.report(Progress("publishing"))
        tables = result_tables(session, lines, mined, started)
        session.publish(options.into, tables, obsolete=list(TABLES))
    if script and replay:
        script.write_text(replay.script(tables), encoding="utf-8", newline="")
    summary = summarise(session, lines, mined, time.time() - started)
    for warning in summary.warnings:
        log.warning(warning)
    return summary
