"""Finds the findings that differ between two sets of baskets."""

from dataclasses import replace
from typing import NamedTuple

from sqlminer.errors import InputError
from sqlminer.mining.baskets import CodedLines, encode
from sqlminer.mining.chance import count_by_class
from sqlminer.mining.job import Searched, search_findings
from sqlminer.mining.recount import recount
from sqlminer.options import Options
from sqlminer.reading import Lines
from sqlminer.session import Session
from sqlminer.steps.relations import Table

SIDES = ("before", "after")
_LONGEST = 8
# Up or down, and for each finding some ten sets that could as well have become one by luck.
_TESTS_PER_FINDING = 20
_HINT_OF_LIFT = 5


class Changes(NamedTuple):
    table: Table
    baskets: dict[str, int]
    findings: int
    """Those of either side."""


def find_changes(session: Session, lines: Lines, options: Options) -> Changes:
    """`lines` are marked with `is_before` and `is_after`."""
    coded, chosen = encode(session, lines), session.table("questions/compare:sides", marked=lines.marked)
    if both := session.row("questions/compare:both", sides=chosen)["baskets"]:
        lines.notes.append(f"{both:,} baskets meet both conditions, and count for --after alone.")
    sides = {side: _one_side(session, coded, chosen, side, both) for side in SIDES}
    found = {side: search_findings(session, lines, options, sides[side]) for side in SIDES}
    segments = {side: found[side].totals.segments for side in SIDES}
    if not session.table("questions/compare:shared_segments", **segments).rows:
        raise InputError(
            "Each segment is compared with itself, and none has baskets on both sides. Mine without --by."
        )
    findings = session.table(
        "questions/compare:findings", longest=_LONGEST, **{side: found[side].findings.table for side in SIDES}
    )
    session = session.with_context(log_tests=f"LN({_TESTS_PER_FINDING * max(findings.rows, 1)})")
    parts = session.table("questions/compare:parts", findings=findings)
    sets = session.table("questions/compare:sets", parts=parts)
    measured = {side: _measure(session, coded, found[side], sets) for side in SIDES}
    changed = session.table("questions/compare:changed", parts=parts, **measured)
    shared = {"findings": findings, "changed": changed}
    occurrences = {
        side: session.table(
            "questions/compare:occurrences", lines=sides[side].relation, buyers=found[side].buyers, **shared
        )
        for side in SIDES
    }
    table = session.table(
        "questions/compare:table",
        items=session.subquery(
            "items:labelled", counts=found["after"].totals.item_counts, labels=lines.labels
        ),
        has_customers=lines.has_customers,
        hint_of_lift=_HINT_OF_LIFT,
        segment_names=coded.segment_names,
        **occurrences,
        **shared,
    )
    return Changes(table, {side: found[side].totals.baskets for side in SIDES}, findings.rows)


def _one_side(session: Session, coded: CodedLines, chosen: Table, side: str, both: int) -> CodedLines:
    lines = session.table(
        "questions/compare:one_side", lines=coded.relation, sides=chosen, is_after=side == "after"
    )
    if not lines.rows:
        cause = "meets --before and not --after" if both and side == "before" else f"meets --{side}"
        raise InputError(f"No basket {cause}. Check it, and mind that the run's --where holds too.")
    return replace(coded, relation=lines)


def _measure(session: Session, coded: CodedLines, side: Searched, sets: Table) -> Table:
    items = session.table("questions/compare:all_items", counts=side.totals.item_counts)
    return session.table(
        "questions/compare:measured",
        sets=sets,
        codes=coded.codes,
        counts=recount(session, sets, side.baskets, side.totals, coded.highest_code),
        class_counts=count_by_class(session, side.baskets, items, side.findings.kits, coded.highest_code),
    )
