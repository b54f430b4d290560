"""Refuses names that cannot be used. Finding out by a failed CREATE would abort the caller's transaction."""

from sqlminer.engines.base import InProcessEngine
from sqlminer.engines.duckdb.errors import HIDDEN
from sqlminer.engines.duckdb.script import RELATIONS
from sqlminer.errors import InputError
from sqlminer.names import literal


def require_users_schema(schema: str, option: str) -> None:
    if schema.lower() in ("information_schema", "pg_catalog"):
        raise InputError(f"The schema {schema} is DuckDB's own. Give {option} another one.")


def require_replaceable(engine: InProcessEngine, database: str, schema: str, name: str) -> None:
    require_users_schema(schema, "--table")
    place, values = "database_name = $1 AND lower(schema_name) = $2", [database, schema.lower(), name.lower()]
    if engine.execute(f"SELECT name FROM {RELATIONS} WHERE {place} AND lower(name) = $3 AND is_view", values):
        raise InputError(f"{name} is a view. Drop it, or give another --table.")
    referring = engine.execute(
        f"""SELECT table_name FROM duckdb_constraints()
            WHERE {place} AND lower(referenced_table) = $3 AND table_name <> referenced_table""",
        values,
    )
    if referring:
        raise InputError(f"A foreign key of {referring[0][0]} refers to {name}. Give another --table.")


def error_if_hidden(name: str) -> str:
    message = literal(f"A temporary table or view named {name} {HIDDEN}")
    hiding = f"database_name = 'temp' AND lower(name) = {literal(name)}"
    return f"SELECT error({message}) FROM {RELATIONS} WHERE {hiding}"
