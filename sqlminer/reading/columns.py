"""Recognises columns by their names."""

import re
import unicodedata
from collections.abc import Collection, Iterable

from sqlminer.errors import InputError
from sqlminer.names import listing, suggestion
from sqlminer.options import ReadingOptions
from sqlminer.reading.source import NESTED, Preview

_KEY = "(id|no|nr|num|number|nummer|code|key)"
BASKET = re.compile(
    "((sales)?order|basket|cart|invoice|receipt|transaction|trans|txn|ticket|document|bill|warenkorb|auftrags?|"
    f"bestell(ung)?|rechnungs?|beleg|(kassen)?bon|transaktions?|einkaufs?){_KEY}?|tid|vbeln"
)
# These stand for the basket only where no column with one of the names above does, and their cells agree.
DOCUMENT = re.compile(f"{_KEY}|name|(order)?reference")
ITEM = re.compile(f"(item|product|article|material|artikel|produkt|sku){_KEY}?|stockcode|matnr|ean|gtin")
# These stand for the item only where no column has one of the names above.
ITEM_NAME = re.compile("(item|product|article|artikel|produkt)(name|description|bezeichnung)")
ITEMS = re.compile(
    "items|products|articles|baskets|transactions|produkte|waren|skus|itemset|(item|product|artikel|produkt)liste?"
)
NUMBERED_ITEM = re.compile(r"(items?|product|article|artikel|produkt|sku)\d+")
UNNAMED = re.compile(r"column\d+")
# What pandas and R call the columns of a frame that has no names, and its row numbers.
POSITION = re.compile(r"[vx]?\d+")
INDEX = re.compile(r"column0*1?|unnamed0\d?|index")
ROW_ID = re.compile(f"{_KEY}|index|row|unnamed0|column0*1?")
CUSTOMER = re.compile(
    f"(customer|cust|client|household|member|buyer|shopper|user|kunden?|haushalts?|mitglieds?){_KEY}?|kunnr|kdnr"
)
DATE = re.compile(
    "(order|invoice|transaction|purchase|sales?|receipt|billing|posting|document|beleg|bestell|rechnungs|auftrags)?"
    "(date|datetime|timestamp|day|datum)|dateorder|(created|ordered|purchased)(at|on)|fkdat|audat"
)
# These stand for the time only where no column has one of the names above.
TIME = re.compile("(order|invoice|transaction|purchase)?time")
# The finer groups come first.
SHELVES = [
    re.compile(f"(item|product|article|artikel|produkt)?({names})(name|{_KEY})?")
    for names in (
        "type|subcategory|subgroup|subclass|family|shelf|unterkategorie",
        "category|group|class|aisle|kategorie|gruppe|warengruppe|matkl",
        "department|abteilung",
    )
]
QUANTITY = re.compile("(order|line|lineitem|bestell)?(quantity|qty|menge)|anzahl|kwmeng|fkimg")
CODE = re.compile(r"(?i:(^|[\W_])(id|nr|zip|plz|code))$|[a-z]I[Dd]$")
_WORDS = {
    "--basket": "order|basket|cart|invoice|receipt|trans|ticket|doc|bill|auftrag|bestell|beleg|bon|^name$",
    "--item": "item|product|article|material|artikel|produkt|sku|stock|ean|description|bezeichnung",
}


def matching(pattern: re.Pattern[str], columns: Iterable[str]) -> list[str]:
    names = list(columns)
    fitting = {name for name in set(names) if pattern.fullmatch(re.sub(r"[\W_]", "", name.lower()))}
    return [name for name in names if name in fitting] if fitting else []


def find(name: str, columns: Collection[str]) -> str | None:
    """The column of this name, else the one that differs only in letter case."""
    if name in columns:
        return name
    return next((column for column in columns if _folded(column) == _folded(name)), None)


def require(source: Preview, name: str, option: str) -> str:
    found = find(name, source.columns)
    if found is None:
        raise InputError(
            f"{source.name} has no column {name} for {option}.{suggestion(name, source.columns)} "
            f"Its columns: {listing(source.columns, 30)}."
        )
    return found


def key_candidates(columns: Collection[str], options: ReadingOptions) -> tuple[list[str], list[str]]:
    """For the basket and for the item: the given columns if all of them exist, else those named like it."""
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


def likeliest_first(columns: Iterable[str], option: str) -> list[str]:
    """For a message that has room for only some of the columns."""
    words = _WORDS[option]
    return sorted(
        columns,
        key=lambda name: (not re.search(words, name.lower()), not re.search(f"{_KEY}\\W*$", name.lower())),
    )


def named_column(option: str | None) -> list[str]:
    """The column that an option such as --customer names, unless it is not given or turned off."""
    return [option] if option and option != "none" else []


def shelf_column(catalog: Preview, options: ReadingOptions) -> str | None:
    """The first --group, else the catalog's column that is named like the finest group."""
    columns = [name for name in catalog.columns if catalog.kind(name) not in (*NESTED, "boolean")]
    candidates = [*options.group, *(name for shelf in SHELVES for name in matching(shelf, columns))]
    return candidates[0] if candidates else None


def property_options(options: ReadingOptions) -> list[tuple[str, str]]:
    """The options that name a column about articles, each with its column."""
    named = [("--label", options.label), *(("--roll-up", name) for name in options.roll_up)]
    named += [("--shelf", name) for name in named_column(options.shelf)]
    return [(option, name) for option, name in named if name] + [("--group", name) for name in options.group]


def require_scalar(source: Preview, names: Iterable[str], option: str) -> None:
    for name in names:
        if source.kind(name) in NESTED:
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
