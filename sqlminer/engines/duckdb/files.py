"""Opens a DuckDB file, or makes one."""

import os
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from sqlminer.engines.duckdb.errors import explain_opening
from sqlminer.errors import InputError

# New files stay readable for the older drivers inside BI tools.
_STORAGE = {"storage_compatibility_version": "v1.0.0"}


def open_file(
    db: str | os.PathLike[str], read_only: bool, create: bool
) -> tuple[DuckDBPyConnection, Path | None]:
    """The connection, and the file's path if it is new."""
    # Absolute, so that DuckDB never reads a name such as `md:shop` as a remote database.
    path = Path(db).expanduser().absolute()
    is_new = not os.path.lexists(path)
    if is_new and not create:
        raise InputError(f"There is no database file {db}. Check --db, or create it with sqlminer load.")
    try:
        if is_new:
            duckdb.connect(str(path), config=dict(_STORAGE)).close()
        else:
            _require_duckdb_file(path)
        connection = _connect(path, read_only)
    except (duckdb.Error, OSError) as error:
        raise explain_opening(error, str(db)) from error
    return connection, path if is_new else None


def _require_duckdb_file(path: Path) -> None:
    # DuckDB opens a data file as a database in memory, where the results would vanish, and
    # downloads an extension for SQLite. Reading the header would drop this process's file locks.
    data_files = {".csv", ".tsv", ".parquet", ".json", ".jsonl", ".ndjson", ".xlsx", ".gz", ".zst"}
    if path.suffix.lower() in data_files:
        raise InputError(f"{path.name} is not a DuckDB database. Give a data file with --source.")


def _connect(path: Path, read_only: bool) -> DuckDBPyConnection:
    try:
        return duckdb.connect(str(path), read_only=read_only)
    except duckdb.ConnectionException:
        if not read_only:
            raise
        return duckdb.connect(str(path))  # this process has the file open for writing already
