"""Finds the highest threshold at which a given number of rules pass."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from math import isqrt, log

from sqlminer.errors import LimitError
from sqlminer.mining.baskets import Census, Threshold, minimums_for
from sqlminer.mining.levels import Lattice
from sqlminer.mining.rules import RuleFilter, find_rules, selected
from sqlminer.session import Progress, Relation, Session, Table

# Mines at a threshold, calling back after each level if it can.
Miner = Callable[[Threshold, Callable[[Lattice], None] | None], Lattice]

# On order lines, halving the support gives about six times the rules.
_USUAL_GROWTH = 2.6


class TopSearch:
    """Mines at falling thresholds until enough rules pass, then cuts back to the exact one."""

    def __init__(
        self, session: Session, census: Census, floor: Threshold, wanted: RuleFilter, top: int
    ) -> None:
        self._session, self._census, self._floor, self._wanted, self._top = (
            session,
            census,
            floor,
            wanted,
            top,
        )
        self._lowest = max(floor.support, Fraction(floor.count, max(census.baskets, 1)))
        self._support = Fraction(1)

    def run(self, mine: Miner) -> tuple[Threshold, Lattice, Table]:
        """The threshold, and a lattice and rules that were mined at or below it."""
        self._support = self._first_guess()
        too_few: list[tuple[Fraction, int]] = []
        too_low = Fraction(0)
        while True:
            self._support = max(self._support, self._lowest)
            self._session.report(Progress(f"trying a support of {float(self._support):.3%}"))
            try:
                lattice = mine(self._threshold(self._support), self._tighten)
                rules = find_rules(self._session, lattice, self._wanted)
            except LimitError:
                # The guess may have overshot a threshold that fits.
                too_low, above = self._support, too_few[-1][0] if too_few else Fraction(1)
                if (above - too_low) * self._census.baskets <= 1 or above < too_low * Fraction(102, 100):
                    raise
                self._support = Fraction(float(too_low * above) ** 0.5)
                continue
            if rules.rows >= self._top:
                return self._threshold(self._nth_support(lattice, rules) or self._support), lattice, rules
            if self._support <= self._lowest:
                return self._floor, lattice, rules
            too_few.append((self._support, rules.rows))
            self._support = max(self._next_guess(too_few), too_low and (too_low + self._support) / 2)
            if too_low and (self._support - too_low) * self._census.baskets < 1:
                self._support = too_low

    def _threshold(self, support: Fraction) -> Threshold:
        return replace(self._floor, support=max(support, self._floor.support))

    def _first_guess(self) -> Fraction:
        """Low enough for the frequent items to make a few times `top` pairs."""
        constraints = self._wanted.constraints
        place = 4 * isqrt(self._top) * max(1, self._census.sizes.rows // 4)
        found = self._session.rows(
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
        confident = session.inline(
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
        found = self._session.rows(
            "rules/nth_support",
            rules=rules,
            itemsets=lattice.itemsets,
            minimums=lattice.minimums.table,
            place=self._top,
        )
        return Fraction(*found[0]) if found else None
