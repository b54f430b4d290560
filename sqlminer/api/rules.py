"""`sqlminer.rules`."""

from collections.abc import Iterable
from typing import Any

from sqlminer.analysis.listing import RuleList, list_rules
from sqlminer.analysis.rule_baskets import RuleBaskets, baskets_behind
from sqlminer.options import DEFAULT_SCHEMA, item_name, repeated, whole_number
from sqlminer.results.stored import Record, open_results


def rules(
    db: Any,
    *,
    into: str = DEFAULT_SCHEMA,
    item: object | Iterable[object] = (),
    sort: str | None = None,
    limit: int | None = 20,
    where: str | None = None,
    all: bool = False,
    segment: object = None,
) -> list[Record]:
    """Stored rules with their measures: significant ones first, the consequents taking turns.

    A rule must hold every `item`. Redundant rules are listed only with `all`. A `limit` of None or 0
    lists them all.
    """
    return rule_list(db, into, item, sort, limit, where, all, segment).rules


def rule_list(
    db: Any,
    into: str,
    item: object,
    sort: str | None,
    limit: int | None,
    where: str | None,
    all: bool,
    segment: object,
) -> RuleList:
    items = repeated(item_name)(item, "--item")
    name = None if segment is None else item_name(segment, "--segment")
    most = whole_number(limit, "--limit") if limit else None
    with open_results(db, into) as stored:
        return list_rules(stored, items, sort, most, where, all, name)


def rule_baskets(db: Any, rule_id: int, *, into: str = DEFAULT_SCHEMA) -> RuleBaskets:
    """The baskets that hold all of a rule's items, read from the run's source as it is now."""
    with open_results(db, into) as stored:
        return baskets_behind(stored, whole_number(rule_id, "--baskets"))
