"""The mining of one run, from lines to rules."""

from dataclasses import dataclass, replace
from functools import cached_property

from sqlminer.mining.baskets import CodedLines, Totals, count_totals, encode, gather
from sqlminer.mining.constraints import Constraint, find_holding, read_constraints
from sqlminer.mining.counting import counter_for
from sqlminer.mining.lattice import Lattice
from sqlminer.mining.levels import AfterLevel, Search, find_itemsets
from sqlminer.mining.limits import too_many_itemsets, too_many_rules
from sqlminer.mining.money import revenue
from sqlminer.mining.rules import RuleFilter, find_rules
from sqlminer.mining.strategies.dynamic import dynamic
from sqlminer.mining.strategies.known import Outcome
from sqlminer.mining.strategies.partition import partition
from sqlminer.mining.strategies.sample import sample
from sqlminer.mining.thresholds import Threshold, simplified
from sqlminer.mining.top import TopSearch
from sqlminer.options import DEFAULT_MAX_ITEMSETS, DEFAULT_MAX_RULES, MiningOptions, Resources
from sqlminer.reading import Lines
from sqlminer.session import Progress, Session
from sqlminer.steps.relations import Relation, Table


@dataclass(frozen=True)
class Mined:
    """`itemsets` and `rules` are the result. The lattice may hold more, from the way there."""

    coded: CodedLines
    totals: Totals
    lattice: Lattice
    passes: float
    itemsets: Table
    rules: Table
    searched: Relation | None = None
    """Under a constraint, the ids of the itemsets whose supersets were searched."""
    revenue: Table | None = None
    fell_short: bool = False
    """A run without a threshold stopped above the count that it was after, to stay within the limits."""


def mine_lines(session: Session, lines: Lines, options: MiningOptions, resources: Resources) -> Mined:
    session.report(Progress("gathering baskets"))
    return _Job(session, lines, options, resources).run()


class _Job:
    def __init__(self, session: Session, lines: Lines, options: MiningOptions, resources: Resources) -> None:
        self.session, self.lines, self.options, self.resources = session, lines, options, resources
        self.coded = encode(session, lines, options.sample)
        self.search_limits = _search_limits(options, resources)
        self.search = Search(
            session, self.coded, lines.related, options.max_length, self.search_limits.max_itemsets
        )
        self._constraints: dict[Totals, list[Constraint]] = {}

    def run(self) -> Mined:
        session, limits = self.session, self.resources
        threshold = Threshold.asked_for(self.options, is_segmented=bool(self.coded.segment_names))
        top = self.options.wanted_rules
        mined = self._mine_top(threshold, top) if top else self._mine_at(threshold)
        if constraints := self._constraints_on(mined.totals):
            searched = session.store(constraints[0].holding(session, mined.itemsets))
            kept = session.table(
                "mining/constraints:kept",
                itemsets=mined.itemsets,
                links=mined.lattice.all_links,
                holding=searched,
            )
            mined = replace(mined, itemsets=kept, searched=searched)
        if mined.itemsets.rows > limits.max_itemsets:
            raise too_many_itemsets(session, mined.lattice, self.coded.segment_names, limits.max_itemsets)
        if mined.rules.rows > limits.max_rules:
            raise too_many_rules(limits.max_rules)
        if self.lines.plan.options.value:
            mined = replace(mined, revenue=revenue(session, self.coded, mined.itemsets))
        return mined

    def _mine_at(self, threshold: Threshold) -> Mined:
        totals, lattice, passes = self._by_strategy(threshold)
        self.session.report(Progress("deriving rules"))
        rules = find_rules(self.session, lattice, self._rule_filter(totals))
        return Mined(self.coded, totals, lattice, passes, lattice.itemsets, rules)

    def _mine_top(self, floor: Threshold, top: int) -> Mined:
        session, totals = self.session, self._totals
        search = TopSearch(session, totals, floor, self._rule_filter(totals), top)
        threshold, lattice, rules, fell_short = search.run(
            self._level_by_level, may_fall_short=not self.options.top
        )
        if self.options.strategy not in (None, "apriori"):
            return replace(self._mine_at(threshold), fell_short=fell_short)
        lattice.min_counts = totals.min_counts(session, threshold)
        itemsets = session.table(
            "apriori/level:frequent", itemsets=lattice.itemsets, min_counts=lattice.min_counts.table
        )
        rules = session.table("mining/rules:of_itemsets", rules=rules, itemsets=itemsets)
        return Mined(self.coded, totals, lattice, _passes(lattice), itemsets, rules, fell_short=fell_short)

    def _by_strategy(self, threshold: Threshold) -> Outcome:
        match self.options.strategy:
            case "partition":
                return partition(self.search, threshold, self.options.parts)
            case "dynamic":
                return dynamic(self.search, threshold, self.options.parts)
            case "sample":
                min_counts = self._totals.min_counts(self.session, threshold)
                return sample(self.search, self._baskets, self._totals, min_counts)
        lattice = self._level_by_level(threshold)
        return Outcome(self._totals, lattice, _passes(lattice))

    def _level_by_level(self, threshold: Threshold, after_level: AfterLevel = lambda _: None) -> Lattice:
        totals = self._totals
        min_counts, constraints = totals.min_counts(self.session, threshold), self._constraints_on(totals)
        if constraints and constraints[0].is_selective(totals):
            return find_holding(self.search, constraints[0], self._baskets, totals, min_counts)
        counter = counter_for(self.session, self._baskets, self.coded.highest_code)
        return find_itemsets(self.search, totals, min_counts, counter, after_level)

    @cached_property
    def _baskets(self) -> Table:
        """All of them at once, which the partition and dynamic strategies never ask for."""
        return gather(self.session, self.coded)

    @cached_property
    def _totals(self) -> Totals:
        return count_totals(self.session, self.coded, self._baskets)

    def _constraints_on(self, totals: Totals) -> list[Constraint]:
        if totals not in self._constraints:
            self._constraints[totals] = read_constraints(
                self.session, self.options, self.lines.labels, totals
            )
        return self._constraints[totals]

    def _rule_filter(self, totals: Totals) -> RuleFilter:
        options = self.options
        return RuleFilter(
            simplified(options.min_confidence, totals.baskets),
            options.min_lift,
            options.max_consequent,
            self._constraints_on(totals),
            self.search_limits.max_rules,
        )


def _passes(lattice: Lattice) -> int:
    """One pass counts the pairs, and one builds the bitmaps that serve all later levels."""
    return 2 if any(cost.size > 2 and cost.candidates for cost in lattice.costs) else 1


def _search_limits(options: MiningOptions, resources: Resources) -> Resources:
    """A search that finds more than it keeps may go up to the default limits, whatever the user's are."""
    if not (
        options.wanted_rules
        or options.min_lift
        or options.strategy
        or options.antecedent
        or options.consequent
    ):
        return resources
    return replace(
        resources,
        max_itemsets=max(resources.max_itemsets, DEFAULT_MAX_ITEMSETS),
        max_rules=max(resources.max_rules, DEFAULT_MAX_RULES),
    )
