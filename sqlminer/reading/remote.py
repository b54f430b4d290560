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
    """The tables behind --from."""

    most_to_try = 50  # each takes a request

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
        return self._source(reading, ".".join(table.name), whole_name, types)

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
        return self._source(reading, "the query", select, types)

    def _source(self, reading: Reading, name: str, sql: str, types: Mapping[str, str]) -> Source:
        untyped = ("DECIMAL", "VARCHAR") if self.database.has_loose_types else ("DECIMAL",)
        return _RemoteSource(
            name,
            {column: "VARCHAR" if kind == "DECIMAL" else kind for column, kind in types.items()},
            relation=External(sql),
            is_remote=True,
            untyped=[column for column, kind in types.items() if kind in untyped],
            suggests_decimal_point=True,
            remote=self,
            reading=reading,
            types=types,
        )

    def fetch(self, select: str) -> tuple[Relation, int]:
        path = self._reading.scratch_file("rows.parquet")
        rows = self.database.fetch(select, path)
        stored = self._reading.session.subquery("reading/sources:parquet", paths=[glob.escape(str(path))])
        return External(stored.sql, is_private=True), rows

    def rows(self, select: str) -> list[tuple[Any, ...]]:
        return self._reading.session.fetch(select_all(self.fetch(select)[0])).rows


@dataclass(frozen=True, kw_only=True)
class _RemoteSource(Source):
    """Its rows travel as text, which every driver can carry. `relation` is in that database's dialect."""

    remote: Remote
    reading: Reading
    types: Mapping[str, str]
    """As that database declares them. A decimal of unknown digits is text in `columns`."""
    where: Sequence[str] = ()
    lines_before_window: int = 0

    def fetched(self, columns: Sequence[str], limit: int | None = None) -> Source:
        database, session = self.remote.database, self.reading.session
        texts = [f"{self._as_text(database.name(name))} AS c{place}" for place, name in enumerate(columns)]
        select = database.select(texts, f"{self.relation} AS lines_", " AND ".join(self.where), limit)
        arrived, rows = self.remote.fetch(select)
        if self.lines_before_window and limit is None:
            self.reading.left_out["outside_window"] += max(self.lines_before_window - rows, 0)
        # A column stays text if a value does not fit, as a date of zeros or a word among SQLite's integers.
        typed = [(name, self.columns[name]) for name in columns]
        fits = session.row("reading/sources:fitting_types", source=arrived, columns=typed)["fits"]
        types = {name: kind if fit else "VARCHAR" for (name, kind), fit in zip(typed, fits, strict=True)}
        relation = session.subquery("reading/sources:typed", source=arrived, columns=list(types.items()))
        untyped = [*self.untyped, *(name for name in columns if types[name] != self.columns[name])]
        return Source(
            self.name, types, self.first_rows, relation=relation, untyped=untyped, suggests_decimal_point=True
        )

    def narrowed(self, basket: Sequence[str], time: Sequence[str]) -> Source:
        options, database = self.reading.options, self.remote.database
        if options.basket_where:  # it looks at the lines that --where drops too
            return self
        where, is_whole = list[str](), True
        if options.where:
            condition = Expression(self.reading.session.engine, options.where, "--where").tree
            where, is_whole = pushed_down(database, condition, self.types)
        has_window = options.window and is_whole and time and kind_of(self.types[time[0]]) == "date"
        if not where and not has_window:
            return self
        passes = " AND ".join(where) or "1 = 1"
        figures = ["COUNT(*)", f"COUNT(CASE WHEN {passes} THEN 1 END)"]
        if has_window:
            is_real = f"{database.name(time[0])} < {database.text('21990101')}"
            figures.append(f"MAX(CASE WHEN {passes} AND {is_real} THEN {database.name(time[0])} END)")
        named = [f"{self._as_text(figure)} AS c{place}" for place, figure in enumerate(figures)]
        ((total, passing, *newest),) = self.remote.rows(database.select(named, f"{self.relation} AS lines_"))
        self.reading.left_out["filtered"] += int(total) - int(passing)
        if not options.window or not any(newest) or newest[0] < "1901":
            return replace(self, where=where)
        start = max(
            window_start(datetime.fromisoformat(newest[0][:10]), Span.of(options.window)),
            datetime(1900, 1, 1),
        )
        same_basket = " AND ".join(
            f"{database.name('later', name)} = lines_.{database.name(name)}" for name in basket
        )
        is_later = f"{database.name('later', time[0])} > {database.text(f'{start - _WINDOW_MARGIN:%Y%m%d}')}"
        recent = (
            f"EXISTS (SELECT 1 FROM {self.relation} AS {database.name('later')} WHERE {same_basket} AND "
            f"{is_later})"
        )
        return replace(self, where=[*where, recent], lines_before_window=int(passing))

    def _as_text(self, value: str) -> str:
        return self.remote.database.sql("remote:as_text", column=value)
