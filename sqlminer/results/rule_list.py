"""Lists stored rules, the ones worth reading first."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlminer.errors import InputError, QueryError
from sqlminer.expressions import expression
from sqlminer.names import listing, suggestion
from sqlminer.results.schema import column_comments
from sqlminer.results.stored import Stored
from sqlminer.session import Row
from sqlminer.steps.relations import Relation, Table

_LOWEST_FIRST = {"fisher_p", "adjusted_p", "rule_id", "rule", "segment", "imbalance"}


class RuleChoice(NamedTuple):
    items: Sequence[str] = ()
    segment: Table | None = None
    where: str | None = None
    redundant_too: bool = False
    sort: str | None = None
    limit: int | None = None


class RuleList(NamedTuple):
    rules: list[Row]
    matching: int
    """How many rules there are without the limit."""


def list_rules(stored: Stored, choice: RuleChoice) -> RuleList:
    rules = stored.table("rules", choice.segment)
    if choice.sort:
        sortable = [*stored.session.columns(rules), *_measure_names(stored)]
        if choice.sort not in sortable:
            raise InputError(
                f"There is no column {choice.sort}.{suggestion(choice.sort, sortable)} "
                f"--sort takes: {listing(sortable, 40)}."
            )
    try:
        return _listed(stored, rules, stored.table("rule_measures"), choice)
    except QueryError as error:
        if not choice.where:
            raise
        raise InputError(f"--where takes the columns of rules and rule_measures. {error}") from error


def best_rules(stored: Stored, limit: int) -> list[Row]:
    """The start of `list_rules`, with the columns of `rules`, at a fraction of the cost.

    Adjusting only the leading rules' p for the whole family can only overstate it. So if the first ones
    are significant even then, they head the full list too.
    """
    session, choice = stored.session, RuleChoice(limit=limit)
    leading = session.table("commands/rules:leading", stored_rules=stored.table("stored_rules"), most=limit)
    rules, measures = (stored.view_on(session, name, leading) for name in ("rules", "rule_measures"))
    best = _listed(stored, rules, measures, choice).rules
    if len(best) < limit or not all(rule["is_significant"] for rule in best):
        best = list_rules(stored, choice).rules
    return [
        {name: value for name, value in rule.items() if name not in _measure_names(stored)} for rule in best
    ]


def _measure_names(stored: Stored) -> list[str]:
    return [
        name for name in column_comments("rule_measures", stored.extras) if name not in ("rule_id", "segment")
    ]


def _listed(stored: Stored, rules: Relation, measures: Relation, choice: RuleChoice) -> RuleList:
    session = stored.session
    found = session.rows(
        "commands/rules:list",
        rules=rules,
        measures=measures,
        measure_names=_measure_names(stored),
        rule_items=stored.table("rule_items"),
        with_items=stored.find_each_item(choice.items),
        where=choice.where and expression(session.engine, choice.where, "--where"),
        redundant_too=choice.redundant_too,
        sort=choice.sort,
        ascending=choice.sort in _LOWEST_FIRST,
        limit=choice.limit,
    )
    matching = [rule.pop("matching") for rule in found]
    return RuleList(found, matching[0] if matching else 0)
