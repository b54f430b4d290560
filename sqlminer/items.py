"""Finds the items that a user names, by key or by label."""

from collections.abc import Sequence

from sqlminer.errors import InputError
from sqlminer.names import listing
from sqlminer.session import Relation, Session, Table


def find_items(session: Session, items: Relation, names: Sequence[str]) -> tuple[Table, list[str]]:
    """A table of `name, item`, and the names that match nothing. `items` has `item, label, count`."""
    given = session.values({"name": "VARCHAR"}, [[name] for name in names])
    named = session.table("items/named", items=items, names=given)
    return named, [name for (name,) in session.rows("items/unknown", names=given, named=named)]


def require_items(session: Session, items: Relation, names: Sequence[str], option: str) -> Table:
    named, unknown = find_items(session, items, names)
    if unknown:
        similar = [label for (label,) in session.rows("items/similar", [unknown[0]], items=items)]
        step = f"Did you mean {listing(similar)}?" if similar else "Give an item's key or its whole label."
        raise InputError(f"{option} names {listing(unknown)}, which no basket holds. {step}")
    return named
