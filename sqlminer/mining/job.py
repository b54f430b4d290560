"""The mining of one run, from lines to rules, findings and offers."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from sqlminer.mining import automatic
from sqlminer.mining.baskets import CodedLines, Totals, count_totals, encode, gather, slices_to_gather
from sqlminer.mining.chance import Chance, model_chance
from sqlminer.mining.constraints import Constraint, find_holding, read_constraints
from sqlminer.mining.copies import Copies
from sqlminer.mining.counting import counter_for
from sqlminer.mining.customers import Buyers, find_buyers
from sqlminer.mining.lattice import Lattice
from sqlminer.mining.levels import AfterLevel, Search, find_itemsets
from sqlminer.mining.limits import too_many_itemsets, too_many_rules
from sqlminer.mining.occurrences import revenue
from sqlminer.mining.partners import Partners, partners_within, purchases, weighted_partners
from sqlminer.mining.rules import RuleFilter, find_rules
from sqlminer.mining.significance import Findings, Significance
from sqlminer.mining.strategies.dynamic import dynamic
from sqlminer.mining.strategies.known import Outcome
from sqlminer.mining.strategies.partition import partition
from sqlminer.mining.strategies.sample import sample
from sqlminer.mining.thresholds import MinCounts, Threshold, simplified
from sqlminer.mining.top import TopSearch
from sqlminer.options import DEFAULT_MAX_ITEMSETS, DEFAULT_MAX_RULES, MiningOptions, Options, Resources
from sqlminer.reading import Lines
from sqlminer.session import Progress, Session
from sqlminer.steps.relations import Relation, Table


@dataclass(frozen=True)
class Mined:
    """`itemsets` and `rules` are the result. The lattice may also hold itemsets that were not kept."""

    coded: CodedLines
    totals: Totals
    lattice: Lattice
    passes: float
    itemsets: Table
    rules: Table
    tested_rules: Relation
    findings: Findings
    searched: Relation | None
    """Under a constraint, the ids of the itemsets whose supersets were searched."""
    revenue: Table | None
    buyers: Buyers | None
    partners: Partners
    purchases: Table | None
    copies: Copies


class Searched(NamedTuple):
    findings: Findings
    totals: Totals
    baskets: Table
    buyers: Table | None


class _Found(NamedTuple):
    """What one search gives. Beside the frequent `itemsets`, the lattice may hold rarer ones to test."""

    totals: Totals
    lattice: Lattice
    passes: float
    itemsets: Table
    rules: Table
    chance: Chance
    pairs: Table
    """All that the offers may draw on."""


def mine_lines(session: Session, lines: Lines, options: Options, for_offers: bool = False) -> Mined:
    """`for_offers` spares the test of each set's customers, and so gives findings that must not be shown."""
    session.report(Progress("gathering baskets"))
    return _Job(session, lines, options, encode(session, lines, options.mining.sample)).run(for_offers)


def search_findings(session: Session, lines: Lines, options: Options, coded: CodedLines) -> Searched:
    """Only the findings, of the `coded` ones among the lines."""
    return _Job(session, lines, options, coded).search_findings()


