"""Opens a published result set."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from typing import Any, NamedTuple

from sqlminer.engines import Access, open_engine
from sqlminer.errors import BusyError, InputError, QueryError, SqlminerError
from sqlminer.items import require_items
from sqlminer.names import listing, suggestion
from sqlminer.options import Options
from sqlminer.reading import Plan
from sqlminer.results.advice import why_no_findings
from sqlminer.results.schema import FORMAT_VERSION, TABLES, VIEWS, Extras, column_comments, described
from sqlminer.session import Row, Session
from sqlminer.steps.relations import Relation, Table, select_all


class Page(NamedTuple):
    """The first rows of a list, and how many there are without the limit."""

    rows: list[Row]
    matching: int

    @classmethod
    def of(cls, rows: list[Row]) -> "Page":
        """From rows that each carry that number as `matching`."""
        matching = [row.pop("matching") for row in rows]
        return cls(rows, matching[0] if matching else 0)


class Stored:
    """A result set: the `names` of its tables, the row of its table `run`, and that run's `options`."""

    def __init__(self, session: Session, schema: str) -> None:
        self.schema = schema
        self.names = session.engine.result_tables(schema)
        if "run" not in self.names:
            raise InputError(
                f"The schema {schema} holds no results. Mine with sqlminer run, or check --into."
            )
        (self.run,) = session.read(session.engine.table(schema, "run"))
        if self.run["format_version"] > FORMAT_VERSION:
            raise InputError(
                f"The results in {schema} have format {self.run['format_version']}, and this sqlminer reads "
                f"up to {FORMAT_VERSION}. Upgrade sqlminer."
            )
        self.options = Options.checked(json.loads(self.run["options"]))
        self.extras = Extras.of(self.options.reading)
        self.session = session.with_context(**vars(self.extras))

    @property
    def plan(self) -> Plan:
        return Plan(self.options.reading)

    @property
    def warnings(self) -> list[str]:
        """What every answer from these results should come with."""
        preview = "These results are approximate: all counts are those of a sample."
        return [preview] if self.run["approximate"] else []

    @property
    def why_no_findings(self) -> str:
        return why_no_findings(self.options, self.run["baskets"])

    def table(self, name: str, segment: Table | None = None) -> Relation:
        """A result table, or its rows in a segment from `find_segment`."""
        if name not in self.names:
            origin = (
                f" It would hold {TABLES[name].comment}." if name in TABLES else suggestion(name, self.names)
            )
            raise InputError(
                f"The results have no table {name}.{origin} They have: {listing(sorted(self.names), 20)}."
            )
        if name in VIEWS and self.run["format_version"] == 1:  # its views lack the keys, and this check
            self.session.engine.require_unhidden("stored_rules")
            if name == "rules":
                return self.view_on(self.session, name, stored_rules=self.table("stored_rules", segment))
        return self.in_segment(self.session.engine.table(self.schema, name), segment)

    def in_segment(self, table: Relation, segment: Table | None) -> Relation:
        return (
            self.session.subquery("results/reading:in_segment", table=table, chosen=segment)
            if segment
            else table
        )

    def totals(self, segment: Table | None = None) -> Relation:
        """`baskets, min_count` of each segment, or of the whole run."""
        return self.table("segments" if self.extras.segmented else "run", segment)

    def view_on(self, session: Session, name: str, **tables: Relation) -> Relation:
        """One of the VIEWS, on other rows than those of the tables that it reads."""
        return session.subquery(VIEWS[name].step, **tables, **vars(self.extras))

    def find_segment(self, name: str | None, is_required: bool = False) -> Table | None:
        """The segment of this name, as a table of one row. With `is_required`, results with --by need one."""
        if name is None and not (is_required and self.extras.segmented):
            return None
        self.require_segments("--segment")
        session, segments = self.session, self.table("segments")
        if (
            name is not None
            and (found := session.table("results/reading:segment", [name], segments=segments)).rows
        ):
            return found
        names = [row["name"] for row in session.rows("results/reading:segment_names", segments=segments)]
        cause = "Each segment has its own rules." if name is None else f"There is no segment {name}."
        raise InputError(f"{cause} Give --segment with one of: {listing(names)}.")

    def require_segments(self, option: str) -> None:
        if not self.extras.segmented:
            raise InputError(f"These results have no segments. Leave out {option}, or mine with --by.")

    def require_source(self) -> None:
        if not self.options.reading.source and not self.options.reading.query:
            raise InputError(
                "These results were mined from a data frame, which is gone. Mine from a table instead."
            )

    def require_money(self) -> None:
        if not self.extras.has_money:
            raise InputError("These results hold no money. Mine with --value, or choose another --sort.")

    def find_each_item(self, names: Sequence[str]) -> list[Table]:
        """For each name that --item gives, the items with that key or label."""
        return [require_items(self.session, self.table("items"), [name], "--item") for name in names]

    def prepare_to_add(self, name: str) -> None:
        self.session.engine.prepare_to_publish(self.schema, {name: column_comments(name, self.extras)})

    def add(self, name: str, rows: Relation) -> None:
        """Publish one more result table, or replace it."""
        with self.session.engine.publishing():
            self.require_current()
            self.session.publish(self.schema, [described(name, select_all(rows), self.extras)])

    def require_current(self) -> None:
        """Without a snapshot, another run may have published between two statements."""
        engine = self.session.engine
        if not engine.has_snapshot():
            engine.require_one_run(self.schema)
            if self.session.read(self.table("run")) != [self.run]:
                raise BusyError(f"Another run has just replaced the results in {self.schema}.")


@contextmanager
def open_results(db: Any, into: str, access: Access = "read") -> Iterator[Stored]:
    """All that is read while this is open comes from one run."""
    with (
        open_engine(db, access) as engine,
        Session(engine) as session,
        engine.snapshot() if access == "read" else nullcontext(),
    ):
        engine.require_one_run(into)
        stored = Stored(session, into)
        try:
            yield stored
        except SqlminerError:
            with suppress(QueryError):
                stored.require_current()  # the other run may be the cause
            raise
        if access == "read":
            stored.require_current()
