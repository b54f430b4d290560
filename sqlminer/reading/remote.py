"""Opens a table or query behind --from, and brings the columns that a run needs into DuckDB."""

import glob
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Any

from sqlminer.engines.base import UserTable
from sqlminer.engines.remote.database import RemoteDatabase
from sqlminer.expressions import Expression, query
from sqlminer.options import Span
from sqlminer.reading.conditions import pushed_down
from sqlminer.reading.context import Reading
from sqlminer.reading.source import Source, kind_of
from sqlminer.reading.window import window_start
from sqlminer.steps.relations import External, Relation, select_all

# The window is cut exactly once the lines have arrived. This allows for the time zones.
_WINDOW_MARGIN = timedelta(days=2)


class Remote:
    def __init__(self, reading: Reading, given: str) -> None:
        reading.require_files("--from")
        self._reading, self.database = reading, RemoteDatabase(given)
        reading.cleanup.callback(self.database.close)

    def user_tables(self) -> list[UserTable]:
        return [
            UserTable((name,) if is_on_path else (schema, name), is_stable=False)
            for schema, name, is_on_path in sorted(self.rows(self.database.sql("remote:tables")))
        ]

    def open_table(self, reading: Reading, table: UserTable) -> Source:
        database, whole_name = self.database, self.database.name(*table.name)
        *schema, name = map(database.text, table.name)
        columns = database.sql(
            "remote:columns", schema="".join(schema), name=name, whole_name=database.text(whole_name)
        )
        types = {column: database.local_type(own or "") for column, own in self.rows(columns)}
        return _Stream(self, reading, ".".join(table.name), whole_name, types).source()

    def open_query(self, reading: Reading, text: str) -> Source:
        database, select = self.database, query(self.database, text)
        # Only SQLite needs a row to tell the types.
        probe = database.select(["*"], f"{select} AS lines_", limit=int(database.has_loose_types))
        found = reading.session.columns(self.fetch(probe)[0]).items()
        # The driver gives every decimal the same digits.
        types = {name: re.sub(r"\(.*", "", kind).replace(" WITH TIME ZONE", "TZ") for name, kind in found}
        types = {
            name: "VARCHAR" if kind_of(kind) in ("list", "other") else kind for name, kind in types.items()
        }
        return _Stream(self, reading, "the query", select, types).source()

    def fetch(self, select: str) -> tuple[Relation, int]:
        path = self._reading.scratch_file("rows.parquet")
        rows = self.database.fetch(select, path)
        stored = self._reading.session.subquery("reading/sources:parquet", paths=[glob.escape(str(path))])
        return External(stored.sql, is_private=True), rows

    def rows(self, select: str) -> list[tuple[Any, ...]]:
        return self._reading.session.fetch(select_all(self.fetch(select)[0])).rows


@dataclass(frozen=True)
class _Stream:
    """A source that is still in the other database. It travels as text, which every driver can carry."""

    remote: Remote
    reading: Reading
    name: str
    sql: str
    types: Mapping[str, str]
    where: Sequence[str] = ()
    lines_before_window: int = 0

    def source(self) -> Source:
        types = {name: "VARCHAR" if kind == "DECIMAL" else kind for name, kind in self.types.items()}
        untyped = [
            name
            for name, kind in self.types.items()
            if kind == "DECIMAL" or (kind == "VARCHAR" and self.remote.database.has_loose_types)
        ]
        return Source(
            self.name,
            types,
            relation=External(""),
            untyped=untyped,
            suggests_decimal_point=True,
            fetch=self._fetch,
            narrowed=self._narrowed,
        )

    def _fetch(self, columns: Sequence[str], limit: int | None) -> Source:
        database, session, source = self.remote.database, self.reading.session, self.source()
        texts = [f"{self._as_text(database.name(name))} AS c{place}" for place, name in enumerate(columns)]
        select = database.select(texts, f"{self.sql} AS lines_", " AND ".join(self.where), limit)
        arrived, rows = self.remote.fetch(select)
        if self.lines_before_window and limit is None:
            self.reading.left_out["outside_window"] += max(self.lines_before_window - rows, 0)
        # A column stays text if a value does not fit, as a date of zeros or a word among SQLite's integers.
        typed = [(name, source.columns[name]) for name in columns]
        fits = session.row("reading/sources:fitting_types", source=arrived, columns=typed)["fits"]
        types = {name: kind if fit else "VARCHAR" for (name, kind), fit in zip(typed, fits, strict=True)}
        relation = session.subquery("reading/sources:typed", source=arrived, columns=list(types.items()))
        untyped = [*source.untyped, *(name for name in columns if types[name] != source.columns[name])]
        return replace(source, columns=types, relation=relation, untyped=untyped, fetch=None, narrowed=None)

    def _narrowed(self, basket: Sequence[str], time: Sequence[str]) -> Source:
        options, database = self.reading.options, self.remote.database
        if options.basket_where:  # it looks at the lines that --where drops too
            return self.source()
        where, is_whole = list[str](), True
        if options.where:
            condition = Expression(self.reading.session.engine, options.where, "--where").tree
            where, is_whole = pushed_down(database, condition, self.types)
        has_window = options.window and is_whole and time and kind_of(self.types[time[0]]) == "date"
        if not where and not has_window:
            return self.source()
        passes = " AND ".join(where) or "1 = 1"
        figures = ["COUNT(*)", f"COUNT(CASE WHEN {passes} THEN 1 END)"]
        if has_window:
            is_real = f"{database.name(time[0])} < {database.text('21990101')}"
            figures.append(f"MAX(CASE WHEN {passes} AND {is_real} THEN {database.name(time[0])} END)")
        named = [f"{self._as_text(figure)} AS c{place}" for place, figure in enumerate(figures)]
        ((total, passing, *newest),) = self.remote.rows(database.select(named, f"{self.sql} AS lines_"))
        self.reading.left_out["filtered"] += int(total) - int(passing)
        if not options.window or not any(newest) or newest[0] < "1901":
            return replace(self, where=where).source()
        start = max(
            window_start(datetime.fromisoformat(newest[0][:10]), Span.of(options.window)),
            datetime(1900, 1, 1),
        )
        same_basket = " AND ".join(
            f"{database.name('later', name)} = lines_.{database.name(name)}" for name in basket
        )
        is_later = f"{database.name('later', time[0])} > {database.text(f'{start - _WINDOW_MARGIN:%Y%m%d}')}"
        recent = (
            f"EXISTS (SELECT 1 FROM {self.sql} AS {database.name('later')} WHERE {same_basket} AND "
            f"{is_later})"
        )
        return replace(self, where=[*where, recent], lines_before_window=int(passing)).source()

    def _as_text(self, value: str) -> str:
        return self.remote.database.sql("remote:as_text", column=value)
