"""Connects to Spark and explains its errors, without ever showing a token."""

import re
import warnings
from typing import Any

from pyspark.errors import PySparkException

from sqlminer.engines.base import MAKE_IT_SMALLER
from sqlminer.errors import InputError, LimitError, QueryError, SqlminerError

_URL = re.compile(r"sc://([\w.-]+|\[[\da-fA-F:]+\])(:\d{1,5})?/?(;\w[\w.-]*=[^;\s]*)*;?")
# The driver's own policy keeps trying a server that is not there for ten minutes.
_RETRIES = 4
_LOST = re.compile(
    "Py4JNetworkError|RETRIES_EXCEEDED|StatusCode.UNAVAILABLE"
    "|NO_ACTIVE_SESSION|SESSION_(CLOSED|NOT_FOUND|CHANGED)"
    "|stopped SparkContext|SparkContext was shut down"
)


def connect(url: str) -> Any:
    """A session of our own. It does not become the process's active one."""
    with warnings.catch_warnings(action="ignore"):  # about the version of pandas, which we do not use
        from pyspark.sql.connect.client.retries import DefaultPolicy
        from pyspark.sql.connect.session import SparkSession

    if _URL.fullmatch(url):
        try:
            spark = SparkSession(url)
        except (PySparkException, ValueError):
            pass
        else:
            spark.client.set_retry_policies([DefaultPolicy(max_retries=_RETRIES)])
            return spark
    raise InputError(
        "--db is not a valid Spark Connect URL. Write sc://host:port or sc://host:port/;token=..."
    )


def explain(error: Exception, url: str) -> tuple[SqlminerError, bool]:
    """The error to raise, and whether the session is gone."""
    text = f"{type(error).__name__} {error} {error.__cause__}"
    if isinstance(error, ConnectionError) or _LOST.search(text):
        return SqlminerError(
            "Spark cannot be reached, or its session has ended. Check --db and the server."
        ), True
    return _explain(error, url), False


def _explain(error: Exception, url: str) -> SqlminerError:
    text = str(error)
    for secret in re.findall(r";(?!use_ssl)[^;=]+=([^;]{4,})", url):
        text = text.replace(secret, "***")
    # Without the plan, the generated SQL and the stack, which follow the message.
    lines = [line for line in text.splitlines() if line.strip()] or [type(error).__name__]
    cause = re.sub(r" SQLSTATE: \w+.*", "", lines[1 if "while calling" in lines[0] and lines[1:] else 0])
    if re.search("UNAUTHENTICATED|PERMISSION_DENIED", text):
        return InputError("Spark refused the connection. Check the token in --db, and the user's rights.")
    if re.search("No space left|Disk quota|DSQuotaExceeded", text):
        return LimitError(f"A disk of the cluster is full. Free some space, or {MAKE_IT_SMALLER}")
    if re.search("OutOfMemory|OUT_OF_MEMORY|UNABLE_TO_ACQUIRE_MEMORY", text):
        return LimitError(f"Spark ran out of memory. Raise spark.executor.memory, or {MAKE_IT_SMALLER}")
    if "CHECKPOINT_RDD_BLOCK_ID_NOT_FOUND" in text:
        return SqlminerError("Spark lost an executor that held work tables. Run again.")
    if re.search(r"SQLSTATE: 22\w{3}", text):
        return InputError(f"The data cannot be read as asked. Correct it or leave it out. {cause}")
    return QueryError(cause)
