"""From lines to baskets of item codes, and the totals that thresholds are measured against."""

from dataclasses import dataclass
from fractions import Fraction
from math import ceil

from sqlminer.mining.thresholds import MinCounts, Threshold, min_counts_for
from sqlminer.reading import Lines
from sqlminer.session import Session
from sqlminer.steps.relations import Relation, Table, union

# Gathering lines into lists cannot spill to disk. This much memory is allowed for each line.
_BYTES_PER_LINE = 100


@dataclass(frozen=True)
class CodedLines:
    """The lines, with an integer code for each item. Under --by, the segments are numbered too."""

    relation: Relation
    codes: Table
    line_count: int
    segment_names: Table | None

    @property
    def highest_code(self) -> int:
        return self.codes.rows


@dataclass(frozen=True)
class Totals:
    """Of some baskets: how many there are, how many in each segment, and how many hold each item."""

    baskets: int
    segments: Table
    item_counts: Table

    def min_counts(self, session: Session, threshold: Threshold | MinCounts) -> MinCounts:
        return min_counts_for(session, self.segments, self.baskets, threshold)


def encode(session: Session, lines: Lines, sample: Fraction | None = None) -> CodedLines:
    relation, names = lines.relation, None
    if sample:
        relation = session.table("mining/baskets:sample", lines=relation, millionths=ceil(sample * 10**6))
    if lines.plan.options.by:
        names = session.table("mining/baskets:segment_names", lines=relation)
        relation = session.subquery("mining/baskets:with_segment_no", lines=relation, segment_names=names)
    codes = session.table("mining/baskets:codes", lines=relation)
    return CodedLines(relation, codes, session.row("mining/baskets:line_count", codes=codes)["lines"], names)


def slices_for(session: Session, needed_bytes: float) -> int:
    """Into how many statements to cut work that would take this much memory at once."""
    return max(1, ceil(needed_bytes / session.engine.memory_per_statement()))


def slices_to_gather(session: Session, coded: CodedLines, parts: int = 1) -> int:
    return slices_for(session, coded.line_count / parts * _BYTES_PER_LINE)


def part_of(session: Session, lines: Relation, part: int, parts: int) -> Relation:
    """The lines of one of `parts` disjoint sets of baskets."""
    if parts == 1:
        return lines
    return session.subquery("mining/baskets:part", lines=lines, part=part, parts=parts)


def gather(session: Session, coded: CodedLines, part: int = 0, parts: int = 1) -> Table:
    """`segment_no, items`: a row for each basket, of all baskets or of one part."""
    slices = slices_to_gather(session, coded, parts)
    sliced = (
        part_of(session, coded.relation, part + index * parts, parts * slices) for index in range(slices)
    )
    return union([session.table("mining/baskets:gather", lines=lines, codes=coded.codes) for lines in sliced])


def count_totals(session: Session, coded: CodedLines, baskets: Table) -> Totals:
    segments = session.table("mining/baskets:segment_totals", baskets=baskets)
    total = session.row("mining/baskets:grand_total", segments=segments)
    item_counts = session.table(
        "mining/baskets:item_counts",
        baskets=baskets,
        codes=coded.codes,
        has_repeats=total["lines"] != coded.line_count,
    )
    return Totals(total["baskets"], segments, item_counts)
