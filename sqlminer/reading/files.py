"""Finds the files behind a name or a glob, and opens them by their format."""

import glob
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from sqlminer.errors import InputError, QueryError
from sqlminer.names import listing
from sqlminer.reading.context import Reading
from sqlminer.reading.source import Source, kind_of
from sqlminer.steps.relations import External

_FORMATS = {
    **dict.fromkeys((".parquet", ".pq"), "Parquet"),
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), "JSON"),
    **dict.fromkeys((".xlsx", ".xlsm", ".xls", ".ods"), "workbook"),
    **dict.fromkeys((".csv", ".tsv", ".tab", ".txt", ".dat", ".basket"), "text"),
}


def is_file(name: object, folder: Path | None = None) -> bool:
    """Whether a source's name is that of a file. A bare word never is, so no file can hide a table."""
    if not isinstance(name, str):
        return False
    may_be_table = re.fullmatch(r"\w+\.(basket|tab|dat)", name, re.IGNORECASE)
    return (_suffix(name) in _FORMATS and not may_be_table) or (
        any(sign in name for sign in "./*" + os.sep) and bool(_matches(absolute(name, folder)))
    )


def absolute(name: str, folder: Path | None = None) -> str:
    """The file or glob, from the folder or the current one. Brackets in a folder's name stay brackets."""
    base, path = (folder or Path.cwd()).absolute(), Path(os.path.expanduser(name))  # noqa: PTH111
    is_glob = not os.path.isfile(base / path) and glob.has_magic(name)  # noqa: PTH113
    return os.path.normpath(Path(glob.escape(str(base)) if is_glob else base) / path)


def open_files(reading: Reading, name: str) -> Source:
    reading.require_files("A file")
    paths = _matches(name)
    if not paths:
        raise InputError(f"There is no file {name}. Check the path.")
    if paths[0].suffix.lower() in (".duckdb", ".ddb"):
        raise InputError(f"{name} is a database. Give it with --db, and one of its tables with --source.")
    if _is_sqlite(paths[0]):
        raise InputError(
            f"{name} is a SQLite database. Give it with --from, and its table with --source, as in: "
            f"sqlminer run --from {name} --source TABLE --db results.duckdb"
        )
    formats = {_FORMATS.get(_suffix(path.name), "text") for path in paths}
    if len(formats) > 1:
        raise InputError(f"{name} matches files of several formats: {listing(sorted(formats))}. Narrow it.")
    if len(paths) > 1:
        reading.notes.append(f"{name} matches {len(paths):,} files.")
    escaped = [glob.escape(str(path)) for path in paths]
    if formats == {"Parquet"}:
        rows = reading.session.subquery("reading/sources:parquet", paths=escaped)
        return reading.source(name, External(rows.sql), is_file=True)
    if formats == {"JSON"}:
        return _open_json(reading, name, escaped)
    # Imported late, so that a run on a table does not wait for them.
    if formats == {"workbook"}:
        from sqlminer.reading.workbooks import open_workbooks

        return open_workbooks(reading, name, paths)
    from sqlminer.reading.text_files import open_text

    return open_text(reading, name, {path: path.name for path in paths})


def _open_json(reading: Reading, name: str, paths: Sequence[str]) -> Source:
    compression = "gzip" if paths[0].lower().endswith(".gz") else "none"
    records = partial(reading.session.subquery, "reading/sources:json", paths=paths, compression=compression)
    try:
        inferred = reading.session.columns(External(records(columns=()).sql))
    except (QueryError, InputError) as error:
        raise InputError(
            f"{name} is malformed or holds no JSON objects. Each line needs one, such as "
            f'{{"items": ["a", "b"]}}. {error}'
        ) from error
    # As text, so that 7 and "7" are one key and "2026-01" is no date.
    columns = {column: _as_text(type_name) for column, type_name in inferred.items()}
    untyped = [column for column, type_name in columns.items() if type_name == "VARCHAR"]
    relation = External(records(columns=list(columns.items())).sql)
    return Source(
        name, columns, relation=relation, is_file=True, untyped=untyped, suggests_decimal_point=True
    )


def _as_text(type_name: str) -> str:
    if kind_of(type_name) == "list":
        return _as_text(type_name.removesuffix("[]")) + "[]"
    return type_name if kind_of(type_name) in ("nested", "boolean") else "VARCHAR"


def _matches(name: str) -> list[Path]:
    pattern = absolute(name)
    found = [pattern] if os.path.isfile(pattern) else glob.glob(pattern, recursive=True)  # noqa: PTH113, PTH207
    # Excel keeps a lock file beside an open workbook.
    return sorted(path for path in map(Path, found) if path.is_file() and not path.name.startswith("~$"))


def _is_sqlite(path: Path) -> bool:
    with suppress(OSError), path.open("rb") as file:
        return file.read(15) == b"SQLite format 3"
    return False


def _suffix(name: str) -> str:
    return Path(name.lower().removesuffix(".gz")).suffix
