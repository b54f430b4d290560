"""The mining of one run, from lines to rules."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from sqlminer.mining.baskets import Census, Coded, Threshold, all_baskets, encode, minimums_for, take_census
from sqlminer.mining.counting import BasketCounter
from sqlminer.mining.levels import Lattice, Search, find_itemsets, too_many_itemsets
from sqlminer.mining.rules import RuleFilter, find_rules, too_many_rules
from sqlminer.mining.top import TopSearch
from sqlminer.options import DEFAULT_MAX_ITEMSETS, DEFAULT_MAX_RULES, Options
from sqlminer.session import Progress, Session, Table
from sqlminer.sources import Lines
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
    targets: Table | None = None
    """Under a constraint, the items whose supersets were searched."""
    revenue: Table | None = None


def mine_lines(session: Session, lines: Lines) -> Mined:
    options = lines.options
    session.report(Progress("gathering baskets"))
    coded = encode(session, lines)
    baskets = all_baskets(session, coded)
    census = take_census(session, coded, baskets)
    search = Search(session, coded, lines.related, options.max_length, _headroom(options)[0])
    confidence = simplified(options.min_confidence, census.baskets)
    wanted = RuleFilter(confidence, options.min_lift, options.max_consequent, [], _headroom(options)[1])

    def mine(threshold: Threshold, after_level: Callable[[Lattice], None] | None = None) -> Lattice:
        counter = BasketCounter(session, baskets, coded.codes.rows)
        return find_itemsets(search, census, minimums_for(session, census, threshold), counter, after_level)

    if options.top:
        threshold, lattice, rules = TopSearch(session, census, _threshold(options), wanted, options.top).run(
            mine
        )
        lattice.minimums = minimums_for(session, census, threshold)
        itemsets = session.table(
            "itemsets/frequent", itemsets=lattice.itemsets, minimums=lattice.minimums.table
        )
        rules = session.table("rules/of_itemsets", rules=rules, itemsets=itemsets)
    else:
        lattice = mine(_threshold(options))
        session.report(Progress("deriving rules"))
        itemsets, rules = lattice.itemsets, find_rules(session, lattice, wanted)
    if itemsets.rows > options.max_itemsets:
        raise too_many_itemsets(options.max_itemsets, lattice.minimums.lowest, 0)
    if rules.rows > options.max_rules:
        raise too_many_rules(options.max_rules)
    return Mined(coded, census, lattice, itemsets, rules, "apriori", 1)


def _threshold(options: Options) -> Threshold:
    return Threshold(
        count=max(options.min_count or 1, 2 if options.top else 1),
        support=options.min_support or Fraction(0),
        protect_tiny_segments=bool(options.by) and not options.min_count,
    )


def _headroom(options: Options) -> tuple[int, int]:
    """The limits on itemsets and rules on the way. Some runs find more than they keep."""
    if options.top or options.min_lift or options.strategy or options.antecedent or options.consequent:
        return max(options.max_itemsets, DEFAULT_MAX_ITEMSETS), max(options.max_rules, DEFAULT_MAX_RULES)
    return options.max_itemsets, options.max_rules
