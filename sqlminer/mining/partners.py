"""What a run learns for its offers. docs/offers.md has the method."""

from dataclasses import dataclass
from typing import NamedTuple

from sqlminer.mining.baskets import Totals, slices_for
from sqlminer.mining.levels import Search
from sqlminer.mining.rules import RuleFilter
from sqlminer.reading import Lines
from sqlminer.session import Session
from sqlminer.steps.relations import Relation, Table, union

# A pair in too few baskets is kept if their weights add up to that of one basket of four items.
LEAST_WEIGHT = 250_000
_PARTNERS = 20
# The search for the best few of each item cannot spill to disk.
_BYTES_PER_PAIR = 600
_PURCHASES, _HALF_LIFE_DAYS = 60, 90
_LINES_TO_TRY, _LONGEST_TRIAL = 10_000, 50
# Another setting must beat the usual one by this share of its hits and by this many, or it may be luck.
_CLEAR_GAIN, _CLEAR_HITS = 0.03, 10


class Setting(NamedTuple):
    """How the scores of a cart's items are joined."""

    power: float
    discount: float


USUAL_SETTING = Setting(2, 0.4)
_SETTINGS = (USUAL_SETTING, Setting(4, 0.2), Setting(1, 0.5))


@dataclass(frozen=True)
class Partners:
    sold: Table
    """The items that take part."""
    table: Table
    reach: Relation
    setting: Setting
    has_fallback: bool
    offers: int
    """The length of an item's list."""


def weighted_partners(
    search: Search, lines: Lines, totals: Totals, baskets: Table, pairs: Table, per_item: int
) -> Partners:
    """Partners for every item, from pairs with a `weight`. For a run without any threshold."""
    session = search.session
    sold = _sold(session, lines, totals, totals.item_counts, baskets)
    table = _best_partners(
        search, pairs, sold, per_item, is_weighted=True, sides=[], confidence=(0, 1), min_lift=None
    )
    reach = session.table("offers/model:reach", partners=table)
    setting = _best_setting(search, baskets, sold, table, reach)
    return Partners(sold, table, reach, setting, has_fallback=True, offers=per_item)


def partners_within(
    search: Search,
    lines: Lines,
    totals: Totals,
    items: Table,
    pairs: Table,
    given: RuleFilter,
    per_item: int,
) -> Partners:
    """Partners for the `items` of level 1, from the pairs that meet the `given` thresholds."""
    session = search.session
    counts = session.subquery("apriori/level:item_counts", items=items)
    sold = _sold(session, lines, totals, counts, baskets=None)
    table = _best_partners(
        search,
        pairs,
        sold,
        per_item,
        is_weighted=False,
        sides=[(constraint.side, constraint.counts) for constraint in given.constraints],
        confidence=given.confidence.as_integer_ratio(),
        min_lift=given.min_lift.as_integer_ratio() if given.min_lift else None,
    )
    reach = session.subquery("offers/model:reach", partners=table)
    return Partners(sold, table, reach, USUAL_SETTING, has_fallback=False, offers=per_item)


def purchases(search: Search, lines: Lines, partners: Partners, buyers: Table) -> Table:
    return search.session.table(
        "offers/model:purchases",
        lines=search.coded.relation,
        sold=partners.sold,
        buyers=buyers,
        has_times=lines.has_times,
        segment_names=search.coded.segment_names,
        half_life_days=_HALF_LIFE_DAYS,
        limit=_PURCHASES,
    )


def _sold(session: Session, lines: Lines, totals: Totals, counts: Relation, baskets: Table | None) -> Table:
    return session.table(
        "offers/model:sold",
        items=session.subquery("items:labelled", counts=counts, labels=lines.labels),
        segments=totals.segments,
        baskets=baskets,
        related=lines.related,
    )


def _best_partners(search: Search, pairs: Table, sold: Table, per_item: int, **choice: object) -> Table:
    session, slices = search.session, slices_for(search.session, pairs.rows * _BYTES_PER_PAIR)
    shared = {"pairs": search.unrelated(pairs, sold), "sold": sold, "limit": max(per_item, _PARTNERS)}
    return union(
        [
            session.table("offers/model:partners", slice=index, slices=slices, **shared, **choice)
            for index in range(slices)
        ]
    )


def _best_setting(search: Search, baskets: Table, sold: Table, partners: Table, reach: Table) -> Setting:
    session = search.session
    every = 1 + search.coded.line_count // _LINES_TO_TRY
    trials = session.table("offers/setting:trials", baskets=baskets, every=every, longest=_LONGEST_TRIAL)
    if not trials.rows:
        return USUAL_SETTING
    settings = [setting._asdict() for setting in _SETTINGS]
    row = session.row(
        "offers/setting:hits", trials=trials, partners=partners, sold=sold, reach=reach, settings=settings
    )
    hits = dict(zip(_SETTINGS, row.values(), strict=True))
    hits[USUAL_SETTING] += max(_CLEAR_GAIN * hits[USUAL_SETTING], _CLEAR_HITS)
    return max(hits, key=hits.__getitem__)
