"""`sqlminer run`."""

import time
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from sqlminer.checks import switch
from sqlminer.commands.declaration import Db, Parameter, command, data_and_options
from sqlminer.commands.result import Result
from sqlminer.engines import connect_in_memory, open_engine
from sqlminer.errors import InputError, LockedError
from sqlminer.mining.job import Mined, mine_lines
from sqlminer.names import listing
from sqlminer.options import DECLARED, Options
from sqlminer.reading import Lines, is_outside_database, read_lines, unchanging
from sqlminer.results.collapse import require_intact
from sqlminer.results.publish import names_written, result_tables
from sqlminer.results.replay import Replay
from sqlminer.results.schema import TABLES, Extras, column_comments
from sqlminer.results.stored import Stored
from sqlminer.results.summary import summarise
from sqlminer.session import Progress, Session
from sqlminer.waiting import DEFAULT_WAIT, patiently

EXAMPLES = """
sqlminer run --db shop.duckdb
sqlminer run --db shop.duckdb --min-support 0.5% --min-confidence 0.6
sqlminer run --db erp.duckdb --source sales --basket doc --item sku --json
"""


@command(options=DECLARED, is_job=True)
def mine(
    db: Db = None,
    *,
    force: Annotated[
        bool, Parameter("", "Publish although the source has shrunk to under half.", switch)
    ] = False,
    wait: float = DEFAULT_WAIT,
    progress: Callable[[Progress], object] | None = None,
    copy: bool = True,
    **options: Any,
) -> Result:
    """Mine findings, rules and offers, store them as tables, and show the first findings.

    `db` is a DuckDB file, a URL, an open connection, or None to keep the results in memory. The options
    are those of `sqlminer run`, with underscores. `progress` is called at each stage and level. With `copy`,
    the main tables of a DuckDB file are copied into memory at once, where no later run replaces them.
    """
    db, checked = data_and_options(db, options)
    is_kept = db not in (None, ":memory:")
    db = db if is_kept else connect_in_memory()
    started, into = time.time(), checked.output.into
    with (
        open_engine(db, "create" if is_outside_database(checked.reading) else "write") as engine,
        engine.resources(checked.resources.threads, checked.resources.memory_limit),
        Session(engine, progress).with_context(**vars(Extras.of(checked.reading))) as session,
        _script_file(session, checked) as script,
    ):
        earlier = _earlier_results(session, checked)
        planned, lines, mined, replay = work = _mine(session, checked)
        _require_data_left(session, checked, work, earlier, force)
        session.report(Progress("publishing"))
        tables = result_tables(session, planned, lines, mined, started, earlier)
        with engine.publishing():
            patiently(wait, partial(session.publish, into, tables, list(TABLES)), LockedError)
            if script and replay:
                script.write_text(replay.script(tables), encoding="utf-8", newline="")
            summary = summarise(session, planned, lines, mined, time.time() - started)
            result = Result(summary, db, Stored(session, into), is_kept)
            if copy and session.reaches_files:
                result.copy_main_tables(session)
        return result


def _script_file(session: Session, options: Options) -> AbstractContextManager[Path | None]:
    if not options.output.sql_out:
        return nullcontext()
    from sqlminer.output.files import inputs_of, whole_file

    return whole_file(options.output.sql_out, inputs_of(session, options.reading), "--sql-out")


def _earlier_results(session: Session, options: Options) -> Stored | None:
    """Also refuses what publishing would refuse after the work, such as results of a newer format."""
    into, extras = options.output.into, Extras.of(options.reading)
    with session.engine.publishing():
        columns = {name: column_comments(name, extras) for name in names_written(extras)}
        return Stored(session, into) if "run" in session.engine.prepare_to_publish(into, columns) else None


class _Work(NamedTuple):
    planned: Options
    """With all that was recognised and chosen."""
    lines: Lines
    mined: Mined
    replay: Replay | None


def _mine(session: Session, options: Options) -> _Work:
    with unchanging(session, options.reading):
        lines = read_lines(session, options.reading, options.output.into, replaces_results=True)
        options = replace(options, reading=lines.plan.options)
        replay = Replay(session, lines, options) if options.output.sql_out else None
        mined = mine_lines(session, lines, options)
    chosen = replace(options.mining, max_length=mined.lattice.min_counts.max_length)
    return _Work(replace(options, mining=chosen), lines, mined, replay)


def _require_data_left(
    session: Session, given: Options, work: _Work, earlier: Stored | None, force: bool
) -> None:
    audit, baskets = work.lines.audited(session), work.mined.totals.baskets
    if not baskets and any(audit.values()):
        reasons = listing(f"{count:,} {reason}" for reason, count in audit.items())
        raise InputError(
            f"No basket is left of {work.lines.source} (lines: {reasons}). Check the filters and --basket."
        )
    if earlier:
        planned = replace(given, reading=work.planned.reading)
        require_intact(earlier, given, planned, baskets, audit["used"], force)
    if (
        not force
        and not given.reading.basket
        and 2 * audit.get("no_basket", 0) > (lines := sum(audit.values()))
    ):
        name = listing(work.planned.reading.basket)
        raise InputError(
            f"{name} looks like the basket, but is empty in {audit['no_basket']:,} of {lines:,} lines. "
            "Name the right column with --basket, or fill this one down. To leave those lines out, give "
            f"--basket {name}."
        )
