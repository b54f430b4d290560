"""Lists stored rules, the ones worth reading first."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlminer.errors import InputError, QueryError
from sqlminer.expressions import expression
from sqlminer.names import listing, suggestion
from sqlminer.results.schema import column_comments
from sqlminer.results.stored import Page, Stored
from sqlminer.steps.relations import Relation, Table

_LOWEST_FIRST = {"fisher_p", "adjusted_p", "rule_id", "rule", "segment", "imbalance"}


class RuleChoice(NamedTuple):
    items: Sequence[str] = ()
    segment: Table | None = None
    where: str | None = None
    redundant_too: bool = False
    sort: str | None = None
    limit: int | None = None


def list_rules(stored: Stored, measures: Relation, choice: RuleChoice) -> Page:
    session, rules = stored.session, stored.table("rules", choice.segment)
    measure_names = [
        name for name in column_comments("rule_measures", stored.extras) if name not in ("rule_id", "segment")
    ]
    if choice.sort and choice.sort not in (sortable := [*session.columns(rules), *measure_names]):
        raise InputError(
            f"There is no column {choice.sort}.{suggestion(choice.sort, sortable)} "
            f"--sort takes: {listing(sortable, 40)}."
        )
    try:
        found = session.rows(
            "commands/rules:list",
            rules=rules,
            measures=measures,
            measure_names=measure_names,
            rule_items=stored.table("rule_items"),
            with_items=stored.find_each_item(choice.items),
            where=choice.where and expression(session.engine, choice.where, "--where"),
            redundant_too=choice.redundant_too,
            sort=choice.sort,
            ascending=choice.sort in _LOWEST_FIRST,
            limit=choice.limit,
        )
    except QueryError as error:
        if not choice.where:
            raise
        raise InputError(f"--where takes the columns of rules and rule_measures. {error}") from error
    return Page.of(found)
