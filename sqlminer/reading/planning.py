"""Hands detection what it needs from a source: the first rows, and whether a basket id repeats."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlminer.reading.context import Reading
from sqlminer.reading.detect import (
    columns_to_look_at,
    counts_its_items,
    detect,
    may_be_lists,
    with_unique_ids,
)
from sqlminer.reading.detect_items import detect_items
from sqlminer.reading.plan import OrderLines, Plan
from sqlminer.reading.source import Source
from sqlminer.reading.storing import store, with_first_rows


@dataclass(frozen=True)
class OtherColumns:
    """The columns to keep beside those of the plan."""

    required: Sequence[str] = ()
    optional: Sequence[str] = ()
    """Kept unless they hold the items."""
    reserved: Sequence[str] = ()
    """Those of the required ones that cannot hold items."""
    properties: Sequence[str] = ()
    """Those of the required ones that describe articles."""
    raw: Sequence[str] = ()
    """Those that are stored as they were written."""


def make_plan(reading: Reading, source: Source, others: OtherColumns) -> tuple[Source, Plan]:
    """Order lines come back stored, so that a view or query is read once although it is measured too."""
    session, options = reading.session, reading.options
    if not session.reaches_files:
        options = replace(options, layout="transaction")
    is_costly = not (source.is_stored or source.is_file or source.is_frame)
    source = with_first_rows(reading, source, columns_to_look_at(source, options, is_costly))
    plan = detect(source, options, others.reserved)
    if isinstance(plan.layout, OrderLines):
        basket, item = plan.layout.basket, plan.layout.items
        keys = [*basket, *item, *plan.customer]
        kept = [*keys, *plan.time(options), *others.required, *others.optional]
        source = source.narrowed(basket, plan.time(options))
        source = store(reading, source, kept, [*keys, *others.properties], set(others.raw).difference(keys))
        if not options.layout and len(item) == 1 and source.kind(item[0]) == "text":
            source = with_first_rows(reading, source, [*basket, *item])
            if not options.basket and counts_its_items(source, plan):
                plan = detect_items(source, replace(options, item=item), "list", reserved=())
            elif may_be_lists(source, plan) and not session.rows(
                "reading/measure:repeated_id", source=source.relation, columns=basket
            ):
                plan = with_unique_ids(source, options, plan)
    reading.notes.extend(plan.notes)
    reading.warnings.extend(plan.warnings)
    return source, plan