class _Job:
    def __init__(self, session: Session, lines: Lines, options: Options, coded: CodedLines) -> None:
        self.session, self.lines, self.coded = session, lines, coded
        self.options, self.resources, self.output = options.mining, options.resources, options.output
        self.search_limits = _search_limits(self.options, self.resources)
        self.search = Search(
            session, self.coded, lines.related, self.options.max_length, self.search_limits.max_itemsets
        )
        self._constraints: dict[Totals, list[Constraint]] = {}

    def run(self, for_offers: bool) -> Mined:
        session, options = self.session, self.options
        found = self._search(weighs=not options.has_thresholds)
        itemsets, searched = self._within_constraints_and_limits(found)
        session.report(Progress("testing against chance"))
        significance = self._test(found, reads_baskets=not for_offers)
        given = self._given_thresholds(found.totals)
        findings = significance.findings(given)
        session.report(Progress("choosing offers"))
        partners = self._partners(found, given)
        buyers = None if options.filters_rules else self._buyers
        if options.is_automatic and options.strategy not in (None, "apriori"):
            self.search = replace(self.search, max_length=found.lattice.min_counts.max_length)
            found = self._mine_at(found.lattice.min_counts)
            itemsets, searched = self._within_constraints_and_limits(found)
            significance = self._test(found)
        return Mined(
            self.coded,
            found.totals,
            found.lattice,
            found.passes,
            itemsets,
            found.rules,
            significance.of_rules(found.rules, options.max_consequent),
            findings,
            searched,
            revenue(session, self.coded, itemsets) if self.lines.plan.options.value else None,
            self._buyers,
            partners,
            purchases(self.search, self.lines, partners, buyers.table) if buyers else None,
            found.chance.copies,
        )

    def search_findings(self) -> Searched:
        found = self._search(weighs=False)
        findings = self._test(found).findings(self._given_thresholds(found.totals))
        return Searched(findings, found.totals, self._baskets, self._buyers.table if self._buyers else None)

    def _search(self, weighs: bool) -> _Found:
        """With `weighs`, a run without a threshold also weighs the pairs for its offers."""
        options = self.options
        if options.is_automatic:
            return self._mine_automatically(weighs)
        threshold = Threshold.asked_for(options, is_segmented=bool(self.coded.segment_names))
        return self._mine_top(threshold, options.top) if options.top else self._mine_at(threshold)

    def _given_thresholds(self, totals: Totals) -> RuleFilter:
        return self._rule_filter(totals, self.options.min_confidence or Fraction(0))

    def _mine_at(self, threshold: Threshold | MinCounts) -> _Found:
        totals, lattice, passes = self._by_strategy(threshold)
        if isinstance(threshold, MinCounts):  # some segments may have a shorter length than the search
            lattice = lattice.only_frequent(self.session)
        self.session.report(Progress("deriving rules"))
        rules = find_rules(self.session, lattice, self._rule_filter(totals))
        return self._all_of(lattice, totals, passes, rules)

    def _mine_top(self, floor: Threshold, top: int) -> _Found:
        session, totals = self.session, self._totals
        search = TopSearch(session, totals, floor, self._rule_filter(totals), top)
        threshold, lattice, rules = search.run(self._level_by_level)
        if self.options.strategy not in (None, "apriori"):
            return self._mine_at(threshold)
        lattice = replace(lattice, min_counts=totals.min_counts(session, threshold)).only_frequent(session)
        rules = session.table("mining/rules:of_itemsets", rules=rules, itemsets=lattice.itemsets)
        return self._all_of(lattice, totals, _passes(lattice), rules)

    def _all_of(self, lattice: Lattice, totals: Totals, passes: float, rules: Table) -> _Found:
        """For a lattice that holds the frequent itemsets and no others."""
        chance = self._chance(totals, lattice)
        return _Found(totals, lattice, passes, lattice.itemsets, rules, chance, lattice.levels[1])

    def _mine_automatically(self, weighs: bool) -> _Found:
        session, totals = self.session, self._totals
        longest = self.options.max_length or automatic.MAX_LENGTH
        floor = totals.min_counts(
            session, Threshold(automatic.lowest_count(self.coded.line_count), Fraction(0), longest)
        )
        wanted = self._rule_filter(totals)
        search = automatic.AutomaticSearch(
            replace(self.search, max_length=longest, has_budget=True),
            totals,
            floor,
            wanted,
            weighs,
        )
        lattice = self._on_chosen_baskets(search.run)
        frequent = lattice.only_frequent(session)
        rules = find_rules(session, frequent, wanted)
        lattice.min_counts = search.final_min_counts(frequent, rules)
        itemsets = session.table(
            "apriori/level:frequent", itemsets=frequent.itemsets, min_counts=lattice.min_counts.table
        )
        rules = session.table("mining/rules:of_itemsets", rules=rules, itemsets=itemsets)
        chance = self._chance(totals, lattice) if search.sees_only_some_baskets else search.chance
        return _Found(totals, lattice, _passes(lattice), itemsets, rules, chance, search.counted_pairs)

    def _by_strategy(self, threshold: Threshold | MinCounts) -> Outcome:
        match self.options.strategy:
            case "partition":
                return partition(self.search, threshold, self.options.parts)
            case "dynamic":
                return dynamic(self.search, threshold, self.options.parts)
            case "sample":
                min_counts = self._totals.min_counts(self.session, threshold)
                return sample(self.search, self._baskets, self._totals, min_counts)
        lattice = self._level_by_level(threshold, lambda _: None)
        return Outcome(self._totals, lattice, _passes(lattice))

    def _level_by_level(self, threshold: Threshold | MinCounts, after_level: AfterLevel) -> Lattice:
        min_counts = self._totals.min_counts(self.session, threshold)

        def mine(baskets: Table, totals: Totals) -> Lattice:
            counter = counter_for(self.session, baskets, self.coded.highest_code)
            if totals is not self._totals:  # a confidence on some of the baskets says nothing
                return find_itemsets(self.search, totals, min_counts, counter)
            return find_itemsets(self.search, totals, min_counts, counter, after_level)

        return self._on_chosen_baskets(mine)

    def _on_chosen_baskets(self, mine: Callable[[Table, Totals], Lattice]) -> Lattice:
        """Mine all baskets, or under a selective constraint those with an item asked for."""
        constraints = self._constraints_on(self._totals)
        if constraints and constraints[0].is_selective(self._totals):
            return find_holding(self.search, constraints[0], self._baskets, self._totals, mine)
        return mine(self._baskets, self._totals)

    def _within_constraints_and_limits(self, found: _Found) -> tuple[Table, Table | None]:
        session, limits, itemsets, searched = self.session, self.resources, found.itemsets, None
        if constraints := self._constraints_on(found.totals):
            searched = session.store(constraints[0].holding(session, itemsets))
            itemsets = session.table(
                "mining/constraints:kept", itemsets=itemsets, links=found.lattice.all_links, holding=searched
            )
        if itemsets.rows > limits.max_itemsets:
            raise too_many_itemsets(session, found.lattice, self.coded.segment_names, limits.max_itemsets)
        if found.rules.rows > limits.max_rules:
            raise too_many_rules(limits.max_rules)
        return itemsets, searched

    def _chance(self, totals: Totals, lattice: Lattice) -> Chance:
        items, pairs = lattice.levels[:2]
        return model_chance(self.search, self._baskets_in_turn(), totals, items, pairs)

    def _test(self, found: _Found, reads_baskets: bool = True) -> Significance:
        significance = Significance(self.session, found.totals, found.chance, found.lattice)
        buyers, has_money = self._buyers, bool(self.lines.plan.options.value)
        if reads_baskets and (buyers or has_money):
            significance.read_baskets(self.coded, buyers.table if buyers else None, has_money)
        return significance

    def _partners(self, found: _Found, given: RuleFilter) -> Partners:
        search, lines, per_item = self.search, self.lines, self.output.cross_sell
        if self.options.has_thresholds:
            return partners_within(
                search, lines, found.totals, found.lattice.levels[0], found.pairs, given, per_item
            )
        return weighted_partners(search, lines, found.totals, self._baskets, found.pairs, per_item)

    @cached_property
    def _buyers(self) -> Buyers | None:
        return find_buyers(self.session, self.coded) if self.lines.has_customers else None

    @cached_property
    def _baskets(self) -> Table:
        return gather(self.session, self.coded)

    def _baskets_in_turn(self) -> Iterator[Table]:
        """The partition strategy never holds all baskets at once."""
        if self.options.strategy != "partition":
            yield self._baskets
            return
        parts = slices_to_gather(self.session, self.coded)
        for part in range(parts):
            yield (baskets := gather(self.session, self.coded, part, parts))
            self.session.drop(baskets)

    @cached_property
    def _totals(self) -> Totals:
        return count_totals(self.session, self.coded, self._baskets)

    def _constraints_on(self, totals: Totals) -> list[Constraint]:
        if totals not in self._constraints:
            self._constraints[totals] = read_constraints(
                self.session, self.options, self.lines.labels, totals
            )
        return self._constraints[totals]

    def _rule_filter(self, totals: Totals, confidence: Fraction | None = None) -> RuleFilter:
        options = self.options
        return RuleFilter(
            simplified(options.rule_confidence if confidence is None else confidence, totals.baskets),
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
    narrows = options.min_lift or options.strategy or options.antecedent or options.consequent
    if not (options.is_automatic or options.top or narrows):
        return resources
    return replace(
        resources,
        max_itemsets=max(resources.max_itemsets, DEFAULT_MAX_ITEMSETS),
        max_rules=max(resources.max_rules, DEFAULT_MAX_RULES),
    )
