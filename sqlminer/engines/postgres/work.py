"""Where work tables go, which depends on what the role may create."""

from typing import Any

from psycopg import Cursor

from sqlminer.names import literal, quote


def column_types(cursor: Cursor[Any], query: str) -> dict[str, str]:
    """PostgreSQL's own type names."""
    cursor.execute(f"SELECT * FROM (\n{query}\n) AS described LIMIT 0", prepare=False, binary=True)
    names, result = [column.name for column in cursor.description or ()], cursor.pgresult
    assert result
    places = range(len(names))
    types = cursor.execute(
        "SELECT format_type(id, digits) FROM unnest(%s::oid[], %s::int[]) AS types (id, digits)",
        [[result.ftype(place) for place in places], [result.fmod(place) for place in places]],
        prepare=False,
    )
    return {name: kind for name, (kind,) in zip(names, types, strict=True)}


class WorkTables:
    """Temporary tables, else unlogged ones in `schema`. Without a schema, settings of the transaction."""

    def __init__(self, schema: str | None) -> None:
        self.schema = schema
        self.relations: dict[str, str] = {}
        self._settings: dict[str, list[str]] = {}

    def store(self, cursor: Cursor[Any], name: str, query: str) -> int:
        if self.schema is None:
            return self._store_as_settings(cursor, name, query)
        self.relations[name] = table = quote(self.schema, name)
        kind = "TEMP" if self.schema == "pg_temp" else "UNLOGGED"
        # Binary results need the extended protocol, which runs one statement and no more.
        rows = cursor.execute(f"CREATE {kind} TABLE {table} AS\n{query}", binary=True).rowcount
        cursor.execute(f"ANALYZE {table}")
        return rows

    def drop(self, cursor: Cursor[Any], name: str) -> None:
        relation = self.relations.pop(name, None)
        if name in self._settings:
            clear = "SELECT set_config(name, '', true) FROM unnest(%s::text[]) AS name"
            cursor.execute(clear, [self._settings.pop(name)], prepare=False)
        elif relation:
            cursor.execute(f"DROP TABLE IF EXISTS {relation}")

    def _store_as_settings(self, cursor: Cursor[Any], name: str, query: str) -> int:
        """Even a reader on a standby may change a setting. Each holds one column, as an array of texts."""
        types = column_types(cursor, query)
        self._settings[name] = settings = [f"{name}.c{place}" for place in range(len(types))]
        gathered = [f"coalesce(array_agg({quote(column)}::text), '{{}}')::text" for column in types]
        stores = ", ".join(
            f"set_config({literal(setting)}, {texts}, true) = ''"
            for setting, texts in zip(settings, gathered, strict=True)
        )
        (row,) = cursor.execute(f"SELECT count(*), {stores} FROM (\n{query}\n) AS stored", binary=True)
        arrays = ", ".join(f"current_setting({literal(setting)})::text[]" for setting in settings)
        casts = ", ".join(f"{quote(column)}::{kind}" for column, kind in types.items())
        self.relations[name] = (
            f"(SELECT {casts} FROM unnest({arrays}) AS stored ({', '.join(map(quote, types))}))"
        )
        return int(row[0])
