"""The answer of `sqlminer run`."""

from collections.abc import Callable, Iterator
from dataclasses import asdict
from functools import cached_property
from typing import Any, Literal, TypeVar

from duckdb import DuckDBPyConnection, DuckDBPyRelation

from sqlminer.checks import one_of
from sqlminer.commands.answers import Block, Facts, Published, audit_text, counted
from sqlminer.engines import open_engine
from sqlminer.errors import SqlminerError
from sqlminer.results.finding_list import list_findings
from sqlminer.results.schema import VIEWS
from sqlminer.results.stored import Stored, open_results
from sqlminer.results.summary import Summary
from sqlminer.session import Session
from sqlminer.steps.relations import Relation
from sqlminer.waiting import DEFAULT_WAIT, patiently

T = TypeVar("T")
_SHOWN = 10


class Result(Published):
    """The summary of a run, and its tables as DuckDB relations.

    On a DuckDB connection, the relations read the published tables. Anywhere else they read copies in
    memory, so that no file stays locked and no connection stays open.
    """

    def __init__(self, summary: Summary, db: Any, stored: Stored, is_kept: bool) -> None:
        self.summary, self.notes, self.warnings = summary, summary.notes, summary.warnings
        self.db, self.into, self._run, self._is_kept = db, summary.into, stored.run, is_kept
        self._copies: dict[str, Relation] = {}

    @property
    def rules(self) -> DuckDBPyRelation:
        return self.table("rules")

    @property
    def findings(self) -> DuckDBPyRelation:
        return self.table("findings")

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
        if isinstance(self.db, DuckDBPyConnection):
            return self._read(lambda stored: stored.session.lazy_relation(stored.table(name)))
        if name not in self._copies:
            self._read(lambda stored: self._copy(stored, name))
        return self._memory.lazy_relation(self._copies[name])

    def copy_main_tables(self, session: Session) -> None:
        if not isinstance(self.db, DuckDBPyConnection):
            stored = Stored(session, self.into)
            for name in (*VIEWS, "itemsets"):
                self._copy(stored, name)

    def to_mlxtend(self, table: Literal["rules", "itemsets"] = "rules") -> Any:
        """A pandas frame as mlxtend's `association_rules` gives it; for itemsets, as its `apriori` does."""
        from sqlminer.output.frames import mlxtend_itemsets, mlxtend_rules

        if one_of(("rules", "itemsets"))(table, "table") == "itemsets":
            return mlxtend_itemsets(self.itemsets)
        return mlxtend_rules(self.rules, self.table("rule_measures"))

    def document(self) -> object:
        return asdict(self.summary)

    def display(self) -> Iterator[Block]:
        yield Facts(_facts(self.summary, self._is_kept))
        yield ""
        blocks = _first_findings if self.summary.findings else self._in_place_of_findings
        yield from self._read(lambda stored: list(blocks(stored)))

    def _in_place_of_findings(self, stored: Stored) -> Iterator[Block]:
        from sqlminer.commands.rules import rule_grid
        from sqlminer.results.rule_list import RuleChoice, list_rules

        yield f"No findings. {stored.why_no_findings}"
        if self.summary.hint:
            yield f"No rules. {self.summary.hint}"
            return
        yield from ("", "These are the strongest rules, but they may be chance:")
        yield from rule_grid(list_rules(stored, stored.table("rule_measures"), RuleChoice(limit=_SHOWN)).rows)

    def _repr_html_(self) -> str:
        from sqlminer.output.frames import notebook_table

        return notebook_table(self.summary, self.findings, self.rules)

    def __repr__(self) -> str:
        summary = self.summary
        return (
            f"<sqlminer.Result: {summary.rules:,} rules from {summary.baskets:,} baskets in {summary.into}>"
        )

    def _read(self, reader: Callable[[Stored], T]) -> T:
        def attempt() -> T:
            with open_results(self.db, self.into) as stored:
                if stored.run != self._run:
                    raise SqlminerError(
                        f"A later run has replaced the results in {self.into}. Use its result."
                    )
                return reader(stored)

        return patiently(DEFAULT_WAIT, attempt)

    @cached_property
    def _memory(self) -> Session:
        return Session(open_engine(None, "create"))

    def _copy(self, stored: Stored, name: str) -> None:
        if name in self._copies:
            return
        if name in VIEWS:
            # Making a view again is quicker than copying its texts and measures.
            for table in VIEWS[name].reads:
                self._copy(stored, table)
            tables = {table: self._copies[table] for table in VIEWS[name].reads}
            self._copies[name] = stored.view_on(self._memory, name, **tables)
        else:
            self._copies[name] = stored.session.copy_to(self._memory, stored.table(name))


def _first_findings(stored: Stored) -> Iterator[Block]:
    from sqlminer.commands.findings import finding_grid

    found, matching = list_findings(stored, stored.table("findings"), _SHOWN)
    yield finding_grid(found)
    if more := matching - len(found):
        yield from ("", f"{more:,} more: see sqlminer findings. For the rules, see sqlminer rules.")


def _offers(summary: Summary) -> str:
    items, with_partners = counted(summary.items, "item"), summary.items_with_partners
    if summary.has_fallback:
        return f"for all {items}, {with_partners:,} of them from what they sell with"
    share = with_partners / max(summary.items, 1)
    return f"for {with_partners:,} of {items} ({share:.0%}); a run without thresholds has some for all"


def _facts(summary: Summary, is_kept: bool) -> list[tuple[str, str]]:
    keys = {"basket": summary.basket, "item": summary.item}
    source = [summary.source, *(f"{name} {' + '.join(columns)}" for name, columns in keys.items() if columns)]
    segments = f" in {counted(summary.segments, 'segment')}" if summary.segments else ""
    threshold = f"count {summary.min_count:,}"
    if summary.segments:
        threshold += " or more by segment"
    elif summary.baskets:
        threshold += f" (support {100 * summary.min_count / summary.baskets:.3g}%)"
    if summary.top:
        threshold += f", found for --top {summary.top}"
    elif summary.is_automatic:
        threshold += f" and up to {summary.max_length} items, chosen for the rules"
    found = f"{counted(summary.findings, 'finding')}, {counted(summary.itemsets, 'itemset')} and "
    found += f"{counted(summary.rules, 'rule')} in {summary.seconds:.2f} s"
    if summary.strategy != "apriori":
        found += f" ({summary.strategy}, {summary.passes:g} passes)"
    return [
        ("Source", ", ".join(source)),
        *(("", note) for note in summary.notes),
        ("Lines", audit_text(summary.audit)),
        ("Baskets", f"{summary.baskets:,}{segments}"),
        ("Minimum", f"{threshold}; confidence {100 * summary.min_confidence:.4g}%"),
        ("Approximate" if summary.approximate else "Found", found),
        ("Offers", _offers(summary)),
        ("Stored", f"in the schema {summary.into}" if is_kept else "nowhere; give --db to keep the results"),
    ]
