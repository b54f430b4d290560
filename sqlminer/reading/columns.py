"""Recognises columns by their names."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence

from sqlminer.errors import InputError
from sqlminer.names import listing, suggestion
from sqlminer.options import ReadingOptions
from sqlminer.reading.source import Source, kind_of

_KEY = "(id|no|nr|num|number|nummer|code|key)"
BASKET = re.compile(
    "((sales)?order|basket|cart|invoice|receipt|transaction|trans|txn|ticket|document|bill|warenkorb|auftrags?|"
    f"bestell(ung)?|rechnungs?|beleg|(kassen)?bon|transaktions?|einkaufs?){_KEY}?|tid|vbeln"
)
ITEM = re.compile(f"(item|product|article|material|artikel|produkt|sku){_KEY}?|stockcode|matnr|ean|gtin")
# These stand for the item only where no column has one of the names above.
ITEM_NAME = re.compile("(item|product|article|artikel|produkt)(name|description|bezeichnung)")
ITEMS = re.compile(
    "items|products|articles|baskets|transactions|produkte|waren|skus|itemset|(item|product|artikel|produkt)liste?"
)
NUMBERED_ITEM = re.compile(r"(items?|product|article|artikel|produkt|sku)\d+")
UNNAMED = re.compile(r"column\d+")
ROW_ID = re.compile(f"{_KEY}|index|row|unnamed0|column0*1?")
QUANTITY = re.compile("(order|line|lineitem|bestell)?(quantity|qty|menge)|anzahl|kwmeng|fkimg")
_OTHER_LAYOUTS = " If it has one row per basket or case, give --layout list, onehot or attributes."
_NO_HEADER = " If those are not names, give --header no; the columns are then column1, column2 and so on."


class UnclearColumnError(InputError):
    """No column, or more than one, is named like a key."""


def matching(pattern: re.Pattern[str], columns: Iterable[str]) -> list[str]:
    return [name for name in columns if pattern.fullmatch(re.sub(r"[\W_]", "", name.lower()))]


def find(name: str, columns: Collection[str]) -> str | None:
    """The column of this name, else the one that differs only in letter case."""
    if name in columns:
        return name
    return next((column for column in columns if _folded(column) == _folded(name)), None)


def require(source: Source, name: str, option: str) -> str:
    found = find(name, source.columns)
    if found is None:
        raise InputError(
            f"{source.name} has no column {name} for {option}.{suggestion(name, source.columns)} "
            f"Its columns: {listing(source.columns)}."
        )
    return found


def candidates(columns: Collection[str], options: ReadingOptions) -> tuple[list[str], list[str]]:
    """The columns that are given as, or else named like, the basket and the item. Empty if one is missing."""
    given = [[find(name, columns) for name in names] for names in (options.basket, options.item)]
    free = [name for name in columns if name not in given[0] + given[1]]
    if list(columns)[:2] == ["basket", "item"] and not any(given):
        return ["basket"], ["item"]  # as `load` writes them, in front of the file's own columns
    named = matching(BASKET, free), matching(ITEM, free) or matching(ITEM_NAME, free)
    basket, item = (
        [] if None in names else list(dict.fromkeys(filter(None, names))) or guessed
        for names, guessed in zip(given, named, strict=True)
    )
    return basket, item


def choose(source: Source, option: str, given: Sequence[str], found: list[str]) -> list[str]:
    """The columns of one key, from its candidates."""
    for name in given:
        require(source, name, option)
    if not given and len(found) != 1:
        raise UnclearColumnError(
            f"It is not clear which column of {source.name} is the {option[2:]}. "
            f"Give {option} with one of: {listing(found or source.columns)}."
            + ("" if found else _OTHER_LAYOUTS + _NO_HEADER * source.is_delimited)
        )
    return found


def require_scalar(source: Source, names: Iterable[str], option: str) -> None:
    for name in names:
        if kind_of(source.columns[name]) in ("list", "nested"):
            raise InputError(
                f"{option} needs a column of single values, and {name} is a {source.columns[name]}. "
                "Choose another column, or take this one apart with --query."
            )


def unused(name: str, columns: Iterable[str]) -> str:
    """The name, numbered if it is taken."""
    taken = {column.lower() for column in columns}
    choices = (f"{name}_{number}" if number > 1 else name for number in range(1, len(taken) + 3))
    return next(choice for choice in choices if choice.lower() not in taken)


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).strip().lower()
