"""Rules from itemsets: consequents of one item first, then grown from those that met the confidence."""

from dataclasses import dataclass
from fractions import Fraction

from sqlminer.errors import LimitError
from sqlminer.mining.constraints import Constraint
from sqlminer.mining.levels import Lattice
from sqlminer.session import Session
from sqlminer.steps.relations import Relation, Table, union


@dataclass(frozen=True)
class RuleFilter:
    """Which rules a run asks for."""

    confidence: Fraction
    min_lift: Fraction | None
    max_consequent: int | None
    constraints: list[Constraint]
    max_rules: int


def too_many_rules(limit: int) -> LimitError:
    return LimitError(
        f"There are more than {limit:,} rules. Give --max-consequent 1 or a --max-length, or raise "
        "--min-confidence or --min-support. --max-rules lifts the limit."
    )


def find_rules(session: Session, lattice: Lattice, wanted: RuleFilter) -> Table:
    shared = {"itemsets": lattice.itemsets, "confidence": wanted.confidence.as_integer_ratio()}
    stages = [session.table("rules/first", links=lattice.all_links, room=wanted.max_rules, **shared)]
    longest = min(len(lattice.levels) - 1, wanted.max_consequent or len(lattice.levels))
    while (room := wanted.max_rules - union(stages).rows) >= 0:
        size = len(stages) + 1
        if size > longest or stages[-1].rows < size:
            confident = union(stages)
            if not wanted.min_lift and not wanted.constraints:
                return confident
            return session.store(selected(session, lattice, confident, wanted))
        level, links = lattice.levels[size - 1], lattice.all_links
        stages.append(
            session.table(
                "rules/grow", rules=stages[-1], level=level, links=links, size=size, room=room, **shared
            )
        )
    raise too_many_rules(wanted.max_rules)


def selected(session: Session, lattice: Lattice, confident: Relation, wanted: RuleFilter) -> Relation:
    return session.subquery(
        "rules/select",
        rules=confident,
        itemsets=lattice.itemsets,
        minimums=lattice.minimums.table,
        min_lift=wanted.min_lift.as_integer_ratio() if wanted.min_lift else None,
        sides=[(each.side, each.holding(session, lattice.itemsets)) for each in wanted.constraints],
    )


def judge_redundancy(session: Session, lattice: Lattice, rules: Table) -> Table:
    """`itemset, consequent, is_redundant`, with a row for every rule."""
    tables: list[Table] = []
    for size, links in lattice.links.items():
        below = tables[-1] if tables else None
        tables.append(session.table("rules/general", rules=rules, links=links, below=below, size=size))
    return union(tables)
