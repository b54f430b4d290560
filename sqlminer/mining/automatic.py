"""A run without a threshold: it chooses the count and the length, and follows what may become findings."""

from dataclasses import replace

from sqlminer.mining.baskets import Totals
from sqlminer.mining.chance import Chance, model_chance
from sqlminer.mining.counting import BitmapCounter
from sqlminer.mining.lattice import Lattice
from sqlminer.mining.levels import Search, find_itemsets
from sqlminer.mining.pairs import count_pairs
from sqlminer.mining.partners import LEAST_WEIGHT
from sqlminer.mining.rules import RuleFilter, filtered, one_consequent_rules
from sqlminer.mining.significance import FEWEST_BASKETS
from sqlminer.mining.thresholds import MinCounts
from sqlminer.options import RULES_AIMED_AT
from sqlminer.steps.relations import Relation, Table

MAX_LENGTH = 5
# In fewer lines than this, an itemset in two baskets may make a rule.
_FEW_LINES = 100_000
# In more lines than this, bitmaps for rare pairs would take longer than all the rest of the run.
_MANY_LINES = 3_000_000
# The budgets, for all segments together.
_FREQUENT_PAIRS = 30_000
_CANDIDATES_FOR_RULES = 100_000
_LINES_PER_CANDIDATE = 100  # a large run can afford more
_SURPRISING_PAIRS = 40_000
_CANDIDATES_FOR_FINDINGS = 20_000
# Each segment aims at this many rules or more, unless there are very many segments.
_RULES_PER_SEGMENT, _RULES_OF_ALL_SEGMENTS = 100, 50_000
# A set below this cannot be significant in any shop with more than a few items.
_LEAST_SURPRISE = 8


def lowest_count(lines: int) -> int:
    return 2 if lines < _FEW_LINES else FEWEST_BASKETS


