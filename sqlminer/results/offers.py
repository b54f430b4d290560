"""Ranks the items to offer with each cart. docs/offers.md has the method."""

from dataclasses import dataclass
from typing import NamedTuple

from sqlminer.mining.partners import USUAL_SETTING, Setting
from sqlminer.results.stored import Stored
from sqlminer.session import Session
from sqlminer.steps.relations import Relation, Table, union

# Without a limit, the fallback fills a list up to this many.
_FILLED_UP_TO = 10


@dataclass(frozen=True)
class Recommender:
    """The relations have the columns of the result tables that are named like them."""

    articles: Relation
    partners: Relation
    rules: Relation
    purchases: Relation | None
    setting: Setting
    has_fallback: bool
    uses_longer_rules: bool
    """A threshold on the rules may leave a longer rule and none of the pairs within it."""

    @classmethod
    def of(cls, stored: Stored) -> "Recommender":
        session, rules, options = stored.session, stored.table("stored_rules"), stored.options.mining
        if stored.run["format_version"] == 1:
            articles = session.table("offers/model:plain_articles", items=stored.table("items"), related=None)
            partners = session.table("results/format_1:partners", stored_rules=rules, articles=articles)
            return cls(
                articles, partners, rules, None, USUAL_SETTING, has_fallback=False, uses_longer_rules=True
            )
        return cls(
            stored.table("stored_articles"),
            stored.table("stored_partners"),
            rules,
            stored.table("stored_purchases") if "stored_purchases" in stored.names else None,
            Setting(stored.run["offer_power"], stored.run["offer_discount"]),
            has_fallback=not options.has_thresholds,
            uses_longer_rules=options.filters_rules,
        )


class Offers(NamedTuple):
    ranked: Table
    """The rows of `recommendations`, with the `count` behind each confidence."""
    lines: Table
    """`basket, item, cart, code`: the carts' distinct lines."""
    as_text: list[str]


def rank_offers(session: Session, recommender: Recommender, lines: Relation, limit: int | None) -> Offers:
    """Up to `limit` items for each cart. `lines` has `basket, item`, and perhaps `segment` and `customer`."""
    as_text = mixed_keys(session, lines, recommender.articles)
    knows_customers = recommender.purchases and "customer" in session.columns(lines)
    shared = {
        "articles": recommender.articles,
        "purchases": recommender.purchases if knows_customers else None,
        "setting": recommender.setting._asdict(),
        "as_text": as_text,
    }
    coded = session.table("offers/carts:lines", lines=lines, **shared)
    from_rules, antecedents = (
        _walk_rules(session, recommender, coded) if recommender.uses_longer_rules else (None, None)
    )
    evidence = session.table(
        "offers/carts:evidence",
        lines=coded,
        partners=recommender.partners,
        stored_rules=recommender.rules,
        from_rules=from_rules,
        **shared,
    )
    ranked = session.table(
        "offers/carts:ranked",
        lines=coded,
        evidence=evidence,
        antecedents=antecedents,
        has_fallback=recommender.has_fallback,
        limit=limit,
        list_length=limit or _FILLED_UP_TO,
        **shared,
    )
    return Offers(ranked, coded, as_text)


def mixed_keys(session: Session, lines: Relation, items: Relation) -> list[str]:
    """The keys that are text on one side only, as in a file of carts for a table of numbers."""
    theirs, ours = session.columns(lines), session.columns(items)
    shared = {"item", "segment"} & theirs.keys() & ours.keys()
    return [key for key in shared if (theirs[key] == "VARCHAR") != (ours[key] == "VARCHAR")]


def _walk_rules(session: Session, recommender: Recommender, carts: Table) -> tuple[Relation, Table]:
    """What the longer rules offer, and the antecedents that each cart holds."""
    shared = {"stored_rules": recommender.rules, "articles": recommender.articles}
    offers = session.table("offers/rules:offers", carts=carts, partners=recommender.partners, **shared)
    antecedents = session.table("offers/rules:antecedents", offers=offers, **shared)
    branches: Table | None = None
    reached: list[Table] = []
    while not reached or reached[-1].rows:
        branches = session.table(
            "offers/rules:branches", antecedents=antecedents, place=len(reached) + 1, above=branches
        )
        above = reached[-1] if reached else None
        reached.append(session.table("offers/rules:walk", carts=carts, branches=branches, reached=above))
    evidence = session.subquery("offers/rules:as_evidence", offers=offers, antecedents=antecedents)
    return evidence, union(reached)
