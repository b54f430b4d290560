"""What `sqlminer.mine` returns."""

from functools import cached_property
from typing import Any, Literal

from duckdb import DuckDBPyConnection, DuckDBPyRelation

from sqlminer.engines import open_engine
from sqlminer.engines.base import Engine
from sqlminer.errors import SqlminerError
from sqlminer.options import one_of
from sqlminer.results.schema import VIEWS
from sqlminer.results.stored import Stored, open_results
from sqlminer.results.summary import Summary
from sqlminer.session import Session
from sqlminer.steps.relations import Relation

_COPIED_AT_ONCE = (*VIEWS, "itemsets")


class Result:
    """The summary of a run, and its tables as DuckDB relations.

    On a DuckDB connection of the caller's, the relations read the published tables. Anywhere else they
    read copies in memory, so that no file stays locked and no connection stays open.
    """

    def __init__(self, summary: Summary, db: Any, engine: Engine) -> None:
        self.summary = summary
        self._db = db
        self._copies: dict[str, Relation] = {}
        stored = Stored(Session(engine), summary.into)
        self._run = stored.run
        if stored.session.reaches_files and not isinstance(db, DuckDBPyConnection):
            # A database in memory ends with this run, and a file may hold another run's results later.
            for name in stored.names if db in (None, ":memory:") else _COPIED_AT_ONCE:
                self._copy(stored, name)

    @property
    def rules(self) -> DuckDBPyRelation:
        return self.table("rules")

    @property
    def itemsets(self) -> DuckDBPyRelation:
        return self.table("itemsets")

    @property
    def baskets(self) -> int:
        return self.summary.baskets

    @property
    def min_count(self) -> int:
        return self.summary.min_count

    def table(self, name: str) -> DuckDBPyRelation:
        """Any result table, such as `rule_measures` or `cross_sell`."""
        if name not in self._copies:
            with open_results(self._db, self.summary.into) as stored:
                if stored.run != self._run:
                    raise SqlminerError(
                        f"A later run has replaced the results in {stored.schema}. Use its result."
                    )
                if isinstance(self._db, DuckDBPyConnection):
                    return stored.session.lazy_relation(stored.table(name))
                self._copy(stored, name)
        return self._local.lazy_relation(self._copies[name])

    def to_mlxtend(self, table: Literal["rules", "itemsets"] = "rules") -> Any:
        """A pandas frame as mlxtend's `association_rules` gives it; for itemsets, as its `apriori` does."""
        from sqlminer.output.frames import mlxtend_itemsets, mlxtend_rules

        if one_of(("rules", "itemsets"))(table, "table") == "itemsets":
            return mlxtend_itemsets(self.itemsets)
        return mlxtend_rules(self.rules, self.table("rule_measures"))

    def _repr_html_(self) -> str:
        from sqlminer.output.frames import notebook_table

        return notebook_table(self.summary, self.rules)

    def __repr__(self) -> str:
        summary = self.summary
        return (
            f"<sqlminer.Result: {summary.rules:,} rules from {summary.baskets:,} baskets in {summary.into}>"
        )

    @cached_property
    def _local(self) -> Session:
        return Session(open_engine(None, "create"))

    def _copy(self, stored: Stored, name: str) -> None:
        if name in self._copies:
            return
        if name in VIEWS:
            # A view is made anew, which is quicker than copying its texts and measures.
            self._copy(stored, "stored_rules")
            context = stored.view_context(self._copies["stored_rules"])
            self._copies[name] = self._local.subquery(f"results/{name}", **context)
        else:
            self._copies[name] = stored.session.copy_to(self._local, stored.table(name))