class AutomaticSearch:
    """Wraps the real `Counter`, in order to drop pairs before they become level 2.

    Under a constraint, it may get only the baskets with an item asked for. Neither a confidence nor chance
    means anything on those, so there it follows the counts alone.
    """

    chance: Chance
    counted_pairs: Table
    """Before any budget. With `weighs`, they are those of all items, and have a `weight`."""
    sees_only_some_baskets: bool
    _baskets: Table
    _totals: Totals
    _counter: BitmapCounter
    _surprising_pairs: Table | None

    def __init__(
        self, search: Search, totals: Totals, floor: MinCounts, wanted: RuleFilter, weighs: bool
    ) -> None:
        self._search, self._all_totals, self._wanted = search, totals, wanted
        self._floor, self._thresholds, self._weighs = floor, floor.table, weighs
        self._whole_levels: dict[int, Table] = {}
        least_aim = max(2, min(_RULES_PER_SEGMENT, _RULES_OF_ALL_SEGMENTS // max(floor.table.rows, 1)))
        self._session = search.session.with_context(
            all_baskets=max(totals.baskets, 1),
            aim=RULES_AIMED_AT,
            least_aim=least_aim,
            least_pairs=5 * least_aim,
            least_candidates=5 * least_aim,
        )

    def run(self, baskets: Table, totals: Totals) -> Lattice:
        """The lattice has the chosen thresholds, and holds surprising itemsets beside the frequent ones."""
        self._baskets, self._totals = baskets, totals
        self._counter = BitmapCounter(self._search.session, baskets, self._search.coded.highest_code)
        self.sees_only_some_baskets = totals is not self._all_totals
        lattice = find_itemsets(self._search, totals, self._floor, self, self._choose_what_to_extend)
        if not lattice.costs[1:]:  # no pairs were counted
            self.pairs(lattice.levels[0], self._floor.lowest)
        if len(lattice.levels) not in self._whole_levels and lattice.levels[-1].rows:
            self._update_thresholds(lattice)
        lattice.levels = self._unthinned(lattice)
        lattice.min_counts = MinCounts.of(self._session, self._thresholds)
        return lattice

    def final_min_counts(self, lattice: Lattice, rules: Table) -> MinCounts:
        """Rules with longer consequents come last, and may leave room to raise the counts once more."""
        table = self._session.table(
            "mining/automatic:last_thresholds",
            thresholds=lattice.min_counts.table,
            rules=rules,
            itemsets=lattice.itemsets,
        )
        return MinCounts.of(self._session, table)

    def pairs(self, items: Table, min_count: int) -> Relation:
        session = self._session
        pairs = self._count_pairs(items, min_count)
        self.chance = model_chance(self._search, [self._baskets], self._totals, items, pairs)
        self._thresholds = session.table(
            "mining/automatic:first_thresholds",
            thresholds=self._thresholds,
            pairs=pairs,
            items=items,
            most_pairs=_FREQUENT_PAIRS,
        )
        self._surprising_pairs = None if self.sees_only_some_baskets else self._find_surprising(pairs)
        return session.table(
            "mining/automatic:kept_pairs",
            pairs=pairs,
            items=items,
            thresholds=self._thresholds,
            surprising=self._surprising_pairs,
        )

    def prepare(self, lattice: Lattice) -> None:
        self._counter.prepare(lattice)

    def count(self, lattice: Lattice, candidates: Table) -> Relation:
        return self._counter.count(lattice, candidates)

    def finish(self) -> None:
        self._counter.finish()

    def _count_pairs(self, items: Table, min_count: int) -> Relation:
        session, search = self._session, self._search
        if search.max_length == 1:
            counted = session.subquery(
                "mining/automatic:no_pairs", no_pairs=session.subquery("apriori/level:no_pairs")
            )
        elif self._weighs:
            self._counter.reduce(items)
            counted = count_pairs(session, self._baskets, items, min_count, LEAST_WEIGHT)
        else:
            counted = self._counter.pairs(items, min_count)
        self.counted_pairs = counted if isinstance(counted, Table) else session.store(counted)
        pairs = session.subquery(
            "mining/automatic:common_pairs", pairs=self.counted_pairs, min_count=min_count
        )
        return session.store(search.unrelated(pairs, items)) if search.related else pairs

    def _find_surprising(self, pairs: Relation) -> Table:
        return self._session.table(
            "mining/automatic:surprising_pairs",
            pairs=pairs,
            kits=self.chance.kits,
            rates=self.chance.rates,
            classes=self.chance.classes,
            fewest_baskets=FEWEST_BASKETS,
            limit=_SURPRISING_PAIRS,
        )

    def _choose_what_to_extend(self, lattice: Lattice) -> None:
        self._update_thresholds(lattice)
        level = self._whole_levels[len(lattice.levels)] = lattice.levels[-1]
        lattice.levels[-1] = self._session.table(
            "mining/automatic:to_extend",
            level=level,
            thresholds=self._thresholds,
            surprising=self._surprising(lattice),
            most_candidates=_CANDIDATES_FOR_FINDINGS,
        )

    def _unthinned(self, lattice: Lattice) -> list[Table]:
        """The levels with the itemsets that were not extended."""
        return [self._whole_levels.get(size, level) for size, level in enumerate(lattice.levels, 1)]

    def _update_thresholds(self, lattice: Lattice) -> None:
        session, links = self._session, lattice.all_links
        whole = self._unthinned(lattice)
        so_far = replace(lattice, levels=whole)
        confident = one_consequent_rules(session, so_far, self._wanted.confidence, links.rows)
        self._thresholds = session.table(
            "mining/automatic:next_thresholds",
            thresholds=self._thresholds,
            rules=confident
            if self.sees_only_some_baskets
            else filtered(session, so_far, confident, self._wanted),
            itemsets=so_far.itemsets,
            links=links,
            kits=self.chance.kits,
            frequent=session.subquery(
                "apriori/level:frequent", itemsets=whole[-1], min_counts=self._thresholds
            ),
            size=len(whole),
            trusts_confidence=not self.sees_only_some_baskets,
            most_candidates=max(_CANDIDATES_FOR_RULES, self._search.coded.line_count // _LINES_PER_CANDIDATE),
        )

    def _surprising(self, lattice: Lattice) -> Relation | None:
        session, levels = self._session, lattice.levels
        if self.sees_only_some_baskets or self._search.coded.line_count > _MANY_LINES:
            return None
        if len(levels) == 2:
            return session.subquery(
                "mining/automatic:pair_surprise", level=levels[1], surprising=self._surprising_pairs
            )
        return session.subquery(
            "mining/automatic:surprise",
            level=levels[-1],
            below=levels[-2],
            items=levels[0],
            links=lattice.links[len(levels)],
            kits=self.chance.kits,
            thresholds=self._thresholds,
            least_surprise=_LEAST_SURPRISE,
        )
