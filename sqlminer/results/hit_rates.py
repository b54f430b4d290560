"""Hides an item of each basket, and counts how often ten offers hold it, ours and those of two baselines."""

from dataclasses import dataclass, replace
from math import ceil
from typing import NamedTuple

from sqlminer.mining.baskets import count_totals, encode, gather, part_of
from sqlminer.mining.counting import counter_for
from sqlminer.mining.job import mine_lines
from sqlminer.mining.levels import frequent_items
from sqlminer.mining.partners import Setting
from sqlminer.mining.thresholds import Threshold
from sqlminer.options import Options
from sqlminer.reading import Lines
from sqlminer.results.offers import Recommender, rank_offers
from sqlminer.results.publish import stored_tables
from sqlminer.session import Row, Session
from sqlminer.steps.relations import Relation, Table

OFFERS = 10
_MOST_TRIALS = 10_000
_COSINE_PARTNERS = 50
_PLAIN_SUM = Setting(power=1, discount=0)


class Learned(NamedTuple):
    """What the offers were made from. `items` is as the result table."""

    recommender: Recommender
    items: Relation


@dataclass(frozen=True)
class HitRates:
    trials: int
    served: int
    """The carts that got any offer."""
    hit_rate: float | None
    best_seller_hit_rate: float | None
    methods: list[Row]
    """`method, cart, article, slow_seller, coverage`, each as a share."""


def learn(session: Session, lines: Lines, options: Options) -> Learned:
    """Make offers from these lines as the run did from its own, and publish nothing."""
    mining = replace(options.mining, strategy=None, parts=None)
    if not mining.filters_rules and not mining.top:  # then the offers come from pairs alone
        mining = replace(mining, max_length=min(mining.max_length or 2, 2))
    session = session.with_context(has_money=False)
    lines = replace(lines, plan=replace(lines.plan, options=replace(lines.plan.options, value=None)))
    mined = mine_lines(session, lines, replace(options, mining=mining), for_offers=True)
    queries = stored_tables(session, lines, mined)
    articles, partners, rules, items = (
        session.materialize(queries[name])
        for name in ("stored_articles", "stored_partners", "stored_rules", "items")
    )
    recommender = Recommender(
        articles,
        partners,
        rules,
        mined.purchases,
        mined.partners.setting,
        mined.partners.has_fallback,
        options.mining.filters_rules,
    )
    return Learned(recommender, items)


def cosine_pairs(session: Session, lines: Lines) -> Table:
    """Each item's nearest ones by cosine."""
    coded = encode(session, lines)
    gathered = gather(session, coded)
    totals = count_totals(session, coded, gathered)
    items = frequent_items(session, totals, totals.min_counts(session, Threshold(2)))
    return session.table(
        "commands/evaluate:cosine",
        pairs=counter_for(session, gathered, coded.highest_code).pairs(items, 2),
        items=items,
        segment_names=coded.segment_names,
        limit=_COSINE_PARTNERS,
    )


def hit_rates(
    session: Session, learned: Learned, cosine: Table | None, lines: Lines, baskets: int
) -> HitRates:
    some = part_of(session, lines.relation, 0, ceil(baskets / _MOST_TRIALS))
    trials = session.table(
        "commands/evaluate:trials", lines=some, related=lines.related, has_customers=lines.has_customers
    )
    articles = session.table("offers/model:plain_articles", items=learned.items, related=lines.related)

    def baseline(pairs: Table | None) -> Recommender:
        partners = session.table("commands/evaluate:partners", pairs=pairs, articles=articles)
        return Recommender(
            articles,
            partners,
            learned.recommender.rules,
            purchases=None,
            setting=_PLAIN_SUM,
            has_fallback=True,
            uses_longer_rules=False,
        )

    methods = {"sqlminer": replace(learned.recommender, purchases=None)}
    if learned.recommender.purchases and lines.has_customers:
        methods["sqlminer, knowing the customer"] = learned.recommender
    methods["best sellers"] = baseline(None)
    if cosine:
        methods["cosine"] = baseline(cosine)

    def hits(recommender: Recommender, shown: str) -> Row:
        carts = session.subquery("commands/evaluate:carts", trials=trials, shown=shown)
        offers = rank_offers(session, recommender, carts, OFFERS)
        return session.row(
            "commands/evaluate:hits",
            trials=trials,
            offers=offers.ranked,
            articles=articles,
            as_text=offers.as_text,
        )

    for_carts = {name: hits(recommender, "cart") for name, recommender in methods.items()}
    rows: list[Row] = [
        {
            "method": name,
            "cart": _share(found["hits"], found["trials"]),
            "article": _share(hits(methods[name], "article")["hits"], found["trials"]),
            "slow_seller": _share(found["slow_hits"], found["slow_trials"]),
            "coverage": _share(found["offered"], found["articles"]),
        }
        for name, found in for_carts.items()
    ]
    rates = {row["method"]: row["cart"] for row in rows}
    ours = for_carts["sqlminer"]
    return HitRates(ours["trials"], ours["served"], rates["sqlminer"], rates["best sellers"], rows)


def _share(part: int, whole: int) -> float | None:
    return part / whole if whole else None
