"""Detects the id and the item columns of the layouts with one row per basket. All of it is pure."""

import os
import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import filterfalse

from sqlminer.errors import InputError
from sqlminer.names import listing
from sqlminer.options import ReadingOptions
from sqlminer.reading.cells import (
    MISSING,
    YES,
    are_bracketed_lists,
    are_counts,
    are_marks,
    are_mostly_empty,
    are_unique,
    character,
    forms,
    is_bracketed,
    item_separator,
    padding,
)
from sqlminer.reading.columns import (
    BASKET,
    CODE,
    INDEX,
    ITEM,
    ITEMS,
    NUMBERED_ITEM,
    ROW_ID,
    UNNAMED,
    find,
    matching,
    named_column,
    require,
    require_scalar,
)
from sqlminer.reading.plan import Attributes, Layout, Lists, OneHot, Plan
from sqlminer.reading.source import NESTED, Preview, kind_of


def detect_items(source: Preview, options: ReadingOptions, name: str, reserved: Collection[str]) -> Plan:
    """The plan for the layout of this name."""
    notes = [] if options.layout else [f"Recognised the {name} layout."]
    detector = _Detector(source, replace(options, layout=name), reserved, notes)
    methods = {"list": detector.lists, "onehot": detector.onehot, "attributes": detector.attributes}
    layout: Layout = methods[name]()
    options = replace(
        options, layout=name, basket=layout.basket if source.has_header and layout.basket else options.basket
    )
    if isinstance(layout, Lists):
        header = ("yes" if source.has_header else "no") if source.is_delimited else options.header
        options = replace(
            options, header=header, item_separator=options.item_separator or layout.separator or None
        )
    return Plan(options, layout, tuple(notes), tuple(detector.warnings))


