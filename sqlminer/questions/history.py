"""What each customer has bought, and when."""

from dataclasses import dataclass

from sqlminer.errors import InputError
from sqlminer.mining.baskets import CodedLines, encode
from sqlminer.mining.customers import fewest_baskets_of_a_placeholder
from sqlminer.mining.significance import FEWEST_CUSTOMERS
from sqlminer.names import listing
from sqlminer.reading import Lines
from sqlminer.session import Session
from sqlminer.steps.relations import Table

# Pairs of one customer's baskets grow with their square.
_MOST_BASKETS, _OVER_MEDIAN = 1000, 20


@dataclass(frozen=True)
class History:
    coded: CodedLines
    all_baskets: Table
    baskets: Table
    """Those of known customers."""
    purchases: Table
    items: Table
    """Those that enough customers buy."""
    notes: list[str]

    def note_limit(self, searched: Table, most_items: int) -> None:
        if searched.rows == most_items < self.items.rows:
            self.notes.append(
                f"Pairs were sought among the {most_items:,} likeliest of {self.items.rows:,} items."
            )


def read_history(session: Session, lines: Lines, needs_times: bool = False) -> History:
    if not lines.has_customers:
        raise InputError(
            "This needs to know who bought each basket. Name the column of customers with --customer."
        )
    if needs_times and not lines.has_times:
        raise InputError(
            "This needs to know when each basket was bought. Name the column of times with --time."
        )
    coded = encode(session, lines)
    session = session.with_context(most_baskets=_MOST_BASKETS)
    all_baskets = session.table("mining/customers:named", lines=coded.relation, has_times=lines.has_times)
    placeholders = session.table(
        "questions/history:placeholders",
        baskets=all_baskets,
        surely_from=fewest_baskets_of_a_placeholder(all_baskets.rows),
        suspect_from=min(_MOST_BASKETS + 1, fewest_baskets_of_a_placeholder(all_baskets.rows // 10)),
        over_median=_OVER_MEDIAN,
    )
    if placeholders.rows:
        named = listing(
            sorted(f"{row['customer']} ({row['baskets']:,} baskets)" for row in session.read(placeholders))
        )
        lines.warnings.append(
            f"Left out as default entries, with too many baskets for one customer: {named}."
        )
    baskets = session.table(
        "questions/history:baskets", baskets=all_baskets, placeholders=placeholders, needs_times=needs_times
    )
    if not baskets.rows:
        needed = (
            "both a customer and a time. Check --customer and --time"
            if needs_times
            else "a customer. Check --customer"
        )
        raise InputError(f"No basket of {lines.source} has {needed}.")
    if unused := all_baskets.rows - baskets.rows:
        lines.notes.append(
            f"{unused:,} of {all_baskets.rows:,} baskets are left out: they lack a "
            f"customer{' or a time' * needs_times}, or are not among a customer's latest {_MOST_BASKETS:,}."
        )
    purchases = session.table(
        "questions/history:purchases", lines=coded.relation, codes=coded.codes, baskets=baskets
    )
    counts = session.subquery("questions/history:item_counts", purchases=purchases, codes=coded.codes)
    items = session.table(
        "questions/history:items",
        items=session.subquery("items:labelled", counts=counts, labels=lines.labels),
        purchases=purchases,
        fewest_customers=FEWEST_CUSTOMERS,
    )
    return History(coded, all_baskets, baskets, purchases, items, lines.notes)
