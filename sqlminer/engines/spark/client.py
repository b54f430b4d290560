"""A Spark session: calls that answer to Ctrl-C, and settings that are put back."""

import os
import threading
from collections.abc import Callable, Mapping
from contextlib import closing, suppress
from typing import Any, TypeVar

from pyspark.logger import PySparkLogger

from sqlminer.engines.interrupt import Worker
from sqlminer.engines.spark.connection import connect, explain
from sqlminer.errors import SqlminerError

T = TypeVar("T")

# Settings belong to a whole session, so two commands at once on the caller's would restore each other's.
_SETTINGS_LOCK = threading.RLock()

# pyspark prints each failed statement, with the JVM's stack. Ours are explained in the error that we raise.
_thread = threading.local()
for _name in ("SQLQueryContextLogger", "DataFrameQueryContextLogger"):
    PySparkLogger.getLogger(_name).addFilter(lambda _: not hasattr(_thread, "is_ours"))


class Client:
    def __init__(self, db: Any) -> None:
        self._url = db if isinstance(db, str) else ""
        self.spark = connect(db) if self._url else db
        self._tag = f"sqlminer-{os.urandom(4).hex()}"
        self._earlier: dict[str, str | None] = {}
        self._current: dict[str, str | None] = {}
        self._lost: SqlminerError | None = None
        if not self._url:
            _SETTINGS_LOCK.acquire()

    def call(self, action: Callable[[], T]) -> T:
        def tagged() -> T:
            _thread.is_ours = True
            self.spark.addTag(self._tag)  # for this thread only, so the caller's jobs are never cancelled
            active = getattr(type(self.spark), "_active_session", None)
            if isinstance(active, threading.local):
                active.session = self.spark  # Connect gives a checkpoint to the thread's active session
            return action()

        if self._lost:
            raise self._lost  # cleaning up must not wait for the server once more at each statement
        try:
            with closing(Worker(lambda: self.spark.interruptTag(self._tag))) as worker:
                return worker.run(tagged)
        except Exception as error:
            explained, is_lost = explain(error, self._url)
        self._lost = explained if is_lost else None
        raise explained  # out here, since the driver's exception may hold the token

    def execute(self, sql: str) -> list[Any]:
        return list(self.call(lambda: self.spark.sql(sql).collect()))

    def frame(self, query: str) -> Any:
        return self.call(lambda: self.spark.sql(query))

    def schema(self, query: str) -> Any:
        return self.call(lambda: self.spark.sql(query).schema)

    def configure(self, settings: Mapping[str, str | None]) -> None:
        """None stands for the value that the session had."""

        def change() -> None:
            for name, wanted in settings.items():
                if wanted != self._current.get(name):
                    if name not in self._earlier:
                        self._earlier[name] = self.spark.conf.get(name, None)
                    self._set(name, wanted)

        self.call(change)

    def close(self) -> None:
        try:
            with suppress(SqlminerError):
                if self._url:
                    self.call(self.spark.client.release_session)
                else:
                    self.configure(dict.fromkeys(self._earlier))
        finally:
            if self._url:
                self.spark.client.close()
            else:
                _SETTINGS_LOCK.release()

    def _set(self, name: str, wanted: str | None) -> None:
        value = self._earlier[name] if wanted is None else wanted
        if value is None:
            self.spark.conf.unset(name)
        else:
            self.spark.conf.set(name, value)
        self._current[name] = wanted
