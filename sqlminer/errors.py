"""The errors that sqlminer raises. Each message names the cause and the next step."""


class SqlminerError(Exception):
    """Something failed; earlier results are untouched."""

    exit_code = 1


class InputError(SqlminerError):
    """An option, a name or the data itself is wrong."""

    exit_code = 2


class LimitError(SqlminerError):
    """The job needs more itemsets, rules, memory or disk than it may have."""

    exit_code = 3


class BusyError(SqlminerError):
    """Something else is using the data, and a later try may succeed."""


class LockedError(BusyError):
    """A file or table is locked."""


class QueryError(SqlminerError):
    """The database refused a statement."""
