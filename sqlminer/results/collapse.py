"""Keeps a source that has collapsed from replacing good results."""

from typing import Any

from sqlminer.errors import InputError
from sqlminer.options import Options
from sqlminer.results.stored import Stored

# Unless they are given, these follow from the data, and so may change when it breaks.
_RECOGNISED = (
    *("basket", "item", "layout", "header", "item_separator", "bins", "edges", "customer", "time", "shelf"),
    "max_length",
)


def require_intact(
    earlier: Stored, given: Options, planned: Options, baskets: int, lines: int, force: bool
) -> None:
    """`baskets` and `lines` are those that the new run uses."""
    earlier_baskets, stand = earlier.run["baskets"], f"The results in {earlier.schema} stand."
    if earlier_baskets and not baskets:
        raise InputError(f"The source is empty. {stand} Check the export, or choose another --into.")
    if force or (lines and not _is_same_job(earlier.options, given, planned)):
        return
    audit = earlier.session.read(earlier.table("audit"))
    earlier_lines = sum(row["lines"] for row in audit if row["reason"] == "used")
    if 2 * baskets < earlier_baskets or 2 * lines < earlier_lines:
        raise InputError(
            f"The source has shrunk to under half: from {earlier_baskets:,} to {baskets:,} baskets, and from "
            f"{earlier_lines:,} to {lines:,} usable lines. {stand} Check the export, or give --force if it "
            "is right."
        )


def _is_same_job(earlier: Options, given: Options, planned: Options) -> bool:
    ignored = set(_RECOGNISED) - _choices(given).keys()
    before, now = (
        {name: value for name, value in _choices(options).items() if name not in ignored}
        for options in (earlier, planned)
    )
    return before == now and bool(now.keys() & {"source", "query"})


def _choices(options: Options) -> dict[str, Any]:
    return (
        options.reading.as_dict()
        | options.mining.as_dict()
        | {"min_confidence": options.mining.rule_confidence}
    )
