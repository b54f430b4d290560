"""Prints a command's answer, its warnings and its progress."""

import json
import logging
import math
import os
import sys
from collections.abc import Iterable, Sequence
from typing import Any

from sqlminer.cli.escaping import escaped, say
from sqlminer.commands.answers import Block, Facts, Grid
from sqlminer.session import Progress
from sqlminer.waiting import waiting_log


def show(blocks: Iterable[Block]) -> None:
    for block in blocks:
        if isinstance(block, Facts):
            width = max(len(heading) for heading, _ in block.pairs) + 2
            _write("\n".join(escaped(heading.ljust(width) + text) for heading, text in block.pairs))
        elif isinstance(block, Grid):
            _show_grid(block)
        else:
            _write(escaped(block))


def show_progress(progress: Progress) -> None:
    if progress.size is None:
        say(f"{progress.stage} ...")
    else:
        say(f"level {progress.size}: {progress.frequent:,} frequent of {progress.candidates:,} candidates")


def show_waiting() -> None:
    """From now on, say at once what is being waited for."""
    waiting_log.addFilter(_say_record)


def _say_record(record: logging.LogRecord) -> bool:
    say(record.getMessage())
    return False


def warn(warnings: Sequence[str]) -> None:
    for warning in warnings:
        say(f"Warning: {warning}")


def show_json(document: object) -> None:
    _write(json.dumps(_finite(document), default=str, indent=2))


def _show_grid(grid: Grid) -> None:
    """On a terminal, the last column wraps."""
    from shutil import get_terminal_size

    from tabulate import tabulate

    if not grid.rows:
        return
    columns = [(heading, key, spec) for heading, key, spec in grid.columns if key in grid.rows[0]]
    cells = [
        ["" if row[key] is None else escaped(format(row[key], spec)) for _, key, spec in columns]
        for row in grid.rows
    ]
    headings = [heading for heading, _, _ in columns]
    widths = [
        max(len(heading) + 2, *(len(row[i]) for row in cells)) + 2 for i, heading in enumerate(headings)
    ]
    last_width = max(30, get_terminal_size().columns - sum(widths[:-1]) - 1)
    _write(
        tabulate(
            cells,
            headings,
            colalign=["right" if spec else "left" for _, _, spec in columns],
            maxcolwidths=[None] * (len(columns) - 1) + [last_width] if sys.stdout.isatty() else None,
            disable_numparse=True,
        )
    )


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
