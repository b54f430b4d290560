"""Spark, through a Connect URL or the caller's session."""

import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from sqlminer.engines.base import (
    DORMANT,
    OWNER_MARK,
    Engine,
    Fetched,
    InProcessEngine,
    ResultTable,
    UserTable,
)
from sqlminer.engines.spark.client import Client
from sqlminer.engines.spark.dialect import SparkTranslator
from sqlminer.engines.spark.publication import (
    ROWS,
    Generation,
    comments_in,
    definition_of,
    publish,
    require_publishable,
    tables_and_views,
)
from sqlminer.engines.spark.script import RAW_STRINGS, SparkScript
from sqlminer.engines.spark.types import duckdb_type
from sqlminer.engines.spark.work import WorkTables
from sqlminer.errors import BusyError, InputError, QueryError
from sqlminer.names import quote
from sqlminer.steps.relations import External, Query, select_all

_PLANNING = {
    # Spark's guess at a checkpoint's size is wild. It still broadcasts what proves small when shuffled.
    "spark.sql.autoBroadcastJoinThreshold": "-1",
    "spark.sql.adaptive.autoBroadcastJoinThreshold": "10MB",
    "spark.sql.maxSinglePartitionBytes": str(2**63 - 1),
    # Most steps are short, and these two would take a good part of their time.
    "spark.sql.constraintPropagation.enabled": "false",
    "spark.sql.ui.explainMode": "simple",
}


class SparkEngine(Engine):
    dialect = "spark"
    longest_block = 2**10
    has_whole_bitmaps = False

    def __init__(self, db: Any) -> None:
        self._client = client = Client(db)
        self._translator = SparkTranslator()
        self._work = WorkTables(client, self._translator)
        try:
            version = client.call(lambda: client.spark.version)
            if int(version.split(".")[0]) < 4:
                raise InputError(f"sqlminer needs Spark 4 or later, and this is {version}.")
            # Merely setting this old one prints a warning.
            is_raw = client.call(lambda: client.spark.conf.get(RAW_STRINGS, None)) is not None
            client.configure(_PLANNING | ({RAW_STRINGS: "false"} if is_raw else {}))
        except BaseException:
            client.close()
            raise

    def fetch(self, query: Query) -> Fetched:
        frame = self._client.frame(self._work.plan(query))
        return self._client.call(lambda: Fetched(frame.columns, [tuple(row) for row in frame.collect()]))

    def materialize(self, name: str, query: Query) -> int:
        return self._work.store(name, query)

    def drop(self, names: Sequence[str]) -> None:
        for name in names:
            self._work.drop(name)

    def columns(self, query: Query) -> dict[str, str]:
        select = self._translator.translate(query.sql, {})
        return {field.name: duckdb_type(field.dataType) for field in self._client.schema(select)}

    def user_tables(self) -> list[UserTable]:
        execute = self._client.execute
        catalog, current = self._client.call(
            lambda: (
                self._client.spark.catalog.currentCatalog(),
                self._client.spark.catalog.currentDatabase(),
            )
        )
        found: set[tuple[str, ...]] = set()
        for (schema,) in execute("SHOW SCHEMAS"):
            listed = tables_and_views(self._client, schema)
            has_results = any(ROWS.fullmatch(name) for _, name, _ in listed)
            known = comments_in(self._client, schema) if has_results else {}
            for _, name, is_temporary in listed:
                if is_temporary or name not in known or not known[name].startswith(OWNER_MARK):
                    found.add((name,) if is_temporary or schema == current else (catalog, schema, name))
        # Without transactions, any table may change between two statements.
        return [UserTable(name, is_stable=False) for name in sorted(found)]

    def comments(self, schema: str) -> dict[str, str]:
        if not re.fullmatch(r"\w+", schema, re.ASCII):
            raise InputError(f"Spark takes only letters, digits and _ for --into, not {schema}. Change it.")
        found = comments_in(self._client, schema).items()
        return {name: comment for name, comment in found if comment != DORMANT and not ROWS.fullmatch(name)}

    def result_tables_read(self, query: Query, schema: str) -> set[str]:
        if not self.result_tables(schema):
            return set()
        ((plan,),) = self._client.execute(f"EXPLAIN EXTENDED {self._work.plan(query)}")
        return set(re.findall(rf"\b{schema}\.sqlminer_rows_[0-9a-f]+_(\w+)", plan, re.IGNORECASE))

    def require_one_run(self, schema: str) -> None:
        try:
            # These two are switched first and last.
            views = [definition_of(self._client, schema, name) for name in ("stored_rules", "run")]
        except QueryError:
            return  # there are no results, which the caller goes on to find
        if len({rows[1] for view in views for rows in ROWS.finditer(view)}) > 1:
            raise BusyError(
                f"The results in {schema} are from two runs: one is publishing, or was killed while it did "
                "and has to be run again."
            )

    def table(self, schema: str, name: str) -> External:
        return External(quote(schema, name))

    def table_in_view(self, schema: str, name: str) -> External:
        return External(quote(name))

    def snapshot(self) -> AbstractContextManager[None]:
        return nullcontext()

    def has_snapshot(self) -> bool:
        return False

    def prepare_to_publish(self, schema: str, columns: Mapping[str, Collection[str]]) -> list[str]:
        ours = super().prepare_to_publish(schema, columns)
        require_publishable(self._client, schema)
        return ours

    def publish(self, schema: str, tables: Sequence[ResultTable], obsolete: Sequence[str]) -> None:
        names = [table.name for table in tables]
        replaced = [name for name in self._require_ours(schema, names) if name in (*names, *obsolete)]
        publish(self._client, Generation(self._translator, schema, tables), tables, replaced, self._work.plan)

    def script(self, schema: str) -> SparkScript:
        def columns(name: str) -> list[str]:
            return list(self.columns(select_all(self.table(schema, name))))

        return SparkScript(self._translator, schema, columns)

    def resources(self, threads: int | None, memory_limit: str | None) -> AbstractContextManager[None]:
        if threads or memory_limit:
            raise InputError(
                "Spark's cores and memory are set when it starts. Leave out --threads and --memory-limit, "
                "and use spark.executor.cores and spark.executor.memory."
            )
        return nullcontext()

    def copy_to(self, receiver: InProcessEngine, name: str, query: Query) -> None:
        receiver.register("arriving", self._client.call(self._client.frame(self._work.plan(query)).toArrow))
        receiver.execute(f"CREATE TABLE {name} AS SELECT * FROM arriving")

    def verbatim(self, sql: str) -> str:
        return self._translator.verbatim(sql)

    def close(self, failed: bool) -> None:
        self._client.close()
