"""What a run tells its caller."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil

from sqlminer.mining.baskets import Totals
from sqlminer.mining.job import Mined
from sqlminer.mining.thresholds import LONG_BASKET, SAFE_COUNT
from sqlminer.names import listing
from sqlminer.options import Options
from sqlminer.reading import Lines
from sqlminer.results.advice import why_no_rules
from sqlminer.session import Row, Session

_NEARLY_ALL = 0.8
_ENOUGH_BASKETS = 50
_WORTH_A_WARNING = 0.05  # the share of copied orders


@dataclass(frozen=True)
class Summary:
    source: str
    basket: list[str]
    item: list[str]
    into: str
    baskets: int
    min_count: int
    min_confidence: float
    max_length: int | None
    top: int | None
    is_automatic: bool
    """The run chose `min_count` and `max_length`."""
    findings: int
    itemsets: int
    rules: int
    items: int
    items_with_partners: int
    has_fallback: bool
    """The other items have offers too."""
    seconds: float
    strategy: str
    passes: float
    approximate: bool
    segments: int | None
    audit: dict[str, int]
    levels: list[Row]
    notes: list[str]
    warnings: list[str]
    hint: str | None
    """What to try when there are no rules."""


def summarise(session: Session, options: Options, lines: Lines, mined: Mined, seconds: float) -> Summary:
    mining, min_count = options.mining, mined.lattice.min_counts.lowest
    levels = session.read(session.engine.table(options.output.into, "levels"))
    hint = why_no_rules(mining, mined.totals.baskets, min_count, has_pairs=mined.lattice.levels[1].rows > 0)
    return Summary(
        source=lines.source,
        basket=list(options.reading.basket),
        item=list(options.reading.item),
        into=options.output.into,
        baskets=mined.totals.baskets,
        min_count=min_count,
        min_confidence=float(mining.rule_confidence),
        max_length=mined.lattice.min_counts.max_length,
        top=mining.top,
        is_automatic=mining.is_automatic,
        findings=mined.findings.table.rows,
        itemsets=mined.itemsets.rows,
        rules=mined.rules.rows,
        items=mined.totals.item_counts.rows,
        items_with_partners=session.row("offers/model:covered", partners=mined.partners.table)["items"],
        has_fallback=mined.partners.has_fallback,
        seconds=round(seconds, 3),
        strategy=mining.strategy or "apriori",
        passes=mined.passes,
        approximate=mining.sample is not None,
        segments=mined.totals.segments.rows if options.reading.by else None,
        audit=lines.audited(session),
        levels=sorted(levels, key=lambda level: level["size"]),
        notes=lines.notes,
        warnings=[*lines.warnings, *_warnings(session, options, lines, mined)],
        hint=None if mined.rules.rows else hint,
    )


def in_nearly_every_basket(session: Session, lines: Lines, totals: Totals) -> dict[str, float]:
    """The labels and supports of such items."""
    rows = session.rows(
        "items:everywhere",
        items=session.subquery("items:labelled", counts=totals.item_counts, labels=lines.labels),
        segments=totals.segments.rows,
        least=ceil(_NEARLY_ALL * totals.baskets),
    )
    return {row["label"]: row["baskets"] / totals.baskets for row in rows}


def _warnings(session: Session, options: Options, lines: Lines, mined: Mined) -> Iterator[str]:
    baskets, min_counts = mined.totals.baskets, mined.lattice.min_counts
    if min_counts.raised_segments:
        yield (
            f"In {min_counts.raised_segments:,} small segments with baskets of over {LONG_BASKET} items, "
            f"the minimum count was raised to {SAFE_COUNT}; see the table segments. --min-count sets your "
            "own floor."
        )
    if options.reading.by and options.mining.top and mined.rules.rows:
        tables = {"rules": mined.rules, "itemsets": mined.itemsets, "min_counts": min_counts.table}
        without_rules = session.row("mining/thresholds:baskets_without_rules", **tables)["baskets"]
        if without_rules > baskets / 2:
            yield (
                f"Small segments set the support for all, and the segments of {without_rules / baskets:.0%} "
                "of the baskets have no rule at it. Leave out --top to hear from the large ones."
            )
    items = session.subquery("items:labelled", counts=mined.findings.item_counts, labels=lines.labels)
    if charges := [row["label"] for row in session.rows("items:charges", items=items)]:
        yield (
            f"These look like charges and not purchases: {listing(charges)}. Findings with them come last; "
            "--exclude drops them from the rules too."
        )
    if mined.buyers and mined.buyers.placeholder:
        yield (
            f"The customer {mined.buyers.placeholder} has over half of the baskets, so it is taken for a "
            "default entry, and its baskets for those of unknown customers."
        )
    if mined.copies.share >= _WORTH_A_WARNING:
        where = " in some segments" if mined.copies.clear_segments else ""
        yield (
            f"About {mined.copies.share:.0%} of the orders{where} occur more than once with just the same "
            "items. The findings allow for that, and the counts do not. Check that none were loaded again "
            "under new ids."
        )
    if share := options.mining.sample:
        yield (
            f"This is an approximate preview on {100 * float(share):.4g}% of the baskets. All counts are the "
            "sample's, and rules near a threshold may be missing or extra. Leave out --sample to be exact."
        )
    if baskets >= _ENOUGH_BASKETS and (common := in_nearly_every_basket(session, lines, mined.totals)):
        names = listing(f"{label} ({support:.0%})" for label, support in common.items())
        yield f"In nearly every basket: {names}. Such items fill the rules with noise; --exclude drops one."
