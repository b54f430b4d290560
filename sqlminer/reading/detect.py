"""Detects a source's layout and keys, and makes the plan. All of it is pure."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

from sqlminer.errors import InputError
from sqlminer.names import listing
from sqlminer.options import ReadingOptions, flag
from sqlminer.reading.cells import (
    are_bracketed_lists,
    are_counts,
    are_lists,
    are_marks,
    are_mostly_empty,
    are_unique,
    forms,
    item_separator,
)
from sqlminer.reading.columns import (
    CUSTOMER,
    DATE,
    DOCUMENT,
    ITEMS,
    NUMBERED_ITEM,
    TIME,
    find,
    key_candidates,
    likeliest_first,
    matching,
    named_column,
    require,
    require_scalar,
)
from sqlminer.reading.detect_items import detect_items
from sqlminer.reading.plan import OrderLines, Plan
from sqlminer.reading.source import NESTED, Preview


class UnclearColumnError(InputError):
    """No column, or more than one, is named like a key."""


def detect(source: Preview, options: ReadingOptions, reserved: Collection[str] = ()) -> Plan:
    """The `reserved` columns serve other options, and hold no items."""
    if source.has_spaced_items:
        options = replace(options, item_separator=" ")
    for option in ("customer", "time"):
        for name in named_column(getattr(options, option)):
            column = require(source, name, flag(option))
            require_scalar(source, [column], flag(option))
            spelled: dict[str, Any] = {option: column}
            options, reserved = replace(options, **spelled), [*reserved, column]
    layout = _evident_layout(source, options) or _layout_of_rows(source, options)
    if layout != "transaction":
        return detect_items(source, options, layout, reserved)
    baskets, items = key_candidates(source.columns, options)
    likely = baskets if options.basket else _likely_baskets(source, baskets, options)
    basket = _key(source, "--basket", options.basket, likely)
    item = _key(source, "--item", options.item, items or matching(ITEMS, source.columns))
    if basket == item:
        raise InputError(f"--basket and --item both name {item[0]}. Give two different columns.")
    require_scalar(source, basket, "--basket")
    require_scalar(source, item, "--item")
    plan = Plan(replace(options, layout=layout, basket=basket, item=item), OrderLines(basket, item))
    if likely != baskets:
        plan = replace(plan, notes=(f"The basket is {basket[0]}, to judge by the first rows.",))
    plan = plan if options.customer else _with_customer(source, plan)
    return plan if options.time else _with_time(source, plan)


def given_layout(options: ReadingOptions) -> str | None:
    """The layout that the options name or imply."""
    implied = "list" if options.item_separator else "attributes" if options.bins or options.edges else None
    return options.layout or implied


def columns_to_look_at(source: Preview, options: ReadingOptions, is_costly: bool) -> list[str]:
    """Those whose first rows detection needs. Order lines with one well-named basket need none."""
    if _evident_layout(source, options) != "transaction":
        return list(source.columns)
    named, others = key_candidates(source.columns, options)[0], matching(DOCUMENT, source.columns)
    is_settled = options.basket or (len(named) == 1 and (is_costly or not others))
    return [] if is_settled else [*named, *others]


def counts_its_items(source: Preview, plan: Plan) -> bool:
    """Whether what passes for the basket's id is the number of items in a cell."""
    cells = source.first_rows[plan.layout.items[0]]
    separator = item_separator(cells)
    sizes = [len(cell.split(separator)) for cell in cells]
    return max(sizes, default=0) > 1 and are_counts(source.first_rows[plan.layout.basket[0]], sizes)


def may_be_lists(source: Preview, plan: Plan) -> bool:
    """Whether these order lines start as if each were a whole basket, with its items in one cell."""
    ids = [str(key) for key in source.rows(plan.layout.basket) if any(key)]
    cells = source.filled(plan.layout.items[0])
    separator = item_separator(cells)
    return are_unique(ids) and any(separator in cell for cell in cells)


def with_unique_ids(source: Preview, options: ReadingOptions, plan: Plan) -> Plan:
    """The plan for order lines that `may_be_lists`, once measuring has shown that no basket id repeats."""
    basket, item = plan.layout.basket, plan.layout.items
    if are_lists(source.filled(item[0])):
        # Lists have a customer only if one is given.
        options = replace(
            options, basket=basket, item=item, customer=options.customer and plan.options.customer
        )
        return detect_items(source, options, "list", reserved=())
    warning = f"Each basket has one line. If {item[0]} lists several items, give --layout list."
    return replace(plan, warnings=(*plan.warnings, warning))


