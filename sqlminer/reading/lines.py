"""What the miner gets from a source."""

from dataclasses import dataclass, field

from sqlminer.reading.plan import Plan
from sqlminer.session import Session
from sqlminer.steps.relations import Relation, Table


@dataclass(frozen=True)
class Lines:
    relation: Relation
    """`basket, item`, with `segment`, `value`, `customer` and `time` where those apply: the lines that count.

    `basket` is never NULL. A NULL `item` only keeps its basket in N. Lines may repeat.
    """
    audit: Table
    """`reason, lines`: every input line under one reason."""
    source: str
    plan: Plan
    labels: Table | None = None
    """`item, label`, at most one row per item."""
    related: Table | None = None
    """`item, other`: under --group, the pairs of names that one article bears. No itemset holds both."""
    shelves: Relation | None = None
    """`item, label, shelf, is_listed`: the articles of the source and the catalog, less the excluded ones."""
    has_times: bool = False
    marked: Relation | None = None
    """`basket` and `is_<name>` for each mark that was asked for, of all lines before the filters."""
    notes: list[str] = field(default_factory=list)
    """What was recognised, for the summary."""
    warnings: list[str] = field(default_factory=list)

    @property
    def has_customers(self) -> bool:
        """Whether `relation` has the column `customer`, which is NULL where nobody is named."""
        return bool(self.plan.customer)

    def audited(self, session: Session) -> dict[str, int]:
        """The audit's lines by reason, most first."""
        return {
            row["reason"]: row["lines"]
            for row in sorted(session.read(self.audit), key=lambda row: (-row["lines"], row["reason"]))
        }
