"""Lists stored findings and bundles."""

from collections.abc import Sequence

from sqlminer.results.stored import Page, Stored
from sqlminer.steps.relations import Relation


def list_findings(
    stored: Stored,
    findings: Relation,
    limit: int | None,
    sort: str | None = None,
    items: Sequence[str] = (),
    groups: Relation | None = None,
) -> Page:
    """With `groups`, which has `item, value`, only the findings whose items differ in that value."""
    rows = stored.session.rows(
        "commands/findings:list",
        findings=findings,
        with_items=stored.find_each_item(items),
        groups=groups,
        sort=sort,
        ascending=sort in ("rank", "adjusted_p"),
        limit=limit,
    )
    return Page.of(rows)


def list_bundles(
    stored: Stored,
    stored_findings: Relation,
    limit: int | None,
    sort: str = "surplus",
    items: Sequence[str] = (),
) -> Page:
    """The best bundles, up to `limit` of each segment."""
    rows = stored.session.rows(
        "commands/findings:bundles",
        findings=stored_findings,
        with_items=stored.find_each_item(items),
        itemsets=stored.table("itemsets"),
        totals=stored.totals(),
        sort=sort,
        limit=limit,
    )
    return Page.of(rows)
