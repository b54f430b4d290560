"""From lines to baskets of item codes, and the counts that thresholds are measured against."""

from dataclasses import dataclass
from fractions import Fraction
from math import ceil

from sqlminer.session import Session
from sqlminer.sources import Lines
from sqlminer.steps.relations import Relation, Table, union
from sqlminer.thresholds import simplified

# Gathering lines into lists cannot spill to disk. This much memory is allowed for each line.
_BYTES_PER_LINE = 100
# Under --by, a segment with a basket longer than this gets at least that minimum count.
LONG_BASKET, SAFE_COUNT = 10, 5


@dataclass(frozen=True)
class Coded:
    """The lines, with an integer code for each item."""

    lines: Relation
    codes: Table
    line_count: int
    segment_names: Table | None

    @property
    def segmented(self) -> bool:
        return self.segment_names is not None


@dataclass(frozen=True)
class Census:
    """Of some baskets: `sizes` has each segment's N, `counts` each item's count."""

    sizes: Table
    counts: Table
    baskets: int


@dataclass(frozen=True)
class Threshold:
    """What makes an itemset frequent. The stricter of the two holds."""

    count: int
    support: Fraction
    protect_tiny_segments: bool = False


@dataclass(frozen=True)
class Minimums:
    """A threshold as a count for each segment."""

    table: Table
    lowest: int
    raised_segments: int

    @classmethod
    def of(cls, session: Session, table: Table) -> "Minimums":
        return cls(table, *session.first("baskets/lowest_minimum", minimums=table))


def encode(session: Session, lines: Lines) -> Coded:
    relation, names = lines.relation, None
    if lines.options.sample:
        relation = session.table(
            "baskets/sample", lines=relation, millionths=ceil(lines.options.sample * 10**6)
        )
    if lines.options.by:
        names = session.table("baskets/segment_names", lines=relation)
        relation = session.subquery("baskets/segmented_lines", lines=relation, segment_names=names)
    codes = session.table("baskets/codes", lines=relation, segmented=names is not None)
    return Coded(relation, codes, session.first("baskets/line_count", codes=codes)[0], names)


def slices_for(session: Session, needed_bytes: float) -> int:
    """Into how many statements to cut work that would take this much memory at once."""
    return max(1, ceil(needed_bytes / session.engine.memory_per_statement()))


def slices_to_gather(session: Session, coded: Coded, parts: int = 1) -> int:
    return slices_for(session, coded.line_count / parts * _BYTES_PER_LINE)


def share(session: Session, lines: Relation, part: int, parts: int) -> Relation:
    """The lines of one of `parts` disjoint sets of baskets."""
    if parts == 1:
        return lines
    return session.subquery("baskets/share", lines=lines, part=part, parts=parts)


def gather(session: Session, coded: Coded, part: int = 0, parts: int = 1) -> list[Table]:
    """One row per basket, of all baskets or of one part, in as many tables as the memory calls for."""
    slices = slices_to_gather(session, coded, parts)
    return [
        session.table(
            "baskets/baskets",
            lines=share(session, coded.lines, part + index * parts, parts * slices),
            codes=coded.codes,
            segmented=coded.segmented,
        )
        for index in range(slices)
    ]


def take_census(session: Session, coded: Coded, baskets: Table) -> Census:
    sizes = session.table("baskets/sizes", baskets=baskets)
    total, distinct_lines = session.first("baskets/totals", sizes=sizes)
    repeats = distinct_lines != coded.line_count
    counts = session.table("baskets/item_counts", baskets=baskets, codes=coded.codes, repeats=repeats)
    return Census(sizes, counts, total)


def minimums_for(session: Session, sizes: Table, baskets: int, threshold: Threshold) -> Minimums:
    table = session.table(
        "baskets/minimums",
        sizes=sizes,
        count=threshold.count,
        support=simplified(threshold.support, baskets).as_integer_ratio(),
        long_basket=LONG_BASKET,
        safe_count=SAFE_COUNT if threshold.protect_tiny_segments else 1,
    )
    return Minimums.of(session, table)


def all_baskets(session: Session, coded: Coded) -> Table:
    return union(gather(session, coded))
