"""Turns one cart, or a table of them, into lines with the items that the run mined."""

from collections.abc import Sequence

from sqlminer.analysis.rereading import READING
from sqlminer.analysis.segments import require_segment
from sqlminer.items import find_items
from sqlminer.names import listing
from sqlminer.options import Options
from sqlminer.results.stored import Record, Stored
from sqlminer.session import Relation
from sqlminer.sources import opened, read_lines
from sqlminer.sources.files import absolute, is_file

# These say what an item and a segment are, so they hold for any carts.
_MEANING = ("catalog", "roll_up", "group", "by", "exclude", "bins", "edges")
# These describe the mined source and what was left out of it. Other carts need not have their columns.
_READING = tuple(name for name in READING if name not in (*_MEANING, "source", "query", "label", "value"))
CART_OPTIONS = (*_READING, "catalog", "by")


def one_cart(stored: Stored, names: Sequence[str], segment: str | None) -> tuple[Relation, list[str]]:
    """The cart's lines, and warnings."""
    session = stored.session
    chosen = require_segment(stored, segment) if stored.segmented or segment is not None else None
    named, unknown = find_items(session, stored.table("items"), names)
    warnings = [f"No mined basket holds {listing(unknown)}; left out of the cart."] if unknown else []
    return session.inline("recommend/one_cart", named=named, segment=chosen), warnings


def table_of_carts(stored: Stored, given: Record, segment: str | None) -> tuple[Relation, list[str]]:
    """The carts' lines, and warnings. `given` are options of a run, with the carts as the source."""
    session, mined = stored.session, stored.options
    chosen = None if segment is None else require_segment(stored, segment)
    source = given["source"]
    name = absolute(source) if is_file(source) else source
    is_mined = isinstance(name, str) and name.lower() == mined.get("source", "").lower()
    options = {name: mined[name] for name in (*_MEANING, *_READING * is_mined) if name in mined}
    if not is_mined:
        with opened(session, Options.read(given)) as (_, carts):
            columns = {name.lower() for name in carts.columns}
        for name in ("basket", "item", "quantity"):
            wanted = [mined[name]] if isinstance(mined.get(name), str) else mined.get(name)
            if wanted and all(column.lower() in columns for column in wanted):
                options[name] = mined[name]
    options |= given
    if chosen:
        options.pop("by", None)
    lines = read_lines(session, Options.read(options))
    if chosen:
        return session.inline("recommend/in_segment", lines=lines.relation, segment=chosen), lines.warnings
    return lines.relation, lines.warnings
