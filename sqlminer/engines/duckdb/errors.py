"""Turns DuckDB's errors into ones that name a next step.

DuckDB gives no error codes, so a full disk or a locked file can be told only from its message.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

from sqlminer.engines.base import MAKE_IT_SMALLER, READ_ONLY
from sqlminer.errors import InputError, LimitError, LockedError, QueryError, SqlminerError

HIDDEN = "hides the result table of that name. Drop or rename it."
_DISK_FULL = ("No space left", "File too large", "Disk quota", "max_temp_directory_size")


def _cause(error: Exception) -> str:
    """The message without the generated SQL that DuckDB quotes below it."""
    return str(error).split("\n\nLINE ")[0].strip()


def explain(error: duckdb.Error) -> SqlminerError:
    cause = _cause(error)
    if any(sign in cause for sign in _DISK_FULL):
        return LimitError(
            f"The disk is full ({cause.splitlines()[0]}). Free some space beside the database file, or "
            + MAKE_IT_SMALLER
        )
    if isinstance(error, duckdb.OutOfMemoryException) or "Out of Memory Error" in cause:
        return LimitError(
            f"The database ran out of memory. Raise --memory-limit, lower --threads, or {MAKE_IT_SMALLER}"
        )
    if isinstance(error, duckdb.ResourceInUseException):
        return InputError("The connection has an unfinished result. Fetch all of it, or call abort(), first.")
    if HIDDEN in cause:
        return InputError(cause.partition(": ")[2])
    if "read-only mode" in cause:
        return InputError(READ_ONLY)
    if isinstance(error, duckdb.ConversionException | duckdb.InvalidInputException):
        return InputError(f"The data cannot be read as asked. Correct it or leave it out. {cause}")
    return QueryError(cause)


@contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except duckdb.Error as error:
        raise explain(error) from error


def explain_opening(error: Exception, db: str) -> SqlminerError:
    cause = _cause(error)
    if "Could not set lock" in cause or "being used by another process" in cause:
        holder = "".join(f": {found}" for found in re.findall(r"held in (.*? \(PID \d+\))", cause))
        return LockedError(f"{db} is in use by another program{holder}.")
    if "sqlite" in cause.replace(Path(db).name, "").lower():
        return InputError(
            f"{db} is not a DuckDB database but a SQLite one. Give it with --from, as in: sqlminer run "
            f"--from {db} --db results.duckdb"
        )
    if "not a valid DuckDB" in cause or "Is a directory" in cause:
        return InputError(f"{db} is not a DuckDB database. Check --db; a data file goes in --source.")
    if isinstance(error, duckdb.ConnectionException):
        return InputError(f"This program has {db} open with other settings. Pass that connection as db.")
    if "No such file" in cause:
        return InputError(f"The folder of {db} does not exist. Create it, or check --db.")
    return SqlminerError(f"{db} cannot be opened. Check that it is whole and that you may write it. {cause}")
