"""Recognises the basket and item columns by their names."""

import re
from collections.abc import Iterable, Mapping, Sequence

from sqlminer.errors import InputError
from sqlminer.names import listing, suggestion
from sqlminer.options import Options

_KEY = "(id|no|nr|num|number|nummer|code|key)"
BASKET = re.compile(
    "((sales)?order|basket|cart|invoice|receipt|transaction|ticket|document|bill|warenkorb|auftrags?|"
    f"bestell(ung)?|rechnungs?|beleg|(kassen)?bon|transaktions?){_KEY}?|tid|vbeln"
)
ITEM = re.compile(f"(item|product|article|material|artikel|produkt|sku){_KEY}?|stockcode|matnr|ean|gtin")


def matching(pattern: re.Pattern[str], columns: Iterable[str]) -> list[str]:
    return [name for name in columns if pattern.fullmatch(re.sub(r"[\W_]", "", name.lower()))]


def choose_keys(source: str, columns: Mapping[str, str], options: Options) -> tuple[str, str]:
    basket = _choose(source, columns, "--basket", options.basket, BASKET)
    item = _choose(source, columns, "--item", options.item, ITEM)
    if basket == item:
        raise InputError(f"--basket and --item both name {item}. Give two different columns.")
    return basket, item


def _choose(
    source: str, columns: Mapping[str, str], option: str, given: Sequence[str], pattern: re.Pattern[str]
) -> str:
    if given:
        found = [name for name in columns if name.lower() == given[0].lower()]
        if not found:
            raise InputError(
                f"{source} has no column {given[0]}.{suggestion(given[0], columns)} "
                f"Its columns: {listing(columns)}."
            )
        return found[0]
    found = matching(pattern, columns)
    if len(found) != 1:
        raise InputError(
            f"It is not clear which column of {source} is the {option[2:]}. "
            f"Give {option} with one of: {listing(found or columns)}."
        )
    return found[0]