class _Detector:
    def __init__(
        self, source: Preview, options: ReadingOptions, reserved: Collection[str], notes: list[str]
    ) -> None:
        self.source, self.cells, self.options, self.reserved = source, source.first_rows, options, reserved
        self.notes, self.warnings = notes, list[str]()
        self.numbers_rows = options.basket == ("none",) and not find("none", source.columns)
        self.given_basket = (
            () if self.numbers_rows else tuple(require(source, name, "--basket") for name in options.basket)
        )
        require_scalar(source, self.given_basket, "--basket")
        given = {require(source, name, "--item") for name in options.item}
        self.given_items = tuple(name for name in source.columns if name in given)
        if set(named_column(options.customer)) & set(self.given_items):
            raise InputError(
                f"--customer and --item both name {options.customer}. Give two different columns."
            )
        self.possible_ids = (
            [] if self.numbers_rows else [name for name in source.columns if name not in given]
        )
        # The row numbers that pandas and R write are no items, even where they repeat.
        indexes = matching(INDEX, list(source.columns)[:2]) if source.has_header else []
        self.indexes = [
            name
            for name in indexes
            if forms(self.cells[name]) == {"0"} and all(self.cells[name]) and not are_marks(self.cells[name])
        ]

    def lists(self) -> Lists:
        source, basket = self.source, self.given_basket
        if not basket and len(source.columns) > 1:
            basket = self._named_id([name for name in self.possible_ids if not self._holds_lists(name)])
        items = self._with_overflow(self.given_items) if self.given_items else self._list_columns(basket)
        if (
            not basket
            and self.possible_ids
            and not self.given_items
            and len(items) > 1
            and _start_with_id(source.rows(items))
        ):
            basket, items = items[:1], items[1:]
            self.notes.append("The first column is the basket's id.")
        self._require_items(items)
        if any(kind_of(source.columns[name].removesuffix("[]")) in NESTED for name in items):
            raise InputError(f"{listing(items)} holds more than plain items. Take it apart with --query.")
        rows = [list(filter(None, row)) for row in source.rows(items)]
        if (
            not source.has_header
            and not self.options.item_separator
            and len(items) > 1
            and _start_with_title(rows)
        ):
            self.warnings.append(
                f"The first row is read as a basket, though its items do not recur: {listing(rows[0], 3)}. "
                "If it is a title or a header, give --header yes."
            )
        texts = [",".join(row) for row in rows if row]
        # Without quotes around it, {a, b} has been cut into several cells.
        is_cut = all(map(is_bracketed, texts)) and not all(map(is_bracketed, source.filled(items[0])))
        is_one_cell = len(items) == 1 or (source.is_delimited and is_cut)
        separator = character(self.options.item_separator, "--item-separator")
        if any(source.kind(name) not in ("text", "enum") for name in items):
            separator = ""
        elif is_one_cell and not separator:
            separator = self._separator(texts)
        item_column = items[0] if source.has_header and is_one_cell else ""
        if separator:
            rows = [
                [part.strip() for cell in row for part in cell.split(separator) if part.strip()]
                for row in rows
            ]
        words = padding(rows) if separator or len(items) > 1 else ()
        rows = [[cell for cell in row if cell not in words] for row in rows]
        are_numbers = all(re.fullmatch(r"\d+(\.0)?", cell) for row in rows for cell in row)
        return Lists(
            self._checked(basket, list(map(len, rows))),
            items,
            separator=separator,
            item_column=item_column,
            padding=words,
            has_whole_numbers=len(items) > 1
            and are_numbers
            and any(source.kind(name) in ("text", "float") for name in items),
        )

    def onehot(self) -> OneHot:
        source, cells, basket = self.source, self.cells, self.given_basket
        customer = named_column(self.options.customer)
        first = next((name for name in source.columns if name not in customer), "")
        if not basket and self.possible_ids and first and first not in (*self.given_items, *self.reserved):
            # The ids 0 and 1 look like marks, and a column named "ticket" may be an item.
            unmarked = [
                name for name in self.possible_ids if not are_marks(cells[name]) or len(cells[name]) < 3
            ]
            is_first_id = not are_marks(cells[first]) and are_unique(cells[first])
            basket = self._named_id(unmarked) or ((first,) if is_first_id else ())
        items = self.given_items or self._free_columns(basket)
        if not self.given_items and (others := [name for name in items if _describe_basket(cells[name])]):
            self.warnings.append(f"Not read as items, since they hold no marks: {listing(others)}.")
            items = tuple(filterfalse(set(others).__contains__, items))
        require_scalar(source, self._require_items(items), "--item")
        is_blank_no = all(cell.lower() in YES for name in items for cell in set(cells[name]) if cell)
        keeps_blank_rows = source.is_delimited and is_blank_no and not basket
        if keeps_blank_rows:
            self.notes.append("A row of empty cells counts as an empty basket.")
        names, named = items, [name for name in items if not UNNAMED.fullmatch(name)]
        prefix = re.sub(r"[^.=]*\Z", "", os.path.commonprefix(named))  # noqa: RUF071
        if len(named) > 1 and prefix and prefix not in items:
            self.notes.append(f"The prefix {prefix} is dropped from the items' names.")
            names = tuple(name.removeprefix(prefix).strip() for name in items)
        if basket and not self.given_basket and not are_unique(cells[basket[0]]):
            basket = self._checked(
                basket, [sum(cell.lower() in YES for cell in row) for row in source.rows(items)]
            )
        return OneHot(basket, items, item_names=names, keeps_blank_rows=keeps_blank_rows)

    def attributes(self) -> Attributes:
        basket = self.given_basket
        if not basket and self.source.has_header:
            unique = [name for name in self.possible_ids if are_unique(self.cells[name])]
            ids = tuple(name for name in unique if CODE.search(name) or matching(ROW_ID, [name]))
            basket = self._named_id(unique[:1]) or ids[:1]
        items = self._require_items(self.given_items or self._free_columns(basket))
        require_scalar(self.source, items, "--item")
        return Attributes(basket, items)

    def _named_id(self, among: Sequence[str]) -> tuple[str, ...]:
        """The column that is named like a basket's id, or the first one if it is named like a row's."""
        first = [
            name for name in list(self.source.columns)[:1] if name in among and are_unique(self.cells[name])
        ]
        return (
            tuple((matching(BASKET, among) or matching(ROW_ID, first))[:1]) if self.source.has_header else ()
        )

    def _checked(self, basket: tuple[str, ...], sizes: Sequence[int]) -> tuple[str, ...]:
        """A guessed id, unless its cells speak against it. `sizes` are the rows' numbers of items."""
        if self.given_basket or not basket or are_unique(cells := self.cells[basket[0]]):
            return basket
        if are_counts(cells, sizes) or are_mostly_empty(cells):
            self.notes.append(f"{basket[0]} is no basket id, so the rows are numbered.")
            return ()
        if len(set(cells)) <= 0.9 * len(cells):
            raise InputError(
                f"The values of {basket[0]} repeat. If rows with the same value are one basket, give "
                f"--basket {basket[0]}. If each row is a basket, give --basket none, and name the columns "
                "with items with --item."
            )
        return basket

    def _free_columns(self, basket: Sequence[str]) -> tuple[str, ...]:
        taken = {*basket, *self.reserved, *self.indexes}
        return tuple(name for name in self.source.columns if name not in taken)

    def _require_items(self, items: tuple[str, ...]) -> tuple[str, ...]:
        if not items:
            raise InputError(
                f"{self.source.name} has no column with items for the {self.options.layout} layout. "
                "Name the columns with --item, or give another --layout."
            )
        return items

    def _holds_lists(self, name: str) -> bool:
        source = self.source
        return source.kind(name) == "list" or (source.has_header and are_bracketed_lists(source.filled(name)))

    def _list_columns(self, basket: Sequence[str]) -> tuple[str, ...]:
        free = self._free_columns(basket)
        lists, numbered = list(filter(self._holds_lists, free)), matching(NUMBERED_ITEM, free)
        named = matching(ITEMS, lists) or lists or numbered or matching(ITEMS, free) or matching(ITEM, free)
        if len(named) > 1 and named != numbered:
            raise InputError(
                f"It is not clear which column lists the items. Give --item with one of: {listing(named)}."
            )
        if named:
            items = self._with_overflow(named)
        else:
            items = free[1:] if _start_with_count(self.source.rows(free)) else free
        if others := list(filterfalse(set(items).__contains__, free)):
            self.notes.append(f"Not read as items: {listing(others)}.")
        return items

    def _with_overflow(self, items: Sequence[str]) -> tuple[str, ...]:
        """If the header ends in these columns, the cells past its end hold items too."""
        source, names = self.source, list(self.source.columns)
        later = names[names.index(items[-1]) + 1 :]
        overflows = source.is_delimited and source.has_header and all(map(UNNAMED.fullmatch, later))
        return (*items, *later) if overflows else tuple(items)

    def _separator(self, texts: Sequence[str]) -> str:
        separator = item_separator(texts)
        if any(separator in text for text in texts):
            self.notes.append(f"The items in a cell are separated by {separator!r}.")
        else:
            self.warnings.append(
                "Each cell is one item. If it holds several, give --item-separator, such as space."
            )
        return separator


