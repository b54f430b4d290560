"""Tests itemsets and rules against chance, and picks the findings. docs/findings.md has the method."""

from dataclasses import dataclass, replace
from fractions import Fraction

from sqlminer.mining.baskets import CodedLines, Totals
from sqlminer.mining.chance import Chance
from sqlminer.mining.lattice import Lattice
from sqlminer.mining.occurrences import occurrences, revenue_of
from sqlminer.mining.rules import RuleFilter, filtered, one_consequent_rules
from sqlminer.session import Session
from sqlminer.steps.relations import Relation, Table, union

# Twice may be one order that was entered twice, and a few customers may be one family.
FEWEST_BASKETS, FEWEST_CUSTOMERS = 3, 5
# A set has 2 ** (size - 1) splits. Over five items, all are tested only if no superset is significant.
_ALWAYS_TESTED, _LONGEST_TESTED = 5, 12
# A set that stands out in two other segments or more needs less evidence.
_FEWEST_SEGMENTS_TO_VOTE, _LOG_P_OF_A_VOTE = 3, -6


@dataclass(frozen=True)
class Findings:
    table: Table
    revenue: Table | None
    item_counts: Relation
    """Those of level 1, which has every item of a finding."""
    kits: Table


class Significance:
    """The test of all itemsets of a lattice."""

    def __init__(self, session: Session, totals: Totals, chance: Chance, lattice: Lattice) -> None:
        itemsets = lattice.itemsets
        session = session.with_context(
            copied=list(chance.copies.shares.items()),
            inflation=chance.copies.inflation,
            clear_segments=chance.copies.clear_segments,
        )
        self._session, self._kits, self._lattice, self._itemsets = session, chance.kits, lattice, itemsets
        self.revenue: Table | None = None
        self._longest = len(lattice.levels)
        self._by_chance = session.table(
            "findings/chance:itemsets",
            levels=lattice.levels,
            rates=chance.rates,
            classes=chance.classes,
        )
        tests = session.subquery(
            "findings/chance:tests",
            segments=totals.segments,
            counts=totals.item_counts,
            longest=self._longest,
        )
        self._before_customers = session.table(
            "findings/test:itemsets",
            itemsets=itemsets,
            links=lattice.all_links,
            chance=self._by_chance,
            tests=tests,
            kits=chance.kits,
            rates=chance.rates,
            fewest_baskets=FEWEST_BASKETS,
        )
        if totals.segments.rows >= _FEWEST_SEGMENTS_TO_VOTE:
            self._before_customers = session.table(
                "findings/test:with_segment_votes",
                tested=self._before_customers,
                itemsets=itemsets,
                all_baskets=max(totals.baskets, 1),
                vote_below=_LOG_P_OF_A_VOTE,
            )
        self._tested = session.subquery("findings/test:without_customers", tested=self._before_customers)

    def read_baskets(self, coded: CodedLines, buyers: Table | None, has_money: bool) -> None:
        """Count the customers and the money of all that may be significant."""
        session = self._session
        needed = session.table(
            "mining/occurrences:with_prefixes",
            itemsets=self._itemsets,
            chosen=session.subquery("findings/test:promising", tested=self._before_customers),
            longest=self._longest,
        )
        customers, revenue = [], []
        for level in occurrences(session, coded, needed, self._kits):
            if buyers:
                customers.append(session.table("findings/test:customers", occurrences=level, buyers=buyers))
            if has_money:
                revenue.append(revenue_of(session, level))
        if customers:
            self._tested = session.table(
                "findings/test:with_customers",
                tested=self._before_customers,
                customers=union(customers),
                fewest_customers=FEWEST_CUSTOMERS,
            )
        if revenue:
            self.revenue = union(revenue)

    def of_rules(self, rules: Table, max_consequent: int | None) -> Relation:
        """The rules with `expected` and `adjusted_p`."""
        return self._session.subquery(
            "findings/test:rules",
            rules=rules,
            tested=self._tested,
            links=self._lattice.all_links,
            chance=self._by_chance,
            has_longer_consequents=max_consequent != 1 and self._longest > 2,
        )

    def findings(self, given: RuleFilter) -> Findings:
        """`given` has only the thresholds that the user gave."""
        session, links = self._session, self._lattice.all_links
        shared = {"itemsets": self._itemsets, "links": links}
        candidates = session.table(
            "findings/test:candidates",
            tested=self._tested,
            wanted=self._meeting(given) if given.confidence or given.min_lift or given.constraints else None,
            kits=self._kits,
            longest=self._longest,
            always_tested=_ALWAYS_TESTED,
            longest_tested=_LONGEST_TESTED,
            **shared,
        )
        other_splits = None
        if candidates.rows and self._longest > 3:
            other_splits = session.table(
                "findings/test:other_splits", candidates=candidates, chance=self._by_chance, **shared
            )
        table = session.table(
            "findings/test:findings",
            candidates=candidates,
            other_splits=other_splits,
            links=links,
            kits=self._kits,
            items=self._lattice.levels[0],
        )
        item_counts = session.subquery("apriori/level:item_counts", items=self._lattice.levels[0])
        return Findings(table, self.revenue, item_counts, self._kits)

    def _meeting(self, given: RuleFilter) -> Relation:
        """The itemsets with a rule that meets the thresholds, and the kits that do."""
        session, lattice, items = self._session, self._lattice, self._lattice.levels[0]
        constraints = [
            replace(
                constraint,
                wanted=session.table(
                    "findings/test:with_heads", wanted=constraint.wanted, kits=self._kits, items=items
                ),
            )
            for constraint in given.constraints
        ]
        confident = one_consequent_rules(session, lattice, given.confidence, lattice.all_links.rows)
        return session.subquery(
            "findings/test:wanted",
            rules=filtered(session, lattice, confident, replace(given, constraints=constraints)),
            tested=self._before_customers,
            holdings=[constraint.holding(session, items) for constraint in constraints],
            min_lift=float(given.min_lift or Fraction(0)),
        )
