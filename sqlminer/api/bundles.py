"""`sqlminer.bundles`."""

from collections.abc import Iterable
from typing import Any

from sqlminer.analysis.bundles import SORTS, BundleList, list_bundles
from sqlminer.options import DEFAULT_SCHEMA, item_name, one_of, repeated, whole_number
from sqlminer.results.stored import Record, open_results


def bundles(
    db: Any,
    *,
    into: str = DEFAULT_SCHEMA,
    item: object | Iterable[object] = (),
    segment: object = None,
    sort: str = "surplus",
    limit: int | None = 20,
) -> list[Record]:
    """The itemsets that sell together more than chance explains, without their subsets.

    A bundle must hold every `item`. The `limit` counts per segment; None or 0 lists them all.
    """
    return bundle_list(db, into, item, segment, sort, limit)[0].bundles


def bundle_list(
    db: Any, into: str, item: object, segment: object, sort: str, limit: int | None
) -> tuple[BundleList, list[str]]:
    """The list, and warnings."""
    items = repeated(item_name)(item, "--item")
    most = whole_number(limit, "--limit") if limit else None
    name = None if segment is None else item_name(segment, "--segment")
    with open_results(db, into) as stored:
        return list_bundles(stored, most, one_of(SORTS)(sort, "--sort"), items, name), stored.warnings
