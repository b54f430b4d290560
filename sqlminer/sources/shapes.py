"""What a layout looks like in a few rows."""

import re
from collections.abc import Iterable
from typing import Any

PRESENT = ("1", "1.0", "true", "t", "yes", "y", "ja", "j", "wahr", "x")
ABSENT = ("", "0", "0.0", "false", "f", "no", "n", "nein", "falsch", "-", "?")
_FLAGS = {*PRESENT, *ABSENT}
TOTAL = (
    r"(?i)^\W*((grand|sub)[ -]?)?(totals?|sum|(gesamt|zwischen|end)?summe|(ins)?gesamt"
    r"|(gesamt)?ergebnis)(\W.*)?$|^.+ (total|summe|ergebnis):?$|^\*+$"
)


def are_flags(cells: Iterable[Any]) -> bool:
    return all(cell is None or str(cell).strip().lower() in _FLAGS for cell in cells)


def is_bracketed(cell: str) -> bool:
    return cell[:1] + cell[-1:] in ("{}", "[]")


def is_total(cell: Any) -> bool:
    return isinstance(cell, str) and bool(re.search(TOTAL, cell.strip()))
