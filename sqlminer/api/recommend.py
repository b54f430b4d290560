"""`sqlminer.recommend` and `sqlminer.recommend_carts`."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from sqlminer.analysis.carts import CART_OPTIONS, one_cart, table_of_carts
from sqlminer.analysis.recommend import explained, rank_offers
from sqlminer.errors import InputError
from sqlminer.options import DEFAULT_SCHEMA, item_name, repeated, require_known, whole_number
from sqlminer.results.schema import described
from sqlminer.results.stored import Record, Stored, open_results
from sqlminer.session import log
from sqlminer.steps.relations import select_all

_PREVIEW = 10


@dataclass(frozen=True)
class Offered:
    offers: list[Record]
    warnings: list[str]


@dataclass(frozen=True)
class Recommended:
    """What `recommend_carts` stored. `served` carts got an offer; `first` are the table's first rows."""

    table: str
    carts: int
    served: int
    recommendations: int
    first: list[Record]
    warnings: list[str]


def recommend(
    db: Any,
    cart: object | Iterable[object],
    *,
    into: str = DEFAULT_SCHEMA,
    segment: object = None,
    limit: int | None = 10,
) -> list[Record]:
    """The items to offer with a cart of keys or labels, best first, each with the rule that explains it."""
    return offers_for(db, cart, into, segment, limit).offers


def offers_for(db: Any, cart: object, into: str, segment: object, limit: int | None) -> Offered:
    names = repeated(item_name)(cart, "--cart")
    most, name = _choices(limit, segment)
    with open_results(db, into) as stored:
        if not names:
            return Offered([], [])
        lines, warnings = one_cart(stored, names, name)
        offers = explained(stored, rank_offers(stored, lines, most).table)
        for offer in offers:
            del offer["basket"]
        return Offered(offers, _warned(stored, warnings))


def recommend_carts(
    db: Any,
    carts: Any,
    *,
    into: str = DEFAULT_SCHEMA,
    segment: object = None,
    limit: int | None = 10,
    **options: Any,
) -> Recommended:
    """Store up to `limit` offers for every cart in the table `recommendations`.

    `carts` is a table, view, file or data frame. The options say how to read it, as they do for `mine`.
    """
    require_known(options, CART_OPTIONS, "recommend_carts")
    given = {name: value for name, value in options.items() if value is not None}
    given["source"] = os.fspath(carts) if isinstance(carts, os.PathLike) else carts
    most, name = _choices(limit, segment)
    with open_results(db, into, "write") as stored:
        session = stored.session
        if "by" in given and not stored.segmented:
            raise InputError("These results have no segments. Leave out --by.")
        session.engine.prepare_to_publish(stored.schema, ["recommendations"])
        lines, warnings = table_of_carts(stored, given, name)
        ranking = rank_offers(stored, lines, most)
        (totals,) = session.rows("recommend/totals", carts=ranking.carts, recommendations=ranking.table)
        if totals["unknown_lines"]:
            warnings.append(
                f"{totals['unknown_lines']:,} of {totals['lines']:,} cart items, such as "
                f"{totals['unknown_item']}, are in no mined basket{' of their segment' * stored.segmented}; "
                "they were left out."
            )
        first = explained(stored, ranking.table, _PREVIEW)
        select = select_all(ranking.table)
        absent = [] if stored.segmented else ["segment"]
        session.publish(stored.schema, [described("recommendations", select, absent=absent)])
        return Recommended(
            table=f"{stored.schema}.recommendations",
            carts=totals["carts"],
            served=totals["served"],
            recommendations=ranking.table.rows,
            first=first,
            warnings=_warned(stored, warnings),
        )


def _choices(limit: int | None, segment: object) -> tuple[int | None, str | None]:
    most = whole_number(limit, "--limit") if limit else None
    return most, None if segment is None else item_name(segment, "--segment")


def _warned(stored: Stored, warnings: list[str]) -> list[str]:
    for warning in (warnings := [*stored.warnings, *warnings]):
        log.warning(warning)
    return warnings
