"""`sqlminer.profile`."""

from typing import Any

from sqlminer.analysis.profile import Profile, profile_lines
from sqlminer.analysis.rereading import READING
from sqlminer.engines import open_engine
from sqlminer.options import Options, require_known
from sqlminer.session import Session
from sqlminer.sources import held_still, read_lines

PROFILE_OPTIONS = (
    *(name for name in READING if name not in ("by", "value")),
    *("min_support", "threads", "memory_limit", "into"),
)


def profile(db: Any = None, **options: Any) -> Profile:
    """Size a job: baskets, items, basket lengths, and the frequent items and pairs at each threshold.

    It takes the options that say how to read the lines, and `min_support` as the lowest threshold.
    Nothing is stored.
    """
    require_known(options, PROFILE_OPTIONS, "profile")
    checked = Options.read(options)
    with (
        open_engine(db, "read") as engine,
        Session(engine) as session,
        engine.resources(checked.threads, checked.memory_limit),
        held_still(session, checked),
    ):
        lines = read_lines(session, checked)
        with engine.joins_as_written():
            return profile_lines(session, lines)
