"""Takes rows from a source: the first few for detection, and all of them once."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from sqlminer.errors import InputError, QueryError
from sqlminer.reading.context import Reading, unreadable
from sqlminer.reading.source import Source

_FIRST_ROWS = 200


def with_first_rows(reading: Reading, source: Source, columns: Collection[str]) -> Source:
    if source.first_rows:
        return source
    session = reading.session
    query = session.query(
        "reading/sources:first_rows", source=source.relation, columns=list(columns), rows=_FIRST_ROWS
    )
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
    number: str = "",
    raw: Collection[str] = (),
    keep_blank_rows: bool = False,
) -> Source:
    """Read these columns once, since a view, query or file may be costly or change.

    `number` names a new column of row numbers. A file's text is cleaned, but for the `raw` columns.
    """
    if source.is_stored and not number:
        return source
    kept = {name: source.columns[name] for name in columns}
    try:
        table = reading.session.table(
            "reading/sources:stored",
            source=source.relation,
            columns=list(kept),
            cleaned=[name for name in kept if source.is_file and kept[name] == "VARCHAR" and name not in raw],
            number=number,
            any_filled=list(source.columns) if source.text_files and not keep_blank_rows else [],
        )
    except (QueryError, InputError) as error:
        if all(file.is_rewritten for file in source.text_files):
            raise unreadable(source.name, error) from error
        # Rewriting mends what is merely irregular, and names the line of what is malformed.
        from sqlminer.reading.text_files import rewritten

        return store(reading, rewritten(reading, source), kept, number, raw, keep_blank_rows)
    numbered = {number: "BIGINT"} if number else {}
    return replace(source, relation=table, columns=numbered | kept, is_stored=True, text_files=())
