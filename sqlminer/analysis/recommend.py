"""Ranks the items to offer with each cart, by walking the carts down a prefix tree of the antecedents."""

from dataclasses import dataclass
from itertools import count

from sqlminer.results.stored import Record, Stored
from sqlminer.steps.relations import Relation, Table, union


@dataclass(frozen=True)
class Ranking:
    table: Table
    """`basket, rank, item, rule_id, confidence, lift`, after `segment` where the results have segments."""
    carts: Table
    """`basket, item, cart, code`: the distinct lines. `code` is NULL for an item that the run never saw."""


def rank_offers(stored: Stored, lines: Relation, limit: int | None) -> Ranking:
    """Up to `limit` items for each cart. `lines` has `basket, item`, and `segment` if the results do."""
    session, segmented = stored.session, stored.segmented
    codes = session.table("recommend/codes", items=stored.table("items"), segmented=segmented)
    coded = {"codes": codes, "segmented": segmented}
    carts = session.table("recommend/carts", lines=lines, as_text=mixed_keys(stored, lines), **coded)
    rules = stored.table("stored_rules")
    offers = session.table("recommend/offers", stored_rules=rules, carts=carts, **coded)
    conditions = session.table("recommend/conditions", stored_rules=rules, offers=offers, **coded)
    branches = reached = None
    walked = []
    for place in count(1):
        branches = session.table("recommend/branches", conditions=conditions, place=place, above=branches)
        reached = session.table("recommend/walk", carts=carts, branches=branches, reached=reached)
        walked.append(reached)
        if not reached.rows:
            break
    ranked = session.table(
        "recommend/rank", reached=union(walked), offers=offers, carts=carts, segmented=segmented, limit=limit
    )
    session.drop(*walked)
    return Ranking(ranked, carts)


def explained(stored: Stored, recommendations: Relation, most: int | None = None) -> list[Record]:
    return stored.session.rows(
        "recommend/explained",
        recommendations=recommendations,
        items=stored.table("items"),
        rules=stored.table("rules"),
        segmented=stored.segmented,
        most=most,
    )


def mixed_keys(stored: Stored, lines: Relation) -> list[str]:
    """The keys that are text on one side only, as in a file of carts for a table of numbers."""
    theirs, ours = (stored.session.columns(side) for side in (lines, stored.table("items")))
    shared = {"item", "segment"} & theirs.keys() & ours.keys()
    return [key for key in shared if (theirs[key] == "VARCHAR") != (ours[key] == "VARCHAR")]
