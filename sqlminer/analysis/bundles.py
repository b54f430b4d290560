"""Finds the stored itemsets that sell together more than any split into two parts explains."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from sqlminer.analysis.segments import require_segment
from sqlminer.errors import InputError
from sqlminer.items import require_items
from sqlminer.results.stored import Record, Stored
from sqlminer.steps.relations import Table, union

SORTS = ("surplus", "lift", "count", "size", "value")


@dataclass(frozen=True)
class BundleList:
    bundles: list[Record]
    matching: int
    """How many bundles there are without the limit."""


def list_bundles(
    stored: Stored,
    limit: int | None,
    sort: str = "surplus",
    items: Sequence[str] = (),
    segment: str | None = None,
) -> BundleList:
    """The best bundles, up to `limit` of each segment."""
    session, itemsets = stored.session, stored.table("itemsets")
    valued = "value" in session.columns(itemsets)
    if sort == "value" and not valued:
        raise InputError("These results hold no money. Mine with --value, or choose another --sort.")
    chosen = None if segment is None else require_segment(stored, segment)
    with_items = [require_items(session, stored.table("items"), [item], "--item") for item in items]
    by_size = _find_bundles(stored)
    if not by_size:
        return BundleList([], 0)
    found = session.rows(
        "bundles/list",
        bundles=union(by_size),
        itemsets=itemsets,
        items=stored.table("items"),
        segmented=stored.segmented,
        segment=chosen,
        with_items=with_items,
        valued=valued,
        sort=sort,
        limit=limit,
    )
    matching = [bundle.pop("matching") for bundle in found]
    return BundleList(found, matching[0] if matching else 0)


def _find_bundles(stored: Stored) -> list[Table]:
    """Tables of `id, expected, fisher_p`. Longest first, so that a bundle's subsets need no test."""
    session = stored.session
    results = {"itemsets": stored.table("itemsets"), "segmented": stored.segmented}
    totals = stored.table("segments" if stored.segmented else "run")
    tree = session.table("bundles/tree", **results)
    searched = session.table("bundles/searched", items=stored.table("items"), totals=totals, **results)
    (longest,) = session.first("bundles/longest", tree=tree)
    one_off: dict[int, Table] = {}
    for size in range(1, longest + 1):
        one_off[size] = session.table("bundles/one_off", tree=tree, size=size, shorter=one_off.get(size - 1))

    found: list[Table] = []
    covered = weakest = None
    for size in range(longest, 1, -1):
        test = partial(
            session.table, "bundles/test", tree=tree, searched=searched, size=size, covered=covered
        )
        # Taking off single items rules out most sets, and is all the splits of a pair or triple.
        bundles = test(splits=one_off[size], each=size)
        tried = []
        if size > 3 and bundles.rows and weakest:
            # What explains a longer set mostly explains its subsets too, and spares them their other splits.
            steps = {"steps": one_off[size + 1], "one_off": union([one_off[k] for k in range(1, size + 1)])}
            left = session.subquery(
                "bundles/inherited", tree=tree, candidates=bundles, weakest=weakest, **steps
            )
            tried.append(session.table("bundles/weakest", tree=tree, splits=left))
            bundles = test(splits=tried[-1], each=1)
        if size > 3 and bundles.rows:
            tried.append(session.table("bundles/splits", tree=tree, size=size, candidates=bundles))
            bundles = test(splits=tried[-1], each=2 ** (size - 1) - 1)
        weakest = session.table("bundles/weakest", tree=tree, splits=union(tried)) if tried else None
        session.drop(*tried)
        if bundles.rows:
            found.append(bundles)
        if found:
            covered = session.table("bundles/covered", splits=one_off[size], bundles=bundles, covered=covered)
    return found
