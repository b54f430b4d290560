"""What a run tells its caller."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil

from sqlminer.mining.baskets import LONG_BASKET, SAFE_COUNT, Census
from sqlminer.mining.job import Mined
from sqlminer.names import listing
from sqlminer.options import DEFAULT_TOP
from sqlminer.results.stored import Record
from sqlminer.session import Session
from sqlminer.sources import Lines

_NEARLY_ALL = 0.8
_ENOUGH_BASKETS = 50


@dataclass(frozen=True)
class Summary:
    source: str
    basket: list[str]
    item: list[str]
    into: str
    baskets: int
    min_count: int
    min_confidence: float
    top: int | None
    itemsets: int
    rules: int
    seconds: float
    strategy: str
    passes: float
    approximate: bool
    segments: int | None
    audit: dict[str, int]
    levels: list[Record]
    notes: list[str]
    warnings: list[str]
    hint: str | None
    """What to try when there are no rules."""


def summarise(session: Session, lines: Lines, mined: Mined, seconds: float) -> Summary:
    options, minimums = lines.options, mined.lattice.minimums
    levels = session.engine.table(options.into, "levels")
    return Summary(
        source=lines.source,
        basket=list(options.basket),
        item=list(options.item),
        into=options.into,
        baskets=mined.census.baskets,
        min_count=minimums.lowest,
        min_confidence=float(options.min_confidence),
        top=options.wanted_rules,
        itemsets=mined.itemsets.rows,
        rules=mined.rules.rows,
        seconds=round(seconds, 3),
        strategy=mined.strategy,
        passes=mined.passes,
        approximate=options.sample is not None,
        segments=mined.census.sizes.rows if options.by else None,
        audit=lines.audited(session),
        levels=sorted(session.read(levels), key=lambda level: level["size"]),
        notes=lines.notes,
        warnings=lines.warnings + list(_warnings(session, lines, mined)),
        hint=None if mined.rules.rows else _hint(lines, mined),
    )


def everywhere(session: Session, lines: Lines, census: Census) -> dict[str, float]:
    """The labels and supports of the items that nearly every basket holds."""
    items = session.subquery("items/labelled", counts=census.counts, labels=lines.labels)
    rows = session.tuples(
        "items/everywhere",
        items=items,
        segmented=bool(lines.options.by),
        least=ceil(_NEARLY_ALL * census.baskets),
    )
    return {label: count / census.baskets for label, count in rows}


def _warnings(session: Session, lines: Lines, mined: Mined) -> Iterator[str]:
    if raised := mined.lattice.minimums.raised_segments:
        yield (
            f"In {raised:,} small segments with baskets of over {LONG_BASKET} items, the minimum count was "
            f"raised to {SAFE_COUNT}; see the table segments. --min-count sets your own floor."
        )
    if lines.options.by and lines.options.wanted_rules and mined.rules.rows:
        tables = {"rules": mined.rules, "itemsets": mined.itemsets, "minimums": mined.lattice.minimums.table}
        (silent,) = session.first("results/silent_baskets", **tables)
        if silent > mined.census.baskets / 2:
            yield (
                "Small segments set the support for all, and the segments of "
                f"{silent / mined.census.baskets:.0%} of the baskets have no rule at it. "
                "Give --min-count, such as 20, to hear from the large ones."
            )
    if mined.fell_short:
        yield (
            f"A lower minimum count would pass a limit, so there are fewer than {DEFAULT_TOP:,} rules. Some "
            "baskets share very many items; --max-length lets the count go lower."
        )
    if share := lines.options.sample:
        yield (
            f"This is an approximate preview on {100 * float(share):.4g}% of the baskets. All counts are the "
            "sample's, and rules near a threshold may be missing or extra. Leave out --sample to be exact."
        )
    if mined.census.baskets >= _ENOUGH_BASKETS and (common := everywhere(session, lines, mined.census)):
        names = listing(f"{label} ({support:.0%})" for label, support in common.items())
        yield f"In nearly every basket: {names}. Such items fill the rules with noise; --exclude drops one."


def _hint(lines: Lines, mined: Mined) -> str:
    options, lowest = lines.options, mined.lattice.minimums.lowest
    if not mined.census.baskets:
        return "The source is empty."
    if options.max_length == 1:
        return "A rule needs two items. Raise --max-length."
    if mined.lattice.levels[1].rows:
        lift = " or --min-lift" if options.min_lift else ""
        return f"Some items sell together, but no rule is strong enough. Lower --min-confidence{lift}."
    if options.antecedent or options.consequent:
        return f"The items asked for share fewer than {lowest:,} baskets with any other. Lower the threshold."
    if lowest > 2:
        return (
            f"No two items share {lowest:,} baskets. Lower the threshold, or leave it out to have one found."
        )
    return "Hardly any items share a basket. Check that --basket names the order and not the line."
