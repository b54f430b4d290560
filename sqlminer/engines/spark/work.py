"""Work tables on Spark, and the choice of how widely a step that reads them is spread."""

from functools import cached_property
from typing import Any

from sqlminer.engines.constants import with_constants
from sqlminer.engines.spark.client import Client
from sqlminer.engines.spark.dialect import SparkTranslator
from sqlminer.steps.relations import Query

# Up to this many rows, a table is sent to every task, and a step that reads no larger one is a single task.
SMALL = 50_000
_ROWS_PER_PARTITION = 250_000
_MOST_PARTITIONS = 20_000
_SPREAD = {
    "spark.sql.adaptive.enabled": "true",
    "spark.sql.codegen.wholeStage": "true",
    "spark.sql.codegen.factoryMode": None,
}
# Planning again and compiling would take longer than such a step does.
_SINGLE = {
    "spark.sql.adaptive.enabled": "false",
    "spark.sql.codegen.wholeStage": "false",
    "spark.sql.codegen.factoryMode": "NO_CODEGEN",
    "spark.sql.shuffle.partitions": "1",
}


def _checkpoint(frame: Any) -> Any:
    """The RDD behind a classic frame. No public call frees it, or counts it without planning a query."""
    return frame._jdf.queryExecution().logical().rdd() if "_jdf" in vars(frame) else None


class WorkTables:
    def __init__(self, client: Client, translator: SparkTranslator) -> None:
        self._client, self._translator = client, translator
        self._frames: dict[str, Any] = {}

    def plan(self, query: Query) -> str:
        """The query in Spark's dialect. The session is set up to run it next."""
        largest = max((table.rows for table in query.work_tables), default=0)
        settings: dict[str, str | None]
        if query.externals:  # of unknown size
            hint, settings = "BROADCAST(small)", _SPREAD | {"spark.sql.shuffle.partitions": None}
        elif largest > SMALL:
            partitions = min(max(self._cores, largest // _ROWS_PER_PARTITION), _MOST_PARTITIONS)
            hint, settings = "BROADCAST(small)", _SPREAD | {"spark.sql.shuffle.partitions": str(partitions)}
        else:
            hint, settings = "COALESCE(1)", dict(_SINGLE)
        # Users' own SQL keeps its meaning. In ours, an overflow must be an error.
        self._client.configure(settings | {"spark.sql.ansi.enabled": None if query.externals else "true"})
        hinted = {
            table.sql: f"(SELECT /*+ {hint} */ * FROM {table} AS small)"
            for table in query.work_tables
            if table.rows <= SMALL
        }
        return self._translator.translate(with_constants(query), hinted)

    def store(self, name: str, query: Query) -> int:
        select = self.plan(query)

        def checkpoint() -> int:
            # Unlike a cache, a checkpoint cuts the lineage, which would otherwise grow with each level.
            self._frames[name] = frame = self._client.spark.sql(select).localCheckpoint(eager=False)
            frame.createTempView(name)
            return int((_checkpoint(frame) or frame).count())

        return self._client.call(checkpoint)

    def drop(self, name: str) -> None:
        def release() -> None:
            frame = self._frames.pop(name)
            self._client.spark.catalog.dropTempView(name)
            if rows := _checkpoint(frame):  # Connect frees them once the frame is gone
                rows.unpersist(False)

        if name in self._frames:
            self._client.call(release)

    @cached_property
    def _cores(self) -> int:
        """Spark cuts a range into a slice per core, and puts a single row in the last. Connect cannot ask."""
        ((last,),) = self._client.execute("SELECT SPARK_PARTITION_ID() FROM RANGE(1)")
        return int(last) + 1
