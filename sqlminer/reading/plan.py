"""How a source is read, and what of that holds for other data."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from sqlminer.options import ReadingOptions
from sqlminer.reading.columns import find, named_column


@dataclass(frozen=True)
class Layout:
    """The columns that hold the basket id and the items. Rows without an id are numbered."""

    basket: tuple[str, ...] = ()
    items: tuple[str, ...] = ()


class OrderLines(Layout):
    """A row is one item of a basket. Several item columns are one composite key."""


@dataclass(frozen=True, kw_only=True)
class Lists(Layout):
    """A row lists a basket's items."""

    separator: str
    """Between the items in a cell. Empty if a cell is one item, or of a LIST type."""
    item_column: str
    """What the header calls the items. Empty if it has no one name for them."""
    padding: tuple[str, ...] = ()
    """Words such as NA that only fill up the rows."""
    has_whole_numbers: bool = False
    """The items are whole numbers, of which some may be written as 12.0."""


@dataclass(frozen=True, kw_only=True)
class OneHot(Layout):
    """A row marks a basket's items, each in its own column."""

    item_names: tuple[str, ...]
    keeps_blank_rows: bool


class Attributes(Layout):
    """Each cell is an item `column=value`."""


@dataclass(frozen=True)
class Plan:
    options: ReadingOptions
    """The options, with all that was recognised filled in. A run stores them; they give this plan again."""
    layout: Layout = Layout()
    """Not stored, so a plan made of stored options alone names no columns here."""
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()

    @property
    def customer(self) -> list[str]:
        """The customer's column, if there is one."""
        return named_column(self.options.customer)

    def time(self, given: ReadingOptions) -> list[str]:
        """The column of times to read. A recognised one matters only to a window and to customers."""
        return named_column(self.options.time) if given.time or given.window or self.customer else []

    def carried_over(
        self, columns: Collection[str], keep_filters: bool, catalog_columns: Collection[str] = ()
    ) -> dict[str, Any]:
        """The options that hold for another source, which has these columns."""
        options = self.options
        holds = dict.fromkeys(
            ("from_", "catalog", "roll_up", "group", "by", "exclude", "bins", "edges"), True
        ) | {
            "where": keep_filters,
            "basket_where": keep_filters,
            "layout": options.layout == "attributes",  # the only one that is never recognised
            "basket": all(find(name, columns) for name in options.basket),
            "item": all(find(name, columns) for name in options.item),
            "customer": all(find(name, columns) for name in self.customer),
            "quantity": options.quantity and find(options.quantity, columns),
            "label": options.label and find(options.label, [*columns, *catalog_columns]),
        }
        return {name: value for name, value in options.as_dict().items() if holds.get(name)}
