"""Rules from itemsets: consequents of one item first, then longer ones from those that met the confidence."""

from dataclasses import dataclass
from fractions import Fraction

from sqlminer.mining.constraints import Constraint
from sqlminer.mining.lattice import Lattice
from sqlminer.mining.limits import require_few_enough_rules, too_many_rules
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


def find_rules(session: Session, lattice: Lattice, wanted: RuleFilter) -> Table:
    if not wanted.max_consequent:
        require_few_enough_rules(session, lattice, wanted.confidence, wanted.max_rules)
    by_size = [session.store(one_consequent_rules(session, lattice, wanted.confidence, wanted.max_rules))]
    longest = min(len(lattice.levels) - 1, wanted.max_consequent or len(lattice.levels))
    while (rules_left := wanted.max_rules - union(by_size).rows) >= 0:
        size = len(by_size) + 1
        if size > longest or by_size[-1].rows < size:
            confident = union(by_size)
            if not wanted.min_lift and not wanted.constraints:
                return confident
            return session.store(filtered(session, lattice, confident, wanted))
        longer = session.table(
            "apriori/rules:longer_consequent",
            rules=by_size[-1],
            itemsets=lattice.itemsets,
            level=lattice.levels[size - 1],
            links=lattice.all_links,
            size=size,
            confidence=wanted.confidence.as_integer_ratio(),
            limit=rules_left,
        )
        by_size.append(longer)
    raise too_many_rules(wanted.max_rules)


def one_consequent_rules(session: Session, lattice: Lattice, confidence: Fraction, limit: int) -> Relation:
    return session.subquery(
        "apriori/rules:one_consequent",
        itemsets=lattice.itemsets,
        links=lattice.all_links,
        confidence=confidence.as_integer_ratio(),
        limit=limit,
    )


def filtered(session: Session, lattice: Lattice, confident: Relation, wanted: RuleFilter) -> Relation:
    """Those of the confident rules that also meet the lift and the constraints."""
    return session.subquery(
        "mining/rules:wanted",
        rules=confident,
        itemsets=lattice.itemsets,
        min_counts=lattice.min_counts.table,
        min_lift=wanted.min_lift.as_integer_ratio() if wanted.min_lift else None,
        sides=[(each.side, each.holding(session, lattice.itemsets)) for each in wanted.constraints],
    )


def find_redundant(session: Session, lattice: Lattice, rules: Table) -> Table:
    """`itemset, consequent, is_redundant`, with a row for every rule."""
    by_size: list[Table] = []
    for size, links in lattice.links.items():
        below = by_size[-1] if by_size else None
        by_size.append(
            session.table("mining/rules:redundancy", rules=rules, links=links, below=below, size=size)
        )
    return union(by_size)
