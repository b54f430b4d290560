"""Takes rows from a source: the first few for detection, and all of them once."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from sqlminer.errors import InputError, QueryError
from sqlminer.reading.context import Reading, unreadable
from sqlminer.reading.source import Source

_FIRST_ROWS, _FIRST_CELLS = 200, 500_000


class Rows(NamedTuple):
    """For the layouts with a row per basket. The rows are numbered, and get the list `sqlminer_cells`."""

    number: str
    cells: Sequence[str]
    as_text: bool
    keeps_blank: bool


def with_first_rows(reading: Reading, source: Source, columns: Collection[str]) -> Source:
    if source.first_rows.keys() >= set(columns):
        return source
    session, limit = reading.session, min(_FIRST_ROWS, max(_FIRST_CELLS // len(columns), 20))
    relation = source.fetched(list(columns), limit).relation
    query = session.query("reading/sources:first_rows", source=relation, columns=list(columns), rows=limit)
    try:
        rows = session.fetch(query).rows
    except QueryError as error:
        raise unreadable(source.name, error) from error
    return replace(
        source, first_rows={name: [row[n] or "" for row in rows] for n, name in enumerate(columns)}
    )


def store(
    reading: Reading,
    source: Source,
    columns: Iterable[str],
    keys: Collection[str] = (),
    raw: Collection[str] = (),
    rows: Rows | None = None,
) -> Source:
    """Read these columns once, since a view, query or file may be costly or change.

    A file's text is cleaned, but for the `raw` columns. Among its `keys`, a spreadsheet's error is no value.
    """
    if source.is_stored and not rows:
        return source
    columns, cells = list(dict.fromkeys(columns)), rows.cells if rows else ()
    source = source.fetched(list(dict.fromkeys([*columns, *cells])))
    kept = {name: source.columns[name] for name in columns}
    texts = {name for name in kept if source.is_file and kept[name] == "VARCHAR" and name not in raw}
    places, in_cells = {name: place for place, name in enumerate(source.columns, 1)}, set(cells)
    try:
        table = reading.session.table(
            "reading/sources:stored",
            source=source.relation,
            columns=[
                (name, places[name], name in texts, name in keys, name in keys and _are_floats(source, name))
                for name in kept
            ],
            is_packed=source.is_packed,
            rows=rows and rows._asdict() | {"cells": source.kinds(cells)},
            cell_mask="".join("01"[name in in_cells] for name in source.columns),
            any_filled=list(source.columns) if source.text_files and not (rows and rows.keeps_blank) else [],
        )
    except (QueryError, InputError) as error:
        if source.is_packed or not source.text_files:
            raise unreadable(source.name, error) from error
        # Packing mends what is merely irregular, and names the line of what is malformed.
        from sqlminer.reading.text_files import packed

        return store(reading, packed(reading, source), kept, keys, raw, rows)
    numbered = {rows.number: "BIGINT"} if rows else {}
    return replace(
        source, relation=table, columns=numbered | kept, is_stored=True, is_packed=False, text_files=()
    )


def _are_floats(source: Source, name: str) -> bool:
    """Whether the keys are whole numbers that pandas has written as 12.0."""
    cells = source.filled(name) if source.is_delimited else []
    return bool(cells) and all(re.fullmatch(r"\d+\.0", cell) for cell in cells)
