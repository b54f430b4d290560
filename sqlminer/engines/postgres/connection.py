"""Connects to PostgreSQL and explains its errors, without ever showing a password."""

import os
import re
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict

from sqlminer.engines.base import MAKE_IT_SMALLER, READ_ONLY
from sqlminer.errors import BusyError, InputError, LimitError, LockedError, QueryError, SqlminerError

_MALFORMED = (
    "--db is not a valid PostgreSQL URL. Write postgresql://user:password@host:port/database, with any "
    "@ / ? % or blank in the password percent-encoded, or leave the password to PGPASSWORD or ~/.pgpass."
)
# The code with which sql/engines/postgres/publish.sql refuses.
_REFUSAL = "2BP01"


def connect(url: str) -> psycopg.Connection[Any]:
    settings = _settings(url)
    if settings is None:
        raise InputError(_MALFORMED)
    defaults = {
        "connect_timeout": os.environ.get("PGCONNECT_TIMEOUT", 10),
        "application_name": "sqlminer",
    }
    settings = defaults | settings | {"client_encoding": "UTF8"}
    try:
        return psycopg.connect(**settings, autocommit=True, prepare_threshold=None)
    except (psycopg.Error, UnicodeError) as error:
        cause = " ".join(str(error).split("\n")[0].split())
    # Raised out here, since the driver's exception holds the connection's settings.
    for secret in filter(None, (settings.get("password"), settings.get("sslpassword"))):
        cause = re.sub(rf"(?<!\w){re.escape(secret)}(?!\w)", "***", cause)
    is_refused = re.search("authentication|password|does not exist|invalid|permission denied", cause)
    raise (InputError if is_refused else SqlminerError)(
        f"PostgreSQL cannot be opened. Check --db, and that the server is running. {cause}"
    )


def _settings(url: str) -> dict[str, Any] | None:
    """None where a part of the password might be taken for a host or a port, which messages show."""
    login, at, rest = url.partition("://")[2].partition("@")
    if at and ("@" in rest or re.search("[/?]", login)):
        return None
    try:
        settings = conninfo_to_dict(url)
    except (psycopg.Error, UnicodeError):
        return None
    return settings if re.fullmatch(r"[\d,]*", str(settings.get("port", ""))) else None


def explain(error: psycopg.Error, is_lost: bool, can_start_again: bool) -> SqlminerError:
    code, found = error.sqlstate or "", error.diag
    cause = found.message_primary or str(error).split("\n")[0]
    if is_lost:
        return SqlminerError(
            f"The connection to PostgreSQL was lost. Check the server and run again. {cause}"
        )
    if code in ("53100", "53400"):
        return LimitError(
            f"The server's disk is full, or its temp_file_limit is reached ({cause}). "
            f"Free some space, or {MAKE_IT_SMALLER}"
        )
    if code == "53200":
        return LimitError(
            f"PostgreSQL ran out of memory ({cause}). Lower --memory-limit, or {MAKE_IT_SMALLER}"
        )
    if code in ("55P03", "40P01"):
        return LockedError("Another transaction holds a lock on the source or the results.")
    # All but the first are a table or schema that another run has created meanwhile.
    if code in ("40001", "42P06", "42P07") or found.constraint_name == "pg_namespace_nspname_index":
        overtaken = "Another run has just published into this schema."
        return (
            BusyError(overtaken)
            if can_start_again
            else SqlminerError(f"{overtaken} Roll back and try again.")
        )
    if code == "57014":
        return SqlminerError(
            f"The server stopped a statement ({cause}). Raise statement_timeout, or {MAKE_IT_SMALLER}"
        )
    if code == "25006":
        return InputError(READ_ONLY)
    if code == "42501":
        return InputError(f"PostgreSQL refused: {cause}. Grant that right, or connect as another role.")
    if code == _REFUSAL:
        return InputError(cause)
    if code.startswith("22"):
        return InputError(f"The data cannot be read as asked. Correct it or leave it out. {cause}")
    return QueryError(f"{cause}. {found.message_hint}" if found.message_hint else cause)