def _start_with_count(rows: Sequence[Sequence[str]]) -> bool:
    """Whether each row's first cell says how many of the others are filled."""
    others = [[cell for cell in row[1:] if cell and cell not in MISSING] for row in rows]
    counts = [row[0] for row in rows]
    # Among numbers, a few rows could match by chance.
    is_telling = not all(cell.isdigit() for row in others for cell in row) or (
        len(rows) >= 8 and len(set(counts)) > 1
    )
    return is_telling and are_counts(counts, list(map(len, others)))


def _start_with_id(rows: Sequence[Sequence[str]]) -> bool:
    """Whether the first cells are numbered, like T1 and T2, and the items are not numbered that way."""
    ids = [row[0] for row in rows]
    own, others = forms(ids), forms({cell for row in rows for cell in row[1:] if cell not in MISSING})
    if len(ids) < 2 or len(own) != 1 or "0" not in min(own) or own & others or not others:
        return False
    return are_unique(ids) or not re.search(r"[^\W\d]", min(own))


def _start_with_title(rows: Sequence[Sequence[str]]) -> bool:
    """Whether items recur often, but none of the first row does."""
    later = [cell for row in rows[1:] for cell in row]
    return 2 * len(set(later)) < len(later) and set(rows[0]).isdisjoint(later)


def _describe_basket(cells: Sequence[str]) -> bool:
    """Whether a column has neither marks nor counts, like a day or a store."""
    values = {cell.strip() for cell in set(cells)}
    filled = values - {""}
    are_numbers = all(re.fullmatch(r"\d+([.,]\d+)?", cell) for cell in filled)
    has_mark = any(are_marks([cell]) for cell in filled)
    return bool(filled) and not has_mark and (not are_numbers or (filled == values and len(cells) > 3))
