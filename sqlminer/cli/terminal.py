"""Everything that the program prints. Users' text cannot move the cursor or change colours."""

import json
import math
import os
import re
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")

# A heading, the record's key, and a format such as ",.2f". Text columns have the format "".
Column = tuple[str, str, str]


def plain(value: object) -> str:
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], str(value))


def show(*lines: str) -> None:
    """Print lines of the answer."""
    _write("\n".join(map(plain, lines)))


def say(text: str) -> None:
    """Print progress, a warning or an error."""
    with suppress(OSError):
        print("\n".join(map(plain, text.split("\n"))), file=sys.stderr, flush=True)


def warn(warnings: Sequence[str]) -> None:
    for warning in warnings:
        say(f"Warning: {warning}")


def show_json(document: object) -> None:
    _write(json.dumps(_finite(document), default=str, indent=2))


def show_table(records: Sequence[Mapping[str, Any]], columns: Sequence[Column]) -> None:
    """Print those of the columns that the records have. On a terminal, the last one wraps."""
    from shutil import get_terminal_size

    from tabulate import tabulate

    if not records:
        return
    columns = [column for column in columns if column[1] in records[0]]
    rows = [
        ["" if record[key] is None else plain(format(record[key], spec)) for _, key, spec in columns]
        for record in records
    ]
    headings = [heading for heading, _, _ in columns]
    taken = sum(
        max(len(headings[i]) + 2, *(len(row[i]) for row in rows)) + 2 for i in range(len(columns) - 1)
    )
    room = max(30, get_terminal_size().columns - taken - 1) if sys.stdout.isatty() else None
    _write(
        tabulate(
            rows,
            headings,
            colalign=["right" if spec else "left" for _, _, spec in columns],
            maxcolwidths=[None] * (len(columns) - 1) + [room] if room else None,
            disable_numparse=True,
        )
    )


def show_facts(*facts: tuple[str, str]) -> None:
    """Print headings and their texts in two columns."""
    width = max(len(heading) for heading, _ in facts) + 2
    show(*(heading.ljust(width) + text for heading, text in facts))


def audit_text(audit: Mapping[str, int]) -> str:
    return ", ".join(f"{lines:,} {reason.replace('_', ' ')}" for reason, lines in audit.items()) or "none"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _write(text: str) -> None:
    try:
        print(text, flush=True)
    except BrokenPipeError:
        # The reader, such as `head`, has seen enough. That is no failure.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _finite(value: Any) -> Any:
    """JSON has no infinity, so it is written as the text that JavaScript and Python read as one."""
    if isinstance(value, dict):
        return {key: _finite(member) for key, member in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(member) for member in value]
    return json.dumps(value) if isinstance(value, float) and not math.isfinite(value) else value
