"""Finds the highest threshold at which a given number of rules pass."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from math import ceil, isqrt, log
from typing import NamedTuple

from sqlminer.errors import LimitError
from sqlminer.mining.baskets import Census, Threshold, minimums_for
from sqlminer.mining.levels import Lattice
from sqlminer.mining.rules import RuleFilter, find_rules, selected
from sqlminer.session import Progress, Session
from sqlminer.steps.relations import Relation, Table

# Mines at a threshold, calling back after each level if it can.
Miner = Callable[[Threshold, Callable[[Lattice], None] | None], Lattice]

# On order lines, halving the support gives about six times the rules.
_USUAL_GROWTH = 2.6


class Found(NamedTuple):
    """A threshold, and a lattice and rules that were mined at or below it."""

    threshold: Threshold
    lattice: Lattice
    rules: Table
    fell_short: bool = False


class TopSearch:
    """Mines at falling thresholds until enough rules pass, then cuts back to the exact one."""

    def __init__(
        self, session: Session, census: Census, floor: Threshold, wanted: RuleFilter, top: int
    ) -> None:
        self._session = session
        self._census = census
        self._floor = floor
        self._wanted = wanted
        self._top = top
        self._one_basket = Fraction(1, max(census.baskets, 1))
        self._lowest = max(floor.support, floor.count * self._one_basket)
        self._support = self._first_guess()

    def run(self, mine: Miner, may_fall_short: bool) -> Found:
        """With `may_fall_short`, fewer rules will do where enough of them would pass a limit."""
        too_few: list[tuple[Fraction, int]] = []
        best, failure, too_low = None, None, Fraction(0)
        while True:
            self._support = max(self._support, self._lowest)
            self._session.report(Progress(f"trying a support of {float(self._support):.3%}"))
            try:
                lattice = mine(self._threshold(self._support), self._tighten)
                rules = find_rules(self._session, lattice, self._wanted)
            except LimitError as error:
                failure, too_low = error, self._support
            else:
                if rules.rows >= self._top:
                    return Found(
                        self._threshold(self._nth_support(lattice, rules) or self._support), lattice, rules
                    )
                if self._support <= self._lowest:
                    return Found(self._floor, lattice, rules)
                too_few.append((self._support, rules.rows))
                best = Found(self._threshold(self._support), lattice, rules, fell_short=True)
            if not failure:
                self._support = self._next_guess(too_few)
            elif between := self._between(too_low, too_few[-1][0] if too_few else 1 + self._one_basket):
                self._support = between  # the guess may have overshot a threshold that fits
            elif may_fall_short and best and best.rules.rows:
                return best
            else:
                raise failure

    def _between(self, low: Fraction, high: Fraction) -> Fraction | None:
        """A support well between two, unless they are neighbours or within a hundredth of each other."""
        below, above = ceil(low / self._one_basket), ceil(high / self._one_basket)
        if above - below <= max(1, below // 100):
            return None
        return max(isqrt(below * above), below + 1) * self._one_basket

    def _threshold(self, support: Fraction) -> Threshold:
        return replace(self._floor, support=max(support, self._floor.support))

    def _first_guess(self) -> Fraction:
        """Low enough for the frequent items to make a few times `top` pairs."""
        constraints = self._wanted.constraints
        place = 4 * isqrt(self._top) * max(1, self._census.sizes.rows // 4)
        found = self._session.tuples(
            "itemsets/nth_support",
            counts=constraints[0].counts if constraints else self._census.counts,
            sizes=self._census.sizes,
            min_count=self._floor.count,
            place=1 if constraints else place,
        )
        return Fraction(*found[0]) / 2 if found else self._lowest

    def _next_guess(self, too_few: list[tuple[Fraction, int]]) -> Fraction:
        support, rules = too_few[-1]
        growth = _USUAL_GROWTH
        if len(too_few) > 1 and 10 <= too_few[-2][1] < rules:
            growth = max(1.5, log(rules / too_few[-2][1]) / log(too_few[-2][0] / support))
        step = 0.93 * (max(rules, 1) / self._top) ** (1 / growth)
        # Without the check after each level, a long step can land among millions of itemsets.
        return support * Fraction(max(step, 0.5 if self._wanted.constraints else 0.2))

    def _tighten(self, lattice: Lattice) -> None:
        """Raise the threshold as soon as the levels so far hold enough rules."""
        session, links = self._session, lattice.all_links
        if links.rows < 4 * self._top:
            return
        confident = session.subquery(
            "rules/first",
            links=links,
            itemsets=lattice.itemsets,
            confidence=self._wanted.confidence.as_integer_ratio(),
            room=links.rows,
        )
        support = self._nth_support(lattice, selected(session, lattice, confident, self._wanted))
        if support and support > self._support:
            self._support = support
            lattice.minimums = minimums_for(
                session, self._census.sizes, self._census.baskets, self._threshold(support)
            )
            lattice.levels[-1] = session.table(
                "itemsets/frequent", itemsets=lattice.levels[-1], minimums=lattice.minimums.table
            )

    def _nth_support(self, lattice: Lattice, rules: Relation) -> Fraction | None:
        found = self._session.tuples(
            "rules/nth_support",
            rules=rules,
            itemsets=lattice.itemsets,
            minimums=lattice.minimums.table,
            place=self._top,
        )
        return Fraction(*found[0]) if found else None
