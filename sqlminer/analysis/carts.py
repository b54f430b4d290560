"""Turns one cart, or a table of them, into lines with the items that the run mined."""

from collections.abc import Sequence

from sqlminer.analysis.rereading import READING
from sqlminer.analysis.segments import require_segment
from sqlminer.errors import InputError
from sqlminer.items import find_items, similar_items
from sqlminer.names import listing
from sqlminer.options import Options
from sqlminer.results.stored import Record, Stored
from sqlminer.sources import opened, read_lines
from sqlminer.sources.files import absolute, is_file
from sqlminer.steps.relations import Relation, Table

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
    mined, warnings = stored.options, []
    # After a roll-up, names that were found are groups already.
    if "group" in mined or ("roll_up" in mined and unknown):
        try:
            named, unknown = _with_groups(stored, names, named)
        except InputError as error:
            warnings.append(f"The articles' groups were not added; name them in the cart. {error}")
    if unknown:
        step = similar_items(session, stored.table("items"), unknown[0])
        warnings.append(f"No mined basket holds {listing(unknown)}; left out of the cart. {step}")
    return session.subquery("recommend/one_cart", named=named, segment=chosen), warnings


def _with_groups(stored: Stored, names: Sequence[str], named: Table) -> tuple[Table, list[str]]:
    """As `find_items`, with the groups that the run's catalog gives the named articles."""
    session, mined = stored.session, stored.options
    if "catalog" not in mined or len(mined.get("item", ())) != 1:
        raise InputError("That needs a run with a named --catalog and an item key of one column.")
    given = session.table_of({"name": "VARCHAR"}, [[name] for name in names])
    articles = session.table("recommend/articles", names=given, named=named, column=mined["item"][0])
    options = {name: mined.get(name) for name in ("item", "catalog", "roll_up", "group")}
    options |= {"source": articles, "basket": "cart_entry", "layout": "transaction"}
    lines = read_lines(session, Options.read(options)).relation
    found = session.table("recommend/with_groups", named=named, lines=lines, items=stored.table("items"))
    return found, [name for (name,) in session.tuples("items/unknown", names=given, named=found)]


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
        return session.subquery("recommend/in_segment", lines=lines.relation, segment=chosen), lines.warnings
    return lines.relation, lines.warnings
