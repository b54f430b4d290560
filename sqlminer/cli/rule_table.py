"""Rules as a table on the terminal."""

from collections.abc import Mapping, Sequence
from typing import Any

from sqlminer.cli.terminal import Column, show, show_table

_COLUMNS: list[Column] = [
    ("id", "rule_id", "d"),
    ("segment", "segment", ""),
    ("baskets", "count", ",d"),
    ("confidence", "confidence", ".0%"),
    ("lift", "lift", ",.2f"),
    ("value", "value", ",.0f"),
]


def show_rules(rules: Sequence[Mapping[str, Any]], also: str | None = None) -> None:
    """`also` is a measure to show beside the usual ones."""
    is_new = also not in {key for _, key, _ in _COLUMNS} and rules and also in rules[0]
    is_number = also and is_new and any(isinstance(rule[also], int | float) for rule in rules)
    extra = [(also, also, ",.6g")] if also and is_number else []
    marked = [{**rule, "rule": rule["rule"] + ("" if rule["is_significant"] else " *")} for rule in rules]
    show_table(marked, [*_COLUMNS, *extra, ("rule", "rule", "")])
    if not all(rule["is_significant"] for rule in rules):
        show("* may be chance: adjusted p above 0.05")
