"""`sqlminer run`."""

import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from typing import Annotated, Any

from sqlminer.commands.declaration import Db, Parameter, command, require_data
from sqlminer.commands.result import Result
from sqlminer.engines import connect_in_memory, open_engine
from sqlminer.errors import InputError
from sqlminer.mining.job import mine_lines
from sqlminer.names import listing
from sqlminer.options import DECLARED, Options
from sqlminer.reading import is_outside_database, read_lines, unchanging
from sqlminer.results.publish import names_written, result_tables
from sqlminer.results.replay import Replay
from sqlminer.results.schema import TABLES, Extras
from sqlminer.results.stored import Stored
from sqlminer.results.summary import Summary, summarise
from sqlminer.session import Progress, Session

EXAMPLES = """
sqlminer run --db shop.duckdb
sqlminer run --db shop.duckdb --min-support 0.5% --min-confidence 0.6
sqlminer run --db erp.duckdb --source sales --basket doc --item sku --json
"""


@command(options=DECLARED)
def mine(
    db: Db = None,
    *,
    config: Annotated[Any, Parameter("FILE.toml", "A job file; the command line wins.")] = None,
    progress: Callable[[Progress], object] | None = None,
    copy: bool = True,
    **options: Any,
) -> Result:
    """Mine findings, rules and offers, store them as tables, and show the first findings.

    `db` is a DuckDB file, a URL, an open connection, or None to keep the results in memory. The options
    are those of `sqlminer run`, with underscores. `progress` is called at each stage and level. With `copy`,
    the main tables of a DuckDB file are copied into memory at once, where no later run replaces them.
    """
    if config is not None:
        from sqlminer.jobs import with_job

        db, options = with_job(config, db, options)
    checked = Options.checked(options)
    require_data(db, checked.reading.source, checked.reading.query)
    is_kept = db not in (None, ":memory:")
    db = db if is_kept else connect_in_memory()
    with (
        open_engine(db, "create" if is_outside_database(checked.reading) else "write") as engine,
        engine.resources(checked.resources.threads, checked.resources.memory_limit),
        Session(engine, progress) as session,
    ):
        summary = _run(session, checked)
        result = Result(summary, db, Stored(session, summary.into), is_kept)
        # Still within the resources, so that no other run of this process has published since.
        if copy and session.reaches_files:
            result.copy_main_tables(session)
        return result


def _run(session: Session, options: Options) -> Summary:
    started, engine, into = time.time(), session.engine, options.output.into
    extras = Extras.of(options.reading)
    session = session.with_context(**vars(extras))
    with ExitStack() as files:
        script = None
        if options.output.sql_out:
            from sqlminer.output.files import inputs_of, whole_file

            script = files.enter_context(
                whole_file(options.output.sql_out, inputs_of(session, options.reading), "--sql-out")
            )
        if "run" in engine.prepare_to_publish(into, names_written(extras)):
            Stored(session, into)  # refuses to replace results of a newer format
        with unchanging(session, options.reading):
            lines = read_lines(session, options.reading, into)
            options = replace(options, reading=lines.plan.options)
            replay = Replay(session, lines, options) if script else None
            mined = mine_lines(session, lines, options)
        if not mined.totals.baskets and any((audit := lines.audited(session)).values()):
            reasons = listing(f"{count:,} {reason}" for reason, count in audit.items())
            raise InputError(
                f"No basket is left of {lines.source} (lines: {reasons}). Check the filters and --basket."
            )
        options = replace(
            options, mining=replace(options.mining, max_length=mined.lattice.min_counts.max_length)
        )
        session.report(Progress("publishing"))
        tables = result_tables(session, options, lines, mined, started)
        session.publish(into, tables, obsolete=list(TABLES))
        if script and replay:
            script.write_text(replay.script(tables), encoding="utf-8", newline="")
    return summarise(session, options, lines, mined, time.time() - started)
