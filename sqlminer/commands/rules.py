"""`sqlminer rules`."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Unpack

from sqlminer.commands.answers import Answer, Block, Column, Grid, Listing, counted, how_many_shown
from sqlminer.commands.declaration import (
    Db,
    Into,
    Items,
    Limit,
    Parameter,
    Segment,
    Shared,
    command,
    unchecked,
)
from sqlminer.errors import InputError
from sqlminer.options import DEFAULT_SCHEMA
from sqlminer.reading import read_again
from sqlminer.results.rule_list import RuleChoice, list_rules
from sqlminer.results.stored import Stored, open_results
from sqlminer.results.tested import tested_tables
from sqlminer.session import Row
from sqlminer.steps.relations import Table

EXAMPLES = """
sqlminer rules --db shop.duckdb --item Pesto
sqlminer rules --db shop.duckdb --sort confidence --where "count >= 50"
sqlminer rules --db shop.duckdb --baskets 17
"""
_COLUMNS: list[Column] = [
    ("id", "rule_id", "d"),
    ("segment", "segment", ""),
    ("baskets", "count", ",d"),
    ("confidence", "confidence", ".0%"),
    ("lift", "lift", ",.2f"),
    ("value", "value", ",.0f"),
]


@command()
def rules(
    db: Db,
    *,
    item: Items = (),
    sort: Annotated[
        str | None, Parameter("COL", "Any measure. Default: the strongest for each item.")
    ] = None,
    limit: Limit = 20,
    where: Annotated[str | None, Parameter("EXPR", "A condition on rules and rule_measures.")] = None,
    all: Annotated[bool, Parameter("", "List redundant rules too.", unchecked)] = False,
    segment: Segment = None,
    into: Into = DEFAULT_SCHEMA,
    **_: Unpack[Shared],
) -> Listing:
    """List stored rules.

    Significant ones come first, and the consequents take turns. A rule must hold every `item`.
    """
    with open_results(db, into) as stored:
        tested = tested_tables(stored)
        choice = RuleChoice(item, stored.find_segment(segment), where, all, sort, limit)
        found, matching = list_rules(stored, tested.rule_measures, choice)
    footer = how_many_shown(len(found), matching, "rule")
    if hidden := stored.run["rules"] - matching:
        reasons = {"filtered out": item or where or segment, "redundant (see --all)": not all}
        footer += f"; {hidden:,} " + " or ".join(reason for reason, applies in reasons.items() if applies)
    grid = [*rule_grid(found, sort), ""] if found else []
    return Listing(found, [*grid, f"{footer}."], tested.warnings)


def rule_grid(found: Sequence[Row], measure: str | None = None) -> Iterator[Block]:
    """The usual columns, and `measure` if it is another number."""
    columns = list(_COLUMNS)
    is_usual = measure in {key for _, key, _ in columns}
    if measure and not is_usual and any(isinstance(rule[measure], int | float) for rule in found):
        columns.append((measure, measure, ",.6g"))
    marked = [rule if rule["is_significant"] else rule | {"rule": f"{rule['rule']} *"} for rule in found]
    yield Grid(marked, [*columns, ("rule", "rule", "")])
    if marked != list(found):
        yield "* may be chance: adjusted p above 0.05"


@dataclass(frozen=True, kw_only=True)
class RuleBaskets(Answer):
    rule: str
    count: int
    """How many baskets there are without the limit."""
    baskets: list[Row]
    warnings: list[str]

    def display(self) -> Iterator[Block]:
        yield f"{counted(self.count, 'basket')} behind {self.rule}"
        yield ""
        yield Grid(self.baskets, [("basket", "basket", ""), ("value", "value", ",.2f")])

    def document(self) -> object:
        return self.baskets


def _id_or_key(value: Any, flag: str) -> int | str:
    if re.fullmatch("[0-9a-f]{16}", key := str(value).strip().lower()):
        return key
    if not re.fullmatch("[0-9]{1,15}", key):
        raise InputError(f"{flag} needs a rule_id, a rule_key or a finding_key, not {value!r}.")
    return int(key)


def _one_rule(stored: Stored, wanted: int | str) -> Table:
    session, column = stored.session, "rule_id" if isinstance(wanted, int) else "rule_key"
    found = session.table("commands/rules:one_rule", [wanted], rules=stored.table("rules"), column=column)
    if not found.rows and column == "rule_id":
        raise InputError(f"There is no rule {wanted}. The ids run from 1 to {stored.run['rules']:,}.")
    if not found.rows:
        found = session.table("commands/rules:one_finding", [wanted], findings=tested_tables(stored).findings)
    if not found.rows:
        raise InputError(
            f"These results have no rule or finding with the key {wanted}. See sqlminer rules --json."
        )
    return found


@command()
def rule_baskets(
    db: Db,
    rule_id: Annotated[
        int | str,
        Parameter("ID|KEY", "List the baskets behind this rule or finding.", _id_or_key, flag="--baskets"),
    ],
    *,
    limit: Limit = None,
    into: Into = DEFAULT_SCHEMA,
    **_: Unpack[Shared],
) -> RuleBaskets:
    """The baskets that hold all of a rule's items, read from the run's source as it is now."""
    with open_results(db, into) as stored:
        session = stored.session
        one_rule = _one_rule(stored, rule_id)
        stored.require_source()
        (rule,) = session.read(one_rule)
        baskets = session.rows(
            "commands/rules:baskets",
            lines=read_again(session, stored.plan, {}, into, keep_filters=True).relation,
            rule=one_rule,
            size=len(rule["items"]),
        )
    warnings = stored.warnings
    if len(baskets) != rule["count"] and not stored.run["approximate"]:
        warnings.append(f"The source has changed: the rule was mined from {rule['count']:,} baskets.")
    return RuleBaskets(rule=rule["rule"], count=len(baskets), baskets=baskets[:limit], warnings=warnings)
