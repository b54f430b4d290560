"""Ranks the items to offer with each cart, by walking the carts down a prefix tree of the antecedents."""

from typing import NamedTuple

from sqlminer.results.stored import Stored
from sqlminer.steps.relations import Relation, Table, union


class Offers(NamedTuple):
    ranked: Table
    """`basket, rank, item, rule_id, confidence, lift`, after `segment` where the results have segments."""
    carts: Table
    """`basket, item, cart, code`: the distinct lines. `code` is NULL for an item that the run never saw."""


def rank_offers(stored: Stored, lines: Relation, limit: int | None) -> Offers:
    """Up to `limit` items for each cart. `lines` has `basket, item`, and `segment` if the results do."""
    session, rules = stored.session, stored.table("stored_rules")
    codes = session.table("commands/recommend:codes", items=stored.table("items"))
    carts = session.table(
        "commands/recommend:carts", lines=lines, codes=codes, as_text=mixed_keys(stored, lines)
    )
    offers = session.table("commands/recommend:offers", stored_rules=rules, carts=carts, codes=codes)
    antecedents = session.table(
        "commands/recommend:antecedents", stored_rules=rules, offers=offers, codes=codes
    )
    branches = [session.table("commands/recommend:branches", antecedents=antecedents, place=1, above=None)]
    reached = [session.table("commands/recommend:walk", carts=carts, branches=branches[-1], reached=None)]
    while reached[-1].rows:
        place = len(branches) + 1
        branches.append(
            session.table(
                "commands/recommend:branches", antecedents=antecedents, place=place, above=branches[-1]
            )
        )
        reached.append(
            session.table("commands/recommend:walk", carts=carts, branches=branches[-1], reached=reached[-1])
        )
    ranked = session.table(
        "commands/recommend:rank", reached=union(reached), offers=offers, carts=carts, limit=limit
    )
    session.drop(*reached)
    return Offers(ranked, carts)


def mixed_keys(stored: Stored, lines: Relation) -> list[str]:
    """The keys that are text on one side only, as in a file of carts for a table of numbers."""
    theirs, ours = (stored.session.columns(side) for side in (lines, stored.table("items")))
    shared = {"item", "segment"} & theirs.keys() & ours.keys()
    return [key for key in shared if (theirs[key] == "VARCHAR") != (ours[key] == "VARCHAR")]
