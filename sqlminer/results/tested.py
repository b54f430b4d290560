"""The tables that hold the test against chance. For results of format 1, they are worked out on demand."""

from fractions import Fraction
from functools import cached_property

from sqlminer.mining.baskets import Totals
from sqlminer.mining.chance import find_kits, from_class_counts
from sqlminer.mining.constraints import read_constraints
from sqlminer.mining.copies import Copies
from sqlminer.mining.lattice import Lattice
from sqlminer.mining.rules import RuleFilter
from sqlminer.mining.significance import Significance
from sqlminer.mining.thresholds import MinCounts, simplified
from sqlminer.options import DEFAULT_CONFIDENCE
from sqlminer.results.stored import Stored
from sqlminer.steps.relations import Relation, Table


class Tested:
    """`warnings` are those of the results, and say so where these are of format 1."""

    def __init__(self, stored: Stored) -> None:
        self._stored = stored

    @property
    def warnings(self) -> list[str]:
        return self._stored.warnings

    @property
    def stored_findings(self) -> Relation:
        return self._stored.table("stored_findings")

    @property
    def findings(self) -> Relation:
        return self._stored.table("findings")

    @property
    def rule_measures(self) -> Relation:
        return self._stored.table("rule_measures")


def tested_tables(stored: Stored) -> Tested:
    return _Format1(stored) if stored.run["format_version"] == 1 else Tested(stored)


class _Format1(Tested):
    """Format 1 has the counts, but neither basket sizes nor customers. All its baskets count as one class."""

    def __init__(self, stored: Stored) -> None:
        super().__init__(stored)
        session = self._session = stored.session
        segments = self._segments = session.table("results/format_1:segments", totals=stored.totals())
        itemsets = session.table(
            "results/format_1:itemsets", itemsets=stored.table("itemsets"), segments=segments
        )
        lattice = self._lattice = Lattice(MinCounts.of(session, segments))
        for size in range(1, session.row("results/format_1:longest", itemsets=itemsets)["size"] + 1):
            lattice.add(session, session.table("results/format_1:level", itemsets=itemsets, size=size))
        singles, pairs = lattice.levels[:2]
        items = session.table(
            "results/format_1:items", items=stored.table("items"), segments=segments, level=singles
        )
        self._totals = Totals(stored.run["baskets"], segments, items)
        self._kits = find_kits(session, self._totals, singles, pairs)
        counts = session.subquery("results/format_1:class_counts", level=singles, segments=segments)
        chance = from_class_counts(session, self._kits, counts, Copies())
        self._significance = Significance(session, self._totals, chance, lattice)

    @property
    def warnings(self) -> list[str]:
        return [
            *super().warnings,
            "These results come from an earlier release, so their test allows neither for basket size nor "
            "for customers. Mine again for the full test.",
        ]

    @cached_property
    def stored_findings(self) -> Table:
        session, stored, options = self._session, self._stored, self._stored.options.mining
        # Format 1 recorded the default confidence as if it had been given.
        confidence = Fraction(0) if options.rule_confidence == DEFAULT_CONFIDENCE else options.rule_confidence
        labels = session.table("results/format_1:labels", items=self._totals.item_counts)
        given = RuleFilter(
            simplified(confidence, self._totals.baskets),
            options.min_lift,
            options.max_consequent,
            read_constraints(session, options, labels, self._totals),
            stored.options.resources.max_rules,
        )
        return session.table(
            "results/tables:stored_findings",
            findings=self._significance.findings(given).table,
            items=self._totals.item_counts,
            kits=self._kits,
            revenue=session.subquery(
                "results/format_1:revenue",
                itemsets=stored.table("itemsets"),
                kits=self._kits,
                links=self._lattice.all_links,
            ),
            segment_names=self._segments,
        )

    @property
    def findings(self) -> Relation:
        return self._stored.view_on(self._session, "findings", stored_findings=self.stored_findings)

    @cached_property
    def rule_measures(self) -> Relation:
        session, stored_rules = self._session, self._stored.table("stored_rules")
        rules = session.table(
            "results/format_1:rules",
            stored_rules=stored_rules,
            segments=self._segments,
            itemsets=self._lattice.itemsets,
        )
        tested = self._significance.of_rules(rules, self._stored.options.mining.max_consequent)
        upgraded = session.table(
            "results/format_1:stored_rules", stored_rules=stored_rules, rules=rules, tested=tested
        )
        return self._stored.view_on(session, "rule_measures", stored_rules=upgraded)
