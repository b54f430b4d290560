"""Recounts the stored rules on other data, or on the latest baskets."""

from dataclasses import replace
from datetime import datetime
from fractions import Fraction
from math import ceil

from sqlminer.errors import InputError
from sqlminer.mining.baskets import CodedLines, Totals, count_totals, encode, gather
from sqlminer.mining.recount import recount
from sqlminer.mining.thresholds import Threshold, simplified
from sqlminer.reading import Lines, read_again
from sqlminer.results.offers import mixed_keys
from sqlminer.results.stored import Stored
from sqlminer.session import Session
from sqlminer.steps.relations import Table

_LATEST_PERCENT = 15


def recount_rules(stored: Stored, lines: Lines) -> tuple[Table, int]:
    """The rows of the table `evaluation`, and the number of baskets."""
    session, itemsets, options = stored.session, stored.table("itemsets"), stored.options.mining
    as_text = mixed_keys(session, lines.relation, stored.table("items"))
    coded = encode(session, lines)
    baskets = gather(session, coded)
    totals = count_totals(session, coded, baskets)
    if not totals.baskets:
        raise InputError(
            f"No basket of {lines.source} passes the filters. Those of the run hold here too, "
            "unless you give others, such as --where true."
        )
    given = session.table(
        "commands/evaluate:itemsets",
        itemsets=itemsets,
        segment_names=coded.segment_names,
        as_text=as_text,
    )
    item_counts = session.table("commands/evaluate:item_counts", counts=totals.item_counts, as_text=as_text)
    evaluation = session.table(
        "commands/evaluate:evaluation",
        rules=stored.table("rules"),
        itemsets=itemsets,
        given=given,
        counts=recount(session, given, baskets, replace(totals, item_counts=item_counts), coded.highest_code),
        min_counts=_min_counts(stored, coded, totals, as_text),
        min_confidence=simplified(options.rule_confidence, totals.baskets).as_integer_ratio(),
        min_lift=options.min_lift.as_integer_ratio() if options.min_lift else None,
    )
    return evaluation, totals.baskets


def _min_counts(stored: Stored, coded: CodedLines, totals: Totals, as_text: list[str]) -> Table:
    session = stored.session
    if not (coded.segment_names and stored.options.mining.is_automatic):
        return totals.min_counts(session, _threshold(stored)).table
    return session.table(
        "commands/evaluate:scaled_min_counts",
        segments=totals.segments,
        segment_names=coded.segment_names,
        mined=stored.table("segments"),
        as_text=as_text,
    )


def _threshold(stored: Stored) -> Threshold:
    """The run's threshold as a support, so that it carries over to data of another size."""
    options, run = stored.options.mining, stored.run
    asked = Threshold.asked_for(options, stored.extras.segmented)
    if stored.extras.segmented:
        lowest = stored.session.rows("commands/evaluate:lowest_support", segments=stored.table("segments"))
        if not options.top or not lowest:
            return asked
        return replace(
            asked, support=min(Fraction(lowest[0]["min_count"], lowest[0]["baskets"]), Fraction(1))
        )
    if asked.support and ceil(asked.support * run["baskets"]) == run["min_count"]:
        return Threshold(1, asked.support)
    return Threshold(1, min(Fraction(run["min_count"], max(run["baskets"], 1)), Fraction(1)))


def split_by_time(session: Session, lines: Lines) -> tuple[Lines, Lines, datetime]:
    """The earlier baskets, the latest ones, and the time between them."""
    cut = session.table("commands/evaluate:cut", lines=lines.relation, percent=_LATEST_PERCENT)
    later = session.table("commands/evaluate:later_baskets", lines=lines.relation, cut=cut)
    if not later.rows:
        raise InputError(
            f"The times in {lines.source} set no latest baskets apart. Check --time, or name other data with "
            "--source or --where."
        )
    return (
        _part(session, lines, later, False),
        _part(session, lines, later, True),
        session.read(cut)[0]["time"],
    )


def read_mined(stored: Stored) -> Lines | None:
    """The run's own lines, unless they are gone or have changed."""
    try:
        stored.require_source()
        lines = read_again(stored.session, stored.plan, {}, stored.schema, keep_filters=True)
    except InputError:
        return None
    baskets = stored.session.row("commands/evaluate:basket_count", lines=lines.relation)["baskets"]
    return lines if baskets == stored.run["baskets"] else None


def without_baskets_of(session: Session, mined: Lines, other: Lines) -> tuple[Lines, int]:
    """The mined lines less the baskets that the other data has too, and the number of those."""
    seen = session.table("commands/evaluate:seen_baskets", mined=mined.relation, lines=other.relation)
    return _part(session, mined, seen, False) if seen.rows else mined, seen.rows


def _part(session: Session, lines: Lines, baskets: Table, is_inside: bool) -> Lines:
    rows = session.table(
        "commands/evaluate:one_side", lines=lines.relation, baskets=baskets, is_inside=is_inside
    )
    return replace(lines, relation=rows)