def _evident_layout(source: Preview, options: ReadingOptions) -> str | None:
    """The layout, if the options or the header settle it."""
    if layout := "list" if source.has_long_rows else given_layout(options):
        return layout
    basket, item = key_candidates(source.columns, options)
    return "transaction" if basket and item and all(source.kind(name) != "list" for name in item) else None


def _layout_of_rows(source: Preview, options: ReadingOptions) -> str:
    """The layout that the first rows show. Order lines, unless a row looks like a whole basket."""
    (basket, item), cells = key_candidates(source.columns, options), source.first_rows
    others = (
        item
        if options.item
        else [name for name in source.columns if name not in (*basket, *named_column(options.customer))]
    )
    if not source.has_header or any(source.kind(name) == "list" for name in others):
        return "list"
    if not others:
        return "transaction"
    has_unique_id = bool(basket) and are_unique(cells[basket[0]])
    unmarked = [name for name in others if not are_marks(cells[name])]
    marked = set(others).difference(unmarked)
    starts_with_id = not basket and unmarked == others[:1] and are_unique(cells[others[0]])
    # Beside a basket id, a few columns such as the day or the store may describe the basket.
    is_mostly_marks = has_unique_id and not item and len(marked) > 2 * len(unmarked)
    if (not unmarked or starts_with_id or is_mostly_marks) and sum(any(cells[name]) for name in marked) > 1:
        return "onehot"
    if len(matching(NUMBERED_ITEM, others)) > 1 or any(are_bracketed_lists(source.filled(n)) for n in others):
        return "list"
    for name in item or matching(ITEMS, others) or (others if len(others) == 1 else []):
        is_plural = matching(ITEMS, [name]) and (has_unique_id or not basket)
        if len(source.columns) == 1 or is_plural or (not item and are_lists(source.filled(name))):
            return "list"
    return "transaction"


def _likely_baskets(source: Preview, named: list[str], options: ReadingOptions) -> list[str]:
    """Those of the named columns that are filled, else those that hold documents' numbers, else all named."""
    cells = source.first_rows
    if not cells.keys() >= set(named):
        return named
    free = [name for name in matching(DOCUMENT, cells) if not find(name, options.item)]
    filled = [name for name in named if not are_mostly_empty(cells[name])]
    return filled or [name for name in free if _are_documents(cells[name])] or named


def _are_documents(cells: Sequence[str]) -> bool:
    """Numbers such as #1001, each on a few lines that follow each other."""
    runs = [cell for cell, _ in groupby(cells)]
    return 1 < len(set(runs)) == len(runs) < len(cells) and all(
        re.fullmatch(r"\S*0\S*", form) for form in forms(runs)
    )


def _with_customer(source: Preview, plan: Plan) -> Plan:
    """The only column that is named like a customer. It may be a part of the basket's key, but not all."""
    names = tuple(
        name for name in matching(CUSTOMER, source.columns) if source.kind(name) not in (*NESTED, "boolean")
    )
    if len(names) != 1 or names == plan.layout.basket or names[0] in plan.layout.items:
        return plan
    return replace(
        plan,
        options=replace(plan.options, customer=names[0]),
        notes=(*plan.notes, f"The customer is {names[0]}."),
    )


def _with_time(source: Preview, plan: Plan) -> Plan:
    """The only column that is named like the time of the order, and could hold one."""
    columns = [name for name in source.columns if source.kind(name) in ("date", "text")]
    names = matching(DATE, columns) or matching(TIME, columns)
    if len(names) != 1 or names[0] in plan.layout.items:
        return plan
    return replace(plan, options=replace(plan.options, time=names[0]))


def _key(source: Preview, option: str, given: Sequence[str], candidates: list[str]) -> tuple[str, ...]:
    if given:
        return tuple(dict.fromkeys(require(source, name, option) for name in given))
    if len(candidates) == 1:
        return (candidates[0],)
    message = (
        f"It is not clear which column of {source.name} is the {option[2:]}. "
        f"Give {option} with one of: {listing(candidates or likeliest_first(source.columns, option))}. "
        f"Repeat {option} for a key of several columns."
    )
    if not candidates:
        message += " If it has one row per basket or case, give --layout list, onehot or attributes."
    if not candidates and source.is_delimited:
        message += (
            " If those are not names, give --header no; the columns are then column1, column2 and so on."
        )
    raise UnclearColumnError(message)
