"""Hands detection what it needs from a source: the first rows, and whether a basket id repeats."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlminer.reading.context import Reading
from sqlminer.reading.detect import detect, may_be_lists, needs_first_rows, with_unique_ids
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


def make_plan(reading: Reading, source: Source, others: OtherColumns) -> tuple[Source, Plan]:
    """Order lines come back stored, so that a view or query is read once although it is measured too."""
    session, options = reading.session, reading.options
    if not session.reaches_files:
        options = replace(options, layout="transaction")
    if needs_first_rows(source, options):
        source = with_first_rows(reading, source, source.columns)
    plan = detect(source, options, others.reserved)
    if isinstance(plan.layout, OrderLines):
        basket, item = plan.layout.basket, plan.layout.items
        kept = [*basket, *item, *plan.customer, *plan.time(options), *others.required, *others.optional]
        source = store(reading, source, kept)
        if not options.layout and len(item) == 1 and source.kind(item[0]) == "text":
            source = with_first_rows(reading, source, [*basket, *item])
            repeated = "reading/measure:repeated_id"
            if may_be_lists(source, plan) and not session.rows(
                repeated, source=source.relation, columns=basket
            ):
                plan = with_unique_ids(source, options, plan)
    reading.notes.extend(plan.notes)
    reading.warnings.extend(plan.warnings)
    return source, plan
