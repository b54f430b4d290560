"""Turns the names in one cart into lines with the items that the run mined."""

from collections.abc import Sequence

from sqlminer.errors import InputError
from sqlminer.items import find_items, similar_items, table_of_names, unknown_names
from sqlminer.names import listing
from sqlminer.options import ReadingOptions
from sqlminer.reading import read_lines
from sqlminer.results.stored import Stored
from sqlminer.steps.relations import Relation, Table


def cart_lines(
    stored: Stored, known: Relation, names: Sequence[str], customer: str | None
) -> tuple[Relation, list[str]]:
    """The cart's lines, and warnings. `known` has the items that may be named."""
    session, mined, warnings = stored.session, stored.options.reading, []
    named, unknown = find_items(session, known, names or [""])  # a table of names needs a row
    if not names:
        unknown = []
    # After a roll-up, names that were found are groups already.
    elif mined.group or (mined.roll_up and unknown):
        try:
            named, unknown = _with_groups(stored, names, named)
        except InputError as error:
            warnings.append(f"The articles' groups were not added; name them in the cart. {error}")
    if unknown:
        advice = similar_items(session, known, unknown[0])
        warnings.append(f"No mined basket holds {listing(unknown)}; left out of the cart. {advice}")
    return session.table("commands/recommend:one_cart", [customer], named=named), warnings


def _with_groups(stored: Stored, names: Sequence[str], named: Table) -> tuple[Table, list[str]]:
    """As `find_items`, with the groups that the run's catalog gives the named articles."""
    session, mined = stored.session, stored.options.reading
    if not mined.catalog or len(mined.item) != 1:
        raise InputError("That needs a run with a named --catalog and an item key of one column.")
    given = table_of_names(session, names)
    options = ReadingOptions(
        source=session.table("commands/recommend:articles", names=given, named=named, column=mined.item[0]),
        layout="transaction",
        basket=("cart_entry",),
        item=mined.item,
        from_=mined.from_,
        catalog=mined.catalog,
        roll_up=mined.roll_up,
        group=mined.group,
        shelf="none",
    )
    lines = read_lines(session, options, stored.schema).relation
    found = session.table(
        "commands/recommend:with_groups", named=named, lines=lines, items=stored.table("items")
    )
    return found, unknown_names(session, given, found)
