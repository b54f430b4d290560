"""`sqlminer profile`."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate
from math import ceil
from typing import Any

from sqlminer.commands.answers import Answer, Block, Column, Facts, Grid, audit_text
from sqlminer.commands.declaration import Db, command, data_and_options
from sqlminer.engines import open_engine
from sqlminer.mining.baskets import Totals, count_totals, encode, gather
from sqlminer.mining.counting import Counter, counter_for
from sqlminer.mining.levels import frequent_items
from sqlminer.mining.thresholds import Threshold
from sqlminer.names import listing
from sqlminer.options import ReadingOptions
from sqlminer.reading import Lines, read_lines, unchanging
from sqlminer.results.schema import Extras
from sqlminer.results.summary import in_nearly_every_basket
from sqlminer.session import Row, Session
from sqlminer.steps.relations import Table

EXAMPLES = """
sqlminer profile --db shop.duckdb
sqlminer profile --source orders.csv --min-support 0.01%
"""
_READING = [name for name in ReadingOptions.declared() if name not in ("by", "value", "time", "shelf")]
_SUPPORTS = [Fraction(first_digit, 10**digits) for digits in range(1, 7) for first_digit in (5, 2, 1)]
_LOWEST_SUPPORT = Fraction(1, 2000)
_PERCENTILES = {"median": 50, "p90": 90, "p99": 99, "longest": 100}
_COLUMNS: list[Column] = [
    ("support %", "percent", ".4g"),
    ("min count", "min_count", ",d"),
    ("frequent items", "items", ",d"),
    ("frequent pairs", "pairs", ",d"),
]


@dataclass(frozen=True, kw_only=True)
class Profile(Answer):
    source: str
    baskets: int
    items: int
    audit: dict[str, int]
    basket_lengths: dict[str, float]
    near_universal: dict[str, float]
    thresholds: list[Row]
    """`support, min_count, items, pairs`: what is frequent at each threshold."""
    notes: list[str]
    warnings: list[str]

    def display(self) -> Iterator[Block]:
        sizes = ", ".join(f"{name} {round(size, 1):,}" for name, size in self.basket_lengths.items())
        everywhere = listing(f"{label} ({share:.0%})" for label, share in self.near_universal.items())
        yield Facts(
            [
                ("Source", self.source),
                *(("", note) for note in self.notes),
                ("Lines", audit_text(self.audit)),
                ("Baskets", f"{self.baskets:,}"),
                ("Items", f"{self.items:,}"),
                ("Per basket", sizes or "none"),
                ("Nearly everywhere", everywhere or "no item"),
            ]
        )
        if self.thresholds:
            yield ""
            yield Grid([row | {"percent": 100 * row["support"]} for row in self.thresholds], _COLUMNS)


@command(options=[*_READING, "min_support", "threads", "memory_limit", "into"], is_job=True)
def profile(db: Db = None, **options: Any) -> Profile:
    """Size a job before running it.

    It counts baskets and items, and the frequent items and pairs at each threshold down to `min_support`.
    The other options say how to read the lines. Nothing is stored.
    """
    db, checked = data_and_options(db, options)
    with (
        open_engine(db, "read") as engine,
        Session(engine).with_context(**vars(Extras.of(checked.reading))) as session,
        engine.resources(checked.resources.threads, checked.resources.memory_limit),
        unchanging(session, checked.reading),
    ):
        lines = read_lines(session, checked.reading, checked.output.into)
        return _profile(session, lines, checked.mining.min_support)


def _profile(session: Session, lines: Lines, min_support: Fraction | None) -> Profile:
    coded = encode(session, lines)
    baskets = gather(session, coded)
    totals = count_totals(session, coded, baskets)
    return Profile(
        source=lines.source,
        baskets=totals.baskets,
        items=coded.codes.rows,
        audit=lines.audited(session),
        basket_lengths=_basket_sizes(session, baskets) if totals.baskets else {},
        near_universal=in_nearly_every_basket(session, lines, totals),
        thresholds=_thresholds(
            session, counter_for(session, baskets, coded.highest_code), totals, min_support
        ),
        notes=lines.notes,
        warnings=lines.warnings,
    )


def _basket_sizes(session: Session, baskets: Table) -> dict[str, float]:
    histogram = session.rows("commands/profile:basket_sizes", baskets=baskets)
    up_to = list(accumulate(row["baskets"] for row in histogram))
    mean = sum(row["size"] * row["baskets"] for row in histogram) / baskets.rows
    return {"mean": mean} | {
        name: histogram[bisect_left(up_to, baskets.rows * percent / 100)]["size"]
        for name, percent in _PERCENTILES.items()
    }


def _thresholds(session: Session, counter: Counter, totals: Totals, asked: Fraction | None) -> list[Row]:
    lowest = asked or _LOWEST_SUPPORT
    supports = [support for support in _SUPPORTS if support > lowest and support * totals.baskets > 1]
    if asked or lowest * totals.baskets > 1:
        supports.append(lowest)
    if not supports or not totals.baskets:
        return []
    min_counts = totals.min_counts(session, Threshold(1, supports[-1]))
    items = frequent_items(session, totals, min_counts)
    counts = {support: ceil(support * totals.baskets) for support in supports}
    of_items, of_pairs = (
        session.row("commands/profile:frequent", counts=level, min_counts=sorted(set(counts.values())))
        for level in (items, counter.pairs(items, min_counts.lowest))
    )
    return [
        {
            "support": float(support),
            "min_count": count,
            "items": of_items[f"from_{count}"],
            "pairs": of_pairs[f"from_{count}"],
        }
        for support, count in counts.items()
    ]
