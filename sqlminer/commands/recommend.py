"""`sqlminer recommend`."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Annotated, Any

from sqlminer.checks import as_text, name_or_frame
from sqlminer.commands.answers import Answer, Block, Column, Grid, Listing, counted
from sqlminer.commands.declaration import Db, Into, Limit, Parameter, Segment, command
from sqlminer.options import DEFAULT_SCHEMA, ReadingOptions
from sqlminer.reading import Plan, read_again
from sqlminer.results.carts import cart_lines
from sqlminer.results.offers import rank_offers
from sqlminer.results.stored import Stored, open_results
from sqlminer.session import Row
from sqlminer.steps.relations import Relation, Table

EXAMPLES = """
sqlminer recommend --db shop.duckdb --cart Spaghetti --cart Parmesan
sqlminer recommend --db shop.duckdb --carts open_orders --limit 3
"""
# The carts are the source, and the run has settled what an item is.
_NOT_FOR_CARTS = ("source", "query", "roll_up", "group", "exclude", "bins", "edges", "label", "value")
_FIRST_ROWS = 10
_COLUMNS: list[Column] = [
    ("segment", "segment", ""),
    ("cart", "basket", ""),
    ("rank", "rank", "d"),
    ("item", "label", ""),
    ("confidence", "confidence", ".0%"),
    ("lift", "lift", ",.2f"),
    ("because", "rule", ""),
]
_NOTHING = "Nothing to offer: no rule adds to this cart. A lower --min-confidence in the run gives more."


@command()
def recommend(
    db: Db,
    cart: Annotated[
        Any, Parameter("ITEM", "A key or label in the cart; repeatable.", as_text, is_repeatable=True)
    ],
    *,
    segment: Segment = None,
    limit: Limit = 10,
    into: Into = DEFAULT_SCHEMA,
) -> Listing:
    """Rank the items to offer with a cart, or with each cart of a table.

    The best offer comes first, and each has the rule that explains it.
    """
    with open_results(db, into) as stored:
        if not cart:
            return Listing([], [_NOTHING], stored.warnings)
        chosen = stored.find_segment(segment, is_required=True)
        lines, warnings = cart_lines(stored, cart)
        offers = _explained(stored, rank_offers(stored, _in_segment(stored, lines, chosen), limit).ranked)
    for offer in offers:
        del offer["basket"]
    return Listing(offers, [Grid(offers, _COLUMNS) if offers else _NOTHING], stored.warnings + warnings)


@dataclass(frozen=True, kw_only=True)
class Recommended(Answer):
    """What `recommend_carts` stored. `served` carts got an offer; `first` are the table's first rows."""

    table: str
    carts: int
    served: int
    recommendations: int
    first: list[Row]
    notes: list[str]
    warnings: list[str]

    def display(self) -> Iterator[Block]:
        if self.first:
            yield Grid(self.first, _COLUMNS)
            yield ""
        yield (
            f"Stored {counted(self.recommendations, 'recommendation')} for {self.served:,} of "
            f"{counted(self.carts, 'cart')} in {self.table}."
        )


@command(options=[name for name in ReadingOptions.declared() if name not in _NOT_FOR_CARTS])
def recommend_carts(
    db: Db,
    carts: Annotated[
        Any, Parameter("NAME|FILE", "Many carts; fills the table recommendations.", name_or_frame)
    ],
    *,
    segment: Segment = None,
    limit: Limit = 10,
    into: Into = DEFAULT_SCHEMA,
    **options: Any,
) -> Recommended:
    """Store up to `limit` offers for every cart in the table `recommendations`.

    `carts` is a table, view, file or data frame. The options say how to read it, as they do for `mine`.
    """
    given = {name: value for name, value in options.items() if value is not None} | {"source": carts}
    with open_results(db, into, "write") as stored:
        session, plan = stored.session, stored.plan
        if "by" in given:
            stored.require_segments("--by")
        stored.prepare_to_add("recommendations")
        if chosen := stored.find_segment(segment):
            given.pop("by", None)
            plan = Plan(replace(plan.options, by=None))
        lines = read_again(session, plan, given, into, keep_filters=False)
        ranked, coded = rank_offers(stored, _in_segment(stored, lines.relation, chosen), limit)
        totals = session.row("commands/recommend:totals", carts=coded, recommendations=ranked)
        warnings = stored.warnings + lines.warnings
        if totals["unknown_lines"]:
            where = "no mined basket of their segment" if stored.extras.segmented else "no mined basket"
            warnings.append(
                f"{totals['unknown_lines']:,} of {totals['lines']:,} cart items, such as "
                f"{totals['unknown_item']}, are in {where}; they were left out."
            )
        first = _explained(stored, ranked, _FIRST_ROWS)
        stored.add("recommendations", ranked)
    return Recommended(
        table=f"{into}.recommendations",
        carts=totals["carts"],
        served=totals["served"],
        recommendations=ranked.rows,
        first=first,
        notes=lines.notes,
        warnings=warnings,
    )


def _in_segment(stored: Stored, lines: Relation, chosen: Table | None) -> Relation:
    return (
        stored.session.subquery("commands/recommend:into_segment", lines=lines, chosen=chosen)
        if chosen
        else lines
    )


def _explained(stored: Stored, recommendations: Relation, limit: int | None = None) -> list[Row]:
    return stored.session.rows(
        "commands/recommend:explained",
        recommendations=recommendations,
        items=stored.table("items"),
        rules=stored.table("rules"),
        limit=limit,
    )
