"""Turns a source into transaction format."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlminer.sources.columns import candidates, choose, require_scalar
from sqlminer.sources.source import Reading, Source


@dataclass(frozen=True)
class Transactions:
    source: Source
    basket: list[str]
    item: list[str]
    recognised: dict[str, Any]


def to_transactions(
    reading: Reading, source: Source, named: Sequence[str], more: Sequence[str]
) -> Transactions:
    options = reading.options
    basket, item = candidates(source.columns, options)
    basket, item = (
        choose(source, "--basket", options.basket, basket),
        choose(source, "--item", options.item, item),
    )
    require_scalar(source, basket + item, "--item")
    source = reading.store(source, [*basket, *item, *named, *more])
    return Transactions(
        source, basket, item, {"basket": tuple(basket), "item": tuple(item), "layout": "transaction"}
    )
