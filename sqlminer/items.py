"""Finds the items that a user names, by key or by label."""

from collections.abc import Sequence

from sqlminer.errors import InputError
from sqlminer.names import listing
from sqlminer.session import Session
from sqlminer.steps.relations import Relation, Table


def find_items(session: Session, items: Relation, names: Sequence[str]) -> tuple[Table, list[str]]:
    """A table of `name, item`, and the names that match nothing. `items` has `item, label`."""
    given = table_of_names(session, names)
    named = session.table(
        "items:named", items=items, names=given, has_wildcards=any(name.endswith("=*") for name in names)
    )
    return named, unknown_names(session, given, named)


def table_of_names(session: Session, names: Sequence[str]) -> Table:
    return session.table_of({"name": "VARCHAR"}, [[name] for name in names])


def unknown_names(session: Session, given: Table, named: Table) -> list[str]:
    return [row["name"] for row in session.rows("items:unknown", names=given, named=named)]


def similar_items(session: Session, items: Relation, name: str) -> str:
    """A sentence on what to give in place of a name that matches nothing."""
    similar = [row["label"] for row in session.rows("items:similar", [name], items=items)]
    return f"Did you mean {listing(similar)}?" if similar else "Give an item's key or its whole label."


def require_items(session: Session, items: Relation, names: Sequence[str], option: str) -> Table:
    named, unknown = find_items(session, items, names)
    if unknown:
        advice = similar_items(session, items, unknown[0])
        raise InputError(f"{option} names {listing(unknown)}, which no basket holds. {advice}")
    return named
