"""`sqlminer recommend`."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Annotated, Any

import typer

from sqlminer.analysis.carts import CART_OPTIONS
from sqlminer.api.recommend import Offered, Recommended, offers_for, recommend_carts
from sqlminer.cli.parameters import Db, Into, Json, Limit, Segment, with_options
from sqlminer.cli.terminal import Column, counted, show, show_json, show_table, warn
from sqlminer.errors import InputError
from sqlminer.options import DEFAULT_SCHEMA, flag

_COLUMNS: Sequence[Column] = (
    ("segment", "segment", ""),
    ("cart", "basket", ""),
    ("rank", "rank", "d"),
    ("item", "label", ""),
    ("confidence", "confidence", ".0%"),
    ("lift", "lift", ",.2f"),
    ("because", "rule", ""),
)


@with_options(names=CART_OPTIONS)
def recommend(
    db: Db,
    cart: Annotated[
        list[str] | None,
        typer.Option("--cart", metavar="ITEM", help="A key or label in the cart; repeatable."),
    ] = None,
    carts: Annotated[
        str | None,
        typer.Option("--carts", metavar="NAME|FILE", help="Many carts; fills the table recommendations."),
    ] = None,
    segment: Segment = None,
    limit: Limit = 10,
    into: Into = DEFAULT_SCHEMA,
    json: Json = False,
    **given: Any,
) -> None:
    """Rank the items to offer with a cart, or with each cart of a table.

    \b
    Examples:
      sqlminer recommend --db shop.duckdb --cart Spaghetti --cart Parmesan
      sqlminer recommend --db shop.duckdb --carts open_orders --limit 3
    """
    if bool(cart) == (carts is not None):
        raise InputError("Give either one cart with --cart ITEM, or a table of them with --carts.")
    if carts is not None:
        _show_stored(recommend_carts(db, carts, into=into, segment=segment, limit=limit, **given), json)
    elif stray := [name for name, value in given.items() if value is not None]:
        raise InputError(f"{flag(stray[0])} says how to read --carts. Leave it out with --cart.")
    else:
        _show_offers(offers_for(db, cart, into, segment, limit), json)


def _show_offers(found: Offered, json: bool) -> None:
    warn(found.warnings)
    if json:
        show_json(found.offers)
    elif found.offers:
        show_table(found.offers, _COLUMNS)
    else:
        show("Nothing to offer: no rule adds to this cart. A lower --min-confidence in the run gives more.")


def _show_stored(stored: Recommended, json: bool) -> None:
    warn(stored.warnings)
    if json:
        show_json(asdict(stored))
        return
    show_table(stored.first, _COLUMNS)
    show(
        *[""] * bool(stored.first),
        f"Stored {counted(stored.recommendations, 'recommendation')} for {stored.served:,} of "
        f"{counted(stored.carts, 'cart')} in {stored.table}.",
    )
