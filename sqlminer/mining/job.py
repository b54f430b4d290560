"""The mining of one run, from lines to rules."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from math import ceil

from sqlminer.mining.baskets import Census, Coded, Threshold, all_baskets, encode, minimums_for, take_census
from sqlminer.mining.constraints import Constraint, find_holding, read_constraints
from sqlminer.mining.counting import BasketCounter
from sqlminer.mining.levels import Lattice, Search, find_itemsets, too_many_itemsets
from sqlminer.mining.money import revenue
from sqlminer.mining.rules import RuleFilter, find_rules, too_many_rules
from sqlminer.mining.strategies.dynamic import dynamic
from sqlminer.mining.strategies.known import Outcome
from sqlminer.mining.strategies.partition import partition
from sqlminer.mining.strategies.sample import sample
from sqlminer.mining.top import TopSearch
from sqlminer.options import DEFAULT_MAX_ITEMSETS, DEFAULT_MAX_RULES, Options
from sqlminer.session import Progress, Session
from sqlminer.sources import Lines
from sqlminer.steps.relations import Relation, Table
from sqlminer.thresholds import simplified


@dataclass(frozen=True)
class Mined:
    coded: Coded
    census: Census
    lattice: Lattice
    itemsets: Table
    rules: Table
    strategy: str
    passes: float
    searched: Relation | None
    """Under a constraint, the ids of the itemsets whose supersets were searched."""
    revenue: Table | None
    fell_short: bool
    """A run without a threshold stopped above the count that it was after, to stay within the limits."""


def mine_lines(session: Session, lines: Lines) -> Mined:
    session.report(Progress("gathering baskets"))
    return _Job(session, lines).run()


class _Job:
    def __init__(self, session: Session, lines: Lines) -> None:
        self.session, self.lines, self.options = session, lines, lines.options
        self.coded = encode(session, lines)
        most_itemsets, self.most_rules = _headroom(self.options)
        self.search = Search(session, self.coded, lines.related, self.options.max_length, most_itemsets)
        self._gathered: tuple[Table, Census] | None = None
        self._constraints: list[Constraint] | None = None

    def run(self) -> Mined:
        session, options = self.session, self.options
        threshold, outcome, rules, fell_short = asked_threshold(options), None, None, False
        if options.wanted_rules:
            _, census = self._gather()
            top = TopSearch(session, census, threshold, self._rule_filter(census), options.wanted_rules)
            threshold, lattice, rules, fell_short = top.run(
                self._level_by_level, may_fall_short=not options.top
            )
            outcome = _plain_outcome(census, lattice)
        if options.strategy not in (None, "apriori") or outcome is None:
            outcome, rules = self._by_strategy(threshold), None
        census, lattice = outcome.census, outcome.lattice
        itemsets = lattice.itemsets
        if rules is None:
            session.report(Progress("deriving rules"))
            rules = find_rules(session, lattice, self._rule_filter(census))
        else:
            lattice.minimums = minimums_for(session, census.sizes, census.baskets, threshold)
            itemsets = session.table("itemsets/frequent", itemsets=itemsets, minimums=lattice.minimums.table)
            rules = session.table("rules/of_itemsets", rules=rules, itemsets=itemsets)

        searched = None
        if constraints := self._read_constraints(census):
            searched = session.store(constraints[0].holding(session, itemsets))
            itemsets = session.table(
                "constraints/kept", itemsets=itemsets, links=lattice.all_links, holding=searched
            )
        if itemsets.rows > options.max_itemsets:
            raise too_many_itemsets(self.search, lattice, options.max_itemsets)
        if rules.rows > options.max_rules:
            raise too_many_rules(options.max_rules)
        money = revenue(session, self.coded, itemsets) if options.value else None
        strategy = options.strategy or "apriori"
        return Mined(
            self.coded,
            census,
            lattice,
            itemsets,
            rules,
            strategy,
            outcome.passes,
            searched,
            money,
            fell_short,
        )

    def _by_strategy(self, threshold: Threshold) -> Outcome:
        if self.options.strategy == "partition":
            return partition(self.search, threshold, self.options.parts)
        if self.options.strategy == "dynamic":
            return dynamic(self.search, threshold, self.options.parts)
        baskets, census = self._gather()
        if self.options.strategy == "sample":
            minimums = minimums_for(self.session, census.sizes, census.baskets, threshold)
            return sample(self.search, baskets, census, minimums)
        return _plain_outcome(census, self._level_by_level(threshold))

    def _level_by_level(
        self, threshold: Threshold, after_level: Callable[[Lattice], None] | None = None
    ) -> Lattice:
        baskets, census = self._gather()
        minimums = minimums_for(self.session, census.sizes, census.baskets, threshold)
        constraints = self._read_constraints(census)
        if constraints and constraints[0].is_selective(census):
            return find_holding(self.search, constraints[0], baskets, census, minimums)
        counter = BasketCounter(self.session, baskets, self.coded.codes.rows)
        return find_itemsets(self.search, census, minimums, counter, after_level)

    def _gather(self) -> tuple[Table, Census]:
        if self._gathered is None:
            baskets = all_baskets(self.session, self.coded)
            self._gathered = baskets, take_census(self.session, self.coded, baskets)
        return self._gathered

    def _read_constraints(self, census: Census) -> list[Constraint]:
        if self._constraints is None:
            self._constraints = read_constraints(self.session, self.lines, census)
        return self._constraints

    def _rule_filter(self, census: Census) -> RuleFilter:
        options = self.options
        confidence = simplified(options.min_confidence, census.baskets)
        constraints = self._read_constraints(census)
        return RuleFilter(confidence, options.min_lift, options.max_consequent, constraints, self.most_rules)


def _plain_outcome(census: Census, lattice: Lattice) -> Outcome:
    """One pass counts the pairs, and one builds the bitmaps that serve all later levels."""
    return Outcome(
        census, lattice, passes=1 + any(work.size > 2 and work.candidates for work in lattice.work)
    )


def asked_threshold(options: Options) -> Threshold:
    return Threshold(
        count=max(
            ceil((options.min_count or 1) * (options.sample or 1)),
            2 if options.wanted_rules or options.sample else 1,
        ),
        support=options.min_support or Fraction(0),
        protect_tiny_segments=bool(options.by) and not options.min_count,
    )


def _headroom(options: Options) -> tuple[int, int]:
    """The limits on itemsets and rules on the way. Some runs find more than they keep."""
    if (
        options.wanted_rules
        or options.min_lift
        or options.strategy
        or options.antecedent
        or options.consequent
    ):
        return max(options.max_itemsets, DEFAULT_MAX_ITEMSETS), max(options.max_rules, DEFAULT_MAX_RULES)
    return options.max_itemsets, options.max_rules
