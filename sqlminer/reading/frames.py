"""Opens what a notebook holds: data frames, sparse ones, and lists of baskets."""

import json
import math
import re
from collections.abc import Iterable, Mapping
from typing import Any

from sqlminer.errors import InputError
from sqlminer.reading.context import Reading
from sqlminer.reading.source import Source
from sqlminer.steps.relations import External


def open_frame(reading: Reading, frame: Any) -> Source:
    reading.require_files("A data frame")
    name = f"a {type(frame).__name__}"
    if hasattr(frame, "tolil"):  # one of SciPy's sparse matrices, whose items are the columns' numbers
        frame = (frame != 0).tolil().rows.tolist()
    elif _is_sparse_frame(frame):
        frame = _marked_in_sparse(frame)
    elif hasattr(frame, "tolist") and getattr(frame, "ndim", 0) == 1:
        frame = frame.tolist()
    if isinstance(frame, list | tuple):
        return reading.source(name, _lists(reading, frame), is_frame=True)
    if hasattr(frame, "__arrow_c_stream__") and not hasattr(frame, "__len__"):  # it can be read only once
        import pyarrow

        stream = reading.session.register(pyarrow.RecordBatchReader.from_stream(frame))
        return reading.source(name, reading.session.store(stream), is_frame=True, is_stored=True)
    return reading.source(name, reading.session.register(frame), is_frame=True)


def _is_sparse_frame(frame: Any) -> bool:
    kinds = frame.dtypes if hasattr(frame, "iloc") and frame.ndim == 2 else ()
    return any(hasattr(kind, "fill_value") for kind in kinds)


def _marked_in_sparse(frame: Any) -> Any:
    """The baskets as lists, if all columns are marks. Else the same frame, dense."""
    if not all(getattr(kind, "fill_value", 1) == 0 for kind in frame.dtypes):
        return frame.astype({name: getattr(kind, "subtype", kind) for name, kind in frame.dtypes.items()})
    baskets: list[list[str]] = [[] for _ in range(len(frame))]
    for name, column in frame.items():
        for row in column.array.sp_index.indices[column.array.sp_values > 0].tolist():
            baskets[row].append(str(name))
    return baskets


def _lists(reading: Reading, baskets: Iterable[Any]) -> External:
    rows = []
    for basket in baskets:
        if isinstance(basket, str | bytes | Mapping) or not isinstance(basket, Iterable):
            raise InputError(
                f"Each basket must be a list, tuple or set of items, not {basket!r:.60}. Pass other rows "
                "as a data frame."
            )
        rows.append([_plain(item) for item in basket])
    are_lines = _are_lines(rows, reading.options.layout)
    is_numbered = all(type(item) is int for row in rows for item in row[are_lines:] if item is not None)
    path = reading.scratch_file("baskets.json")
    path.write_text("".join(json.dumps({"items": row}, default=str) + "\n" for row in rows), encoding="utf-8")
    lists = reading.session.subquery(
        "reading/sources:lists", path=str(path), are_lines=are_lines, is_numbered=is_numbered
    )
    return External(lists.sql, is_private=True)


def _plain(item: Any) -> Any:
    """NumPy's numbers as Python's, 12.0 as 12, and NaN as nothing."""
    item = item.item() if hasattr(item, "item") else item
    if isinstance(item, float) and item.is_integer():
        return int(item)
    return None if isinstance(item, float) and math.isnan(item) else item


def _are_lines(rows: list[list[Any]], layout: str | None) -> bool:
    """Whether these are pairs of a basket's id and an item, and not baskets of two."""
    if layout == "list" or not rows or any(len(row) != 2 for row in rows):
        return False
    ids, items = ({str(cell) for cell in column} for column in zip(*rows, strict=True))
    if layout or all(type(first) is int and type(second) is str for first, second in rows):
        return True
    if len(ids) < len(rows) and all(re.search(r"\d", one) for one in ids) and 2 * len(ids & items) < len(ids):
        raise InputError(
            "These pairs may be baskets of two items, or a basket's id and an item. "
            "Say which, with layout='list' or layout='transaction'."
        )
    return False
