"""Quoting, and suggestions for mistyped names."""

from collections.abc import Iterable


def quote(*parts: str) -> str:
    """A dotted, quoted identifier in the dialect of `sql/`."""
    return ".".join('"' + part.replace('"', '""') + '"' for part in parts)


def literal(text: str) -> str:
    """A string constant, for the few statements that cannot take a bound value."""
    return "'" + text.replace("'", "''") + "'"


def listing(names: Iterable[object], most: int = 12) -> str:
    shown = [str(name) for name in names]
    more = f" and {len(shown) - most:,} more" if len(shown) > most else ""
    return ", ".join(shown[:most]) + more


def suggestion(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the closest known name, or nothing."""
    from difflib import get_close_matches

    close = get_close_matches(name, list(known), n=1)
    return f" Did you mean {close[0]}?" if close else ""
