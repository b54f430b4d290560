"""Finds the files behind a name or a glob, and opens them by their format."""

import glob
import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from sqlminer.errors import InputError
from sqlminer.names import listing
from sqlminer.reading.source import Reading, Source, kind_of
from sqlminer.steps.relations import External, Relation

_PARQUET, _JSON, _WORKBOOKS = (
    {".parquet", ".pq"},
    {".json", ".jsonl", ".ndjson"},
    {".xlsx", ".xlsm", ".xls", ".ods"},
)
_KNOWN = _PARQUET | _JSON | _WORKBOOKS | {".csv", ".tsv", ".tab", ".txt", ".dat", ".basket"}


def is_file(name: object, folder: Path | None = None) -> bool:
    """Whether a source's name is that of a file. A bare word never is, so no file can hide a table."""
    if not isinstance(name, str):
        return False
    return _suffix(name) in _KNOWN or (
        any(sign in name for sign in "./*" + os.sep) and bool(_matches(absolute(name, folder)))
    )


def absolute(name: str, folder: Path | None = None) -> str:
    """The file or glob, from the folder or the current one. Brackets in a folder's name stay brackets."""
    base, path = (folder or Path.cwd()).absolute(), Path(os.path.expanduser(name))  # noqa: PTH111
    is_glob = not os.path.isfile(base / path) and glob.has_magic(name)  # noqa: PTH113
    return os.path.normpath(Path(glob.escape(str(base)) if is_glob else base) / path)


def open_files(reading: Reading, name: str, wanted: Sequence[str] | None = None) -> Source:
    """`wanted` makes it a catalog, and names columns that its header may have."""
    reading.require_files("A file")
    paths = _matches(name)
    if not paths:
        raise InputError(f"There is no file {name}. Check the path.")
    if paths[0].suffix.lower() in (".duckdb", ".ddb"):
        raise InputError(f"{name} is a database. Give it with --db, and one of its tables with --source.")
    formats = {_format(path) for path in paths}
    if len(formats) > 1:
        raise InputError(f"{name} matches files of several formats: {listing(sorted(formats))}. Narrow it.")
    if len(paths) > 1:
        reading.notes.append(f"{name} matches {len(paths):,} files.")
    escaped = [glob.escape(str(path)) for path in paths]
    if formats == {"Parquet"}:
        return reading.described(
            name, External(reading.session.subquery("reading/parquet", paths=escaped).sql), is_file=True
        )
    if formats == {"JSON"}:
        return _open_json(reading, name, escaped)
    # Late, to keep them off the way of a run on a table.
    from sqlminer.reading.delimited import open_delimited
    from sqlminer.reading.workbooks import sheet_as_text

    if formats == {"workbook"}:
        return open_delimited(reading, name, [sheet_as_text(reading, path, wanted) for path in paths], wanted)
    return open_delimited(reading, name, paths, wanted)


def _open_json(reading: Reading, name: str, paths: Sequence[str]) -> Source:
    def relation(columns: Sequence[tuple[str, str]]) -> Relation:
        compression = "gzip" if paths[0].lower().endswith(".gz") else "none"
        return External(
            reading.session.subquery(
                "reading/json", paths=paths, columns=columns, compression=compression
            ).sql
        )

    try:
        source = reading.described(name, relation(()), is_file=True, decimal=".")
    except InputError as error:
        if "expected records" not in str(error):
            raise
        raise InputError(
            f'{name} is empty or holds no JSON objects. Each line needs one, such as {{"items": ["a", "b"]}}.'
        ) from error
    # As text, so that 7 and "7" are one key and "2026-01" is no date.
    columns = {column: _as_text(type_name) for column, type_name in source.columns.items()}
    untyped = [column for column, type_name in columns.items() if type_name == "VARCHAR"]
    return replace(source, relation=relation(list(columns.items())), columns=columns, untyped=untyped)


def _as_text(type_name: str) -> str:
    if kind_of(type_name) == "list":
        return _as_text(type_name.removesuffix("[]")) + "[]"
    return type_name if kind_of(type_name) in ("nested", "boolean") else "VARCHAR"


def _matches(name: str) -> list[Path]:
    pattern = absolute(name)
    found = [pattern] if os.path.isfile(pattern) else glob.glob(pattern, recursive=True)  # noqa: PTH113, PTH207
    # Excel keeps a lock file beside an open workbook.
    return sorted(path for path in map(Path, found) if path.is_file() and not path.name.startswith("~$"))


def _suffix(name: str) -> str:
    return Path(name.lower().removesuffix(".gz")).suffix


def _format(path: Path) -> str:
    for name, suffixes in (("Parquet", _PARQUET), ("JSON", _JSON), ("workbook", _WORKBOOKS)):
        if _suffix(path.name) in suffixes:
            return name
    return "text"
