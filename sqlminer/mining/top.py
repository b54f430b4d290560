"""Finds the highest threshold at which a given number of rules pass."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from math import ceil, isqrt, log
from typing import NamedTuple

from sqlminer.errors import LimitError
from sqlminer.mining.baskets import Totals
from sqlminer.mining.lattice import Lattice
from sqlminer.mining.levels import AfterLevel
from sqlminer.mining.rules import RuleFilter, filtered, find_rules, one_consequent_rules
from sqlminer.mining.thresholds import Threshold
from sqlminer.session import Progress, Session
from sqlminer.steps.relations import Relation, Table

Miner = Callable[[Threshold, AfterLevel], Lattice]

# On order lines, the number of rules grows with about this power of 1 / support.
_USUAL_GROWTH = 2.6


class Top(NamedTuple):
    """A threshold, and a lattice and rules that were mined at or below it."""

    threshold: Threshold
    lattice: Lattice
    rules: Table


class TopSearch:
    """Mines at falling thresholds until enough rules pass, then finds the exact one among them."""

    def __init__(
        self, session: Session, totals: Totals, floor: Threshold, wanted: RuleFilter, top: int
    ) -> None:
        self._session = session
        self._totals = totals
        self._floor = floor
        self._wanted = wanted
        self._top = top
        self._one_basket = Fraction(1, max(totals.baskets, 1))
        self._lowest = max(floor.support, floor.count * self._one_basket)
        self._support = self._first_guess()

    def run(self, mine: Miner) -> Top:
        too_few: list[Top] = []
        too_many: list[tuple[Fraction, LimitError]] = []
        while True:
            self._support = max(self._support, self._lowest)
            self._session.report(Progress(f"trying a support of {float(self._support):.3%}"))
            try:
                lattice = mine(self._threshold(self._support), self._tighten)
                rules = find_rules(self._session, lattice, self._wanted)
            except LimitError as error:
                too_many.append((self._support, error))
            else:
                if rules.rows >= self._top:
                    return Top(
                        self._threshold(self._nth_support(lattice, rules) or self._support), lattice, rules
                    )
                if self._support <= self._lowest:
                    return Top(self._floor, lattice, rules)
                too_few.append(Top(self._threshold(self._support), lattice, rules))
            if not too_many:
                self._support = self._next_guess(too_few)
                continue
            too_low, failure = too_many[-1]
            too_high = too_few[-1].threshold.support if too_few else 1 + self._one_basket
            if between := self._between(too_low, too_high):
                self._support = between  # the guess may have overshot a threshold that fits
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
        constraints, totals = self._wanted.constraints, self._totals
        place = 4 * isqrt(self._top) * max(1, totals.segments.rows // 4)
        found = self._session.rows(
            "mining/thresholds:nth_item",
            counts=constraints[0].counts if constraints else totals.item_counts,
            segments=totals.segments,
            min_count=self._floor.count,
            place=1 if constraints else place,
        )
        return Fraction(found[0]["count"], 2 * found[0]["baskets"]) if found else self._lowest

    def _next_guess(self, too_few: list[Top]) -> Fraction:
        """Aims a little past `top`, by how the rules grew between the last two tries."""
        last, growth = too_few[-1], _USUAL_GROWTH
        if len(too_few) > 1 and 10 <= (before := too_few[-2]).rules.rows < last.rules.rows:
            fall = before.threshold.support / last.threshold.support
            growth = max(1.5, log(last.rules.rows / before.rules.rows) / log(fall))
        factor = 0.93 * (max(last.rules.rows, 1) / self._top) ** (1 / growth)
        # A constrained search is not tightened, so a long stride can land among millions of itemsets.
        return last.threshold.support * Fraction(max(factor, 0.5 if self._wanted.constraints else 0.2))

    def _tighten(self, lattice: Lattice) -> None:
        """Raise the threshold as soon as the levels so far hold enough rules."""
        session, links = self._session, lattice.all_links.rows
        if links < 4 * self._top:
            return
        confident = one_consequent_rules(session, lattice, self._wanted.confidence, links)
        support = self._nth_support(lattice, filtered(session, lattice, confident, self._wanted))
        if support and support > self._support:
            self._support = support
            lattice.min_counts = self._totals.min_counts(session, self._threshold(support))
            lattice.levels[-1] = session.table(
                "apriori/level:frequent", itemsets=lattice.levels[-1], min_counts=lattice.min_counts.table
            )

    def _nth_support(self, lattice: Lattice, rules: Relation) -> Fraction | None:
        found = self._session.rows(
            "mining/thresholds:nth_rule",
            rules=rules,
            itemsets=lattice.itemsets,
            min_counts=lattice.min_counts.table,
            place=self._top,
        )
        return Fraction(found[0]["count"], found[0]["baskets"]) if found else None
