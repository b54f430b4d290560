"""Who bought each basket."""

from typing import NamedTuple

from sqlminer.mining.baskets import CodedLines
from sqlminer.session import Session
from sqlminer.steps.relations import Table

# With fewer baskets than this, a customer who has most of them may well be a real one.
_FEWEST_BASKETS_OF_A_PLACEHOLDER = 200


class Buyers(NamedTuple):
    table: Table
    """`basket, customer, customer_no, share`."""
    placeholder: str | None
    """The id on over half of the baskets, such as a till's default card. It names nobody."""


def fewest_baskets_of_a_placeholder(all_baskets: int) -> int:
    return max(all_baskets // 2 + 1, _FEWEST_BASKETS_OF_A_PLACEHOLDER)


def find_buyers(session: Session, coded: CodedLines) -> Buyers:
    named = session.table("mining/customers:named", lines=coded.relation, has_times=False)
    least = fewest_baskets_of_a_placeholder(named.rows)
    placeholders = session.table("mining/customers:placeholder", named=named, least=least)
    table = session.table("mining/customers:buyers", named=named, placeholders=placeholders)
    return Buyers(table, session.read(placeholders)[0]["customer"] if placeholders.rows else None)
