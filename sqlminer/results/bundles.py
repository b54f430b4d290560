"""Finds the stored itemsets that sell together more than any split into two parts explains."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from sqlminer.mining.lattice import link
from sqlminer.results.stored import Stored
from sqlminer.session import Row
from sqlminer.steps.relations import Table, union


class BundleList(NamedTuple):
    bundles: list[Row]
    matching: int
    """How many bundles there are without the limit."""


def list_bundles(
    stored: Stored,
    limit: int | None,
    sort: str = "surplus",
    items: Sequence[str] = (),
    segment: Table | None = None,
) -> BundleList:
    """The best bundles, up to `limit` of each segment."""
    with_items = stored.find_each_item(items)
    by_size = _find_bundles(stored)
    if not by_size:
        return BundleList([], 0)
    found = stored.session.rows(
        "commands/bundles:list",
        bundles=union(by_size),
        itemsets=stored.table("itemsets", segment),
        items=stored.table("items"),
        with_items=with_items,
        sort=sort,
        limit=limit,
    )
    matching = [bundle.pop("matching") for bundle in found]
    return BundleList(found, matching[0] if matching else 0)


def _find_bundles(stored: Stored) -> list[Table]:
    """Tables of `id, expected, fisher_p`. Longest first, so that a bundle's subsets need no test."""
    session, itemsets = stored.session, stored.table("itemsets")
    tree = session.table("results/reading:prefix_tree", itemsets=itemsets)
    searched = session.table(
        "commands/bundles:searched", items=stored.table("items"), totals=stored.totals(), itemsets=itemsets
    )
    longest = session.row("results/reading:longest", itemsets=tree)["size"]
    level = partial(session.subquery, "results/reading:level", itemsets=tree)
    one_item_splits = partial(session.subquery, "commands/bundles:one_item_splits")
    links: dict[int, Table] = {}
    for size in range(2, longest + 1):
        links[size] = link(session, size, level(size=size), level(size=size - 1), links)

    found: list[Table] = []
    covered = weakest = None
    for size in range(longest, 1, -1):
        test = partial(
            session.table, "commands/bundles:test", tree=tree, searched=searched, size=size, covered=covered
        )
        # Taking off single items rules out most sets, and is all the splits of a pair or triple.
        bundles = test(splits=one_item_splits(links=links[size]), each=size)
        tried = []
        if size > 3 and bundles.rows and weakest:
            # What explains a longer set mostly explains its subsets too, and spares them their other splits.
            left = session.subquery(
                "commands/bundles:inherited",
                tree=tree,
                candidates=bundles,
                weakest=weakest,
                steps=one_item_splits(links=links[size + 1]),
                one_off=one_item_splits(links=union([links[shorter] for shorter in range(2, size + 1)])),
            )
            tried.append(session.table("commands/bundles:weakest", tree=tree, splits=left))
            bundles = test(splits=tried[-1], each=1)
        if size > 3 and bundles.rows:
            tried.append(session.table("commands/bundles:splits", tree=tree, size=size, candidates=bundles))
            bundles = test(splits=tried[-1], each=2 ** (size - 1) - 1)
        weakest = session.table("commands/bundles:weakest", tree=tree, splits=union(tried)) if tried else None
        session.drop(*tried)
        if bundles.rows:
            found.append(bundles)
        if found:
            covered = session.table(
                "commands/bundles:covered",
                splits=one_item_splits(links=links[size]),
                bundles=bundles,
                covered=covered,
            )
    return found
