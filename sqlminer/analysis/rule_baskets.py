"""The baskets behind a rule."""

from dataclasses import dataclass

from sqlminer.analysis.rereading import is_readable_again, read_again
from sqlminer.errors import InputError
from sqlminer.results.stored import Record, Stored


@dataclass(frozen=True)
class RuleBaskets:
    rule: str
    baskets: list[Record]
    warnings: list[str]


def baskets_behind(stored: Stored, rule_id: int) -> RuleBaskets:
    session = stored.session
    rule = session.table("analysis/one_rule", [rule_id], rules=stored.table("rules"))
    if not rule.rows:
        raise InputError(f"There is no rule {rule_id}. The ids run from 1 to {stored.run['rules']:,}.")
    if not is_readable_again(stored):
        raise InputError(
            "These rules were mined from a data frame, which is gone. Mine from a table instead."
        )
    (found,) = session.read(rule)
    baskets = session.rows(
        "analysis/rule_baskets",
        lines=read_again(stored, {}).relation,
        rule=rule,
        size=len(found["antecedent"]) + len(found["consequent"]),
        segmented=stored.segmented,
        valued="value" in stored.options,
    )
    warnings = stored.warnings
    if len(baskets) != found["count"] and not warnings:
        warnings = [f"The source has changed: the rule was mined from {found['count']:,} baskets."]
    return RuleBaskets(found["rule"], baskets, warnings)
