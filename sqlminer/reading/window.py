"""Finds the baskets within --window."""

from calendar import monthrange
from datetime import datetime, timedelta

from sqlminer.errors import InputError
from sqlminer.options import Span
from sqlminer.reading.context import Reading
from sqlminer.session import Session
from sqlminer.steps.relations import Relation, Table


def recent_baskets(reading: Reading, session: Session, keyed: Relation, window: Span) -> Table:
    dated = session.table("reading/lines:basket_times", keyed=keyed)
    # As text, since Spark's driver would move a timestamp into this machine's time zone.
    written = session.row("reading/lines:newest", dated=dated)["time"]
    newest = written and datetime.fromisoformat(written)
    if dated.rows and not newest:
        raise InputError("--window needs times, and no basket that passes the filters has one. Check --time.")
    start = window_start(newest or datetime.max, window)
    if newest:
        reading.notes.append(
            f"The window holds the baskets after {shown_time(start)}, up to {shown_time(newest)}."
        )
    return session.table("reading/lines:recent_baskets", [start.isoformat(" ")], dated=dated)


def window_start(newest: datetime, window: Span) -> datetime:
    """A month before 31 March is the last day of February."""
    year, month = divmod(newest.year * 12 + newest.month - 1 - window.months, 12)
    try:
        day = min(newest.day, monthrange(year, month + 1)[1])
        return newest.replace(year, month + 1, day) - timedelta(window.days)
    except (ValueError, OverflowError):
        return datetime.min


def shown_time(time: datetime) -> str:
    return str(time).removesuffix(" 00:00:00")
