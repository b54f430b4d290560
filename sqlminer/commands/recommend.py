"""`sqlminer recommend`."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Annotated, Any, Unpack

from sqlminer.checks import as_text, name_or_frame
from sqlminer.commands.answers import Answer, Block, Column, Grid, Listing, counted
from sqlminer.commands.declaration import Db, Into, Limit, Parameter, Segment, Shared, command
from sqlminer.errors import InputError
from sqlminer.options import DEFAULT_SCHEMA, ReadingOptions
from sqlminer.reading import Plan, read_again
from sqlminer.results.carts import cart_lines
from sqlminer.results.offers import Recommender, rank_offers
from sqlminer.results.stored import Stored, open_results
from sqlminer.session import Row
from sqlminer.steps.relations import Relation, Table

EXAMPLES = """
sqlminer recommend --db shop.duckdb --cart Spaghetti --cart Parmesan
sqlminer recommend --db shop.duckdb --customer 4711
sqlminer recommend --db shop.duckdb --carts open_orders --limit 3
"""
# The carts are the source, and the run has settled what an item is.
_NOT_FOR_CARTS = (
    "source",
    "query",
    "roll_up",
    "group",
    "exclude",
    "bins",
    "edges",
    "label",
    "value",
    "time",
    "window",
    "shelf",
)
_FIRST_ROWS = 10
_COLUMNS: list[Column] = [
    ("segment", "segment", ""),
    ("cart", "basket", ""),
    ("rank", "rank", "d"),
    ("item", "label", ""),
    ("score", "score", ".3f"),
    ("reason", "reason", ""),
    ("because of", "because_label", ""),
]
_NOTHING = "Nothing to offer within the run's thresholds. A run without any has offers for every cart."


@command()
def recommend(
    db: Db,
    cart: Annotated[
        Any, Parameter("ITEM", "A key or label in the cart; repeatable.", as_text, is_repeatable=True)
    ] = None,
    *,
    customer: Annotated[
        Any, Parameter("ID|COL", "A customer's id; with --carts, the column of those.", as_text)
    ] = None,
    segment: Segment = None,
    limit: Limit = 10,
    into: Into = DEFAULT_SCHEMA,
    **_: Unpack[Shared],
) -> Listing:
    """Rank the items to offer with a cart, to a customer, or for each cart of a table.

    The likeliest purchase comes first, and each offer has its reason.
    """
    if cart is None and customer is None:
        raise InputError("Give --cart, --customer or --carts.")
    with open_results(db, into) as stored:
        session, recommender = stored.session, Recommender.of(stored)
        chosen = stored.find_segment(segment, is_required=True)
        lines, warnings = cart_lines(stored, _known(stored, recommender), cart or (), customer)
        if customer is None:
            recommender = replace(recommender, purchases=None)
        elif not recommender.purchases:
            warnings.append(
                "These results hold no purchases, so the customer is left out. Mine again with --customer, "
                "and without --min-confidence, --min-lift, --antecedent or --consequent."
            )
        elif not session.rows("commands/recommend:is_customer", [customer], purchases=recommender.purchases):
            warnings.append(f"No purchases of the customer {customer} are known.")
        ranked = rank_offers(session, recommender, _in_segment(stored, lines, chosen), limit).ranked
        offers = _explained(stored, ranked)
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
        recommender = Recommender.of(stored)
        ranked, coded, as_text = rank_offers(
            session, recommender, _in_segment(stored, lines.relation, chosen), limit
        )
        known = _known(stored, recommender)
        totals = session.row(
            "commands/recommend:totals", lines=coded, ranked=ranked, known=known, as_text=as_text
        )
        warnings = stored.warnings + lines.warnings
        if totals["unknown_lines"]:
            where = "no mined basket of their segment" if stored.extras.segmented else "no mined basket"
            warnings.append(
                f"{totals['unknown_lines']:,} of {totals['lines']:,} cart items, such as "
                f"{totals['unknown_item']}, are in {where}; they were left out."
            )
        if recommender.purchases and lines.has_customers:
            customers = session.row(
                "commands/recommend:customers", lines=coded, purchases=recommender.purchases
            )
            if 2 * customers["known"] < customers["named"]:
                warnings.append(
                    f"Only {customers['known']:,} of the carts' {counted(customers['named'], 'customer')} "
                    "are known. Check that their ids are those of the mined orders."
                )
        first = _explained(stored, ranked, _FIRST_ROWS)
        stored.add("recommendations", session.subquery("commands/recommend:recommendations", ranked=ranked))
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


def _known(stored: Stored, recommender: Recommender) -> Relation:
    return stored.session.subquery(
        "commands/recommend:known", items=stored.table("items"), articles=recommender.articles
    )


def _explained(stored: Stored, ranked: Table, limit: int | None = None) -> list[Row]:
    return stored.session.rows(
        "commands/recommend:explained", ranked=ranked, stored_rules=stored.table("stored_rules"), limit=limit
    )
