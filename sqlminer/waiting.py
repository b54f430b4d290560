"""Tries again while a file or table is locked."""

import logging
import time
from collections.abc import Callable
from typing import TypeVar

from sqlminer.errors import BusyError, SqlminerError

T = TypeVar("T")
DEFAULT_WAIT = 60
_PAUSE = 0.1

waiting_log = logging.getLogger("sqlminer.waiting")


def patiently(seconds: float, action: Callable[[], T], kind: type[BusyError] = BusyError) -> T:
    """Repeats the action while it raises that kind of error. A failed try must have changed nothing."""
    deadline = None
    while True:
        try:
            return action()
        except kind as busy:
            if deadline is None:
                deadline = time.monotonic() + seconds
                if seconds:
                    waiting_log.warning("Waiting up to %g s. %s", seconds, busy)
            if time.monotonic() >= deadline:
                raise SqlminerError(f"{busy} Try again when that has ended, or raise --wait.") from busy
        time.sleep(_PAUSE)
