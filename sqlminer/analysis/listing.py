"""Lists stored rules, the ones worth reading first."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlminer.analysis.segments import require_segment
from sqlminer.errors import InputError, QueryError
from sqlminer.expressions import expression
from sqlminer.items import require_items
from sqlminer.names import listing, suggestion
from sqlminer.results.schema import TABLES
from sqlminer.results.stored import Record, Stored
from sqlminer.steps.relations import Relation

_LOWEST_FIRST = {"fisher_p", "adjusted_p", "rule_id", "rule", "segment", "imbalance"}


@dataclass(frozen=True)
class RuleList:
    rules: list[Record]
    matching: int
    """How many rules there are without the limit."""
    total: int
    warnings: list[str]


def list_rules(
    stored: Stored,
    items: Sequence[str] = (),
    sort: str | None = None,
    limit: int | None = None,
    where: str | None = None,
    redundant_too: bool = False,
    segment: str | None = None,
) -> RuleList:
    session, rules = stored.session, stored.table("rules")
    if sort:
        sortable = [*session.columns(rules), *_measure_names(stored)]
        if sort not in sortable:
            raise InputError(
                f"There is no column {sort}.{suggestion(sort, sortable)} "
                f"--sort takes: {listing(sortable, 40)}."
            )
    choices = {
        "with_items": [require_items(session, stored.table("items"), [item], "--item") for item in items],
        "rule_items": stored.table("rule_items"),
        "where": where and expression(session.engine, where, "--where"),
        "segment": None if segment is None else require_segment(stored, segment),
        "sort": sort,
        "ascending": sort in _LOWEST_FIRST,
        "redundant_too": redundant_too,
    }
    try:
        return _listed(stored, rules, stored.table("rule_measures"), limit, choices)
    except QueryError as error:
        if not where:
            raise
        raise InputError(f"--where takes the columns of rules and rule_measures. {error}") from error


def best_rules(stored: Stored, limit: int) -> list[Record]:
    """The start of `list_rules`, with the columns of `rules`, at a fraction of the cost.

    Adjusting only the leading rules' p for the whole family can only overstate it. So if the first ones
    are significant even then, they head the full list too.
    """
    session = stored.session
    leading = session.table("analysis/leading_rules", stored_rules=stored.table("stored_rules"), most=limit)
    context = stored.view_context(leading)
    views = session.subquery("results/rules", **context), session.subquery("results/rule_measures", **context)
    best = _listed(stored, *views, limit, {}).rules
    if len(best) < limit or not all(rule["is_significant"] for rule in best):
        best = list_rules(stored, limit=limit).rules
    measures = _measure_names(stored)
    return [{name: value for name, value in rule.items() if name not in measures} for rule in best]


def _measure_names(stored: Stored) -> list[str]:
    money = ["value", "missed_value"] if "value" in stored.options else []
    return [*TABLES["rule_measures"][2], "is_redundant", *money]


def _listed(
    stored: Stored, rules: Relation, measures: Relation, limit: int | None, choices: Record
) -> RuleList:
    context: Record = (
        dict.fromkeys(("where", "segment", "sort", "redundant_too")) | {"with_items": []} | choices
    )
    found = stored.session.rows(
        "analysis/list_rules",
        rules=rules,
        measures=measures,
        measure_names=_measure_names(stored),
        limit=limit,
        **context,
    )
    matching = [rule.pop("matching") for rule in found]
    return RuleList(found, matching[0] if matching else 0, stored.run["rules"], stored.warnings)
