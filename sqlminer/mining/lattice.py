"""The itemsets that a search has kept, level by level, and the links from each to its subsets."""

from dataclasses import dataclass, field, replace

from sqlminer.mining.thresholds import MinCounts
from sqlminer.session import Session
from sqlminer.steps.relations import Relation, Table, union


@dataclass(frozen=True)
class LevelCost:
    """`candidates` were counted; `pruned` were ruled out before that."""

    size: int
    candidates: int
    pruned: int
    seconds: float


@dataclass
class Lattice:
    """`levels[k - 1]` holds the itemsets of k items, and `links[k]` their subsets of k - 1 items."""

    min_counts: MinCounts
    levels: list[Table] = field(default_factory=list)
    links: dict[int, Table] = field(default_factory=dict)
    costs: list[LevelCost] = field(default_factory=list)

    @property
    def itemsets(self) -> Table:
        return union(self.levels)

    @property
    def all_links(self) -> Table:
        return union(list(self.links.values()))

    def add(self, session: Session, level: Table) -> None:
        size = len(self.levels) + 1
        if size > 1:
            self.links[size] = link(session, size, level, self.levels[-1], self.links)
        self.levels.append(level)

    def only_frequent(self, session: Session) -> "Lattice":
        """Without the itemsets that miss the minimum counts, as after these were raised. The links stay."""
        table = self.min_counts.table
        return replace(
            self,
            levels=[
                session.table("apriori/level:frequent", itemsets=level, min_counts=table)
                for level in self.levels
            ],
        )


def link(session: Session, size: int, level: Relation, below: Relation, links: dict[int, Table]) -> Table:
    """The links of a level, given those of all shorter levels."""
    shorter = {"below": below, "links": links[size - 1]} if size > 2 else {}
    return session.table("apriori/level:links", level=level, size=size, **shorter)
