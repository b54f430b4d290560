"""A program that streams the rows of queries into Parquet files. Each line on its input is a request.

It is a process of its own since ConnectorX cannot be interrupted, retries a wrong password for half a
minute, and prints its panics. It imports nothing of sqlminer, so that it starts soon.
"""

import json
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing
from typing import Any

import pyarrow
from pyarrow import parquet

_BATCH_ROWS = 100_000


def _from_sqlite(url: str, query: str) -> tuple[Any, Iterator[Any]]:
    """ConnectorX gives up on a SQLite column that is empty. A column's type is that of its first value."""

    def batches() -> Iterator[Any]:
        with closing(sqlite3.connect(url, uri=True)) as connection:
            cursor = connection.execute(query)
            names, rows = [column[0] for column in cursor.description], cursor.fetchmany(1)
            types = [
                pyarrow.int64() if rows and type(rows[0][n]) is int else pyarrow.string()
                for n in range(len(names))
            ]
            yield (schema := pyarrow.schema(zip(names, types, strict=True)))
            while rows:
                columns = [
                    pyarrow.array(column).cast(kind)
                    for column, kind in zip(zip(*rows, strict=True), types, strict=True)
                ]
                yield pyarrow.record_batch(columns, schema=schema)
                rows = cursor.fetchmany(_BATCH_ROWS)

    stream = batches()
    return next(stream), stream


def _from_server(url: str, query: str) -> tuple[Any, Iterator[Any]]:
    import connectorx

    reader = connectorx.read_sql(url, query, return_type="arrow_stream", batch_size=_BATCH_ROWS)
    return reader.schema, iter(reader)


def _fetch(url: str, query: str, path: str) -> int:
    schema, batches = (_from_sqlite if url.startswith("file:") else _from_server)(url, query)
    rows = 0
    with parquet.ParquetWriter(
        path, schema, compression="none", use_dictionary=False, write_statistics=False
    ) as writer:
        for batch in batches:
            writer.write_batch(batch)
            rows += batch.num_rows
    return rows


if __name__ == "__main__":
    for request in sys.stdin:
        try:
            answer: dict[str, object] = {"rows": _fetch(**json.loads(request))}
        except BaseException as error:  # a panic is no Exception
            answer = {"error": str(error)}
        print(f"\nanswer {json.dumps(answer)}", flush=True)
