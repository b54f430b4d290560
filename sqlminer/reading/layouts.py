"""Recognises a source's layout, and turns it into transaction format."""

from importlib import import_module

from sqlminer.errors import InputError
from sqlminer.reading.columns import ITEMS, NUMBERED_ITEM, candidates, choose, matching, require_scalar
from sqlminer.reading.shapes import are_flags, are_lists, are_unique, is_bracketed, item_separator
from sqlminer.reading.source import Needed, Reading, Sample, Source, Transactions, kind_of
from sqlminer.reading.totals import without_totals

_MODULES = {"list": "lists", "onehot": "onehot", "attributes": "attributes"}


def to_transactions(reading: Reading, source: Source, needed: Needed) -> Transactions:
    options = reading.options
    layout = options.layout or ("list" if options.item_separator else None)
    layout = layout or ("attributes" if options.bins or options.edges else None)
    basket, item = candidates(source.columns, options)
    is_keyed = basket and item and not any(kind == "list" for _, kind in source.kinds(item))
    if not layout and not is_keyed and reading.session.reaches_files:
        layout = _wide_layout(reading, source, basket, item)
    if layout in (None, "transaction"):
        item = item or ([] if options.item else matching(ITEMS, source.columns))
        basket = choose(source, "--basket", options.basket, basket)
        item = choose(source, "--item", options.item, item)
        if basket == item:
            raise InputError(f"--basket and --item both name {item[0]}. Give two different columns.")
        require_scalar(source, basket, "--basket")
        require_scalar(source, item, "--item")
        source = reading.store(source, [*basket, *item, *needed.named, *needed.spare])
        reading.recognise(basket=tuple(basket), item=tuple(item))
        if layout or not _holds_lists(reading, source, basket, item):
            source = without_totals(reading, source, basket[0], item=item[0])
            reading.recognise(layout="transaction")
            return Transactions(source, basket, item)
        layout = "list"
    if not options.layout:
        reading.notes.append(f"Recognised the {layout} layout.")
    reading.recognise(layout=layout)
    # Late, to keep them off the way of a run on order lines.
    spread = import_module(f"sqlminer.reading.{_MODULES[str(layout)]}").spread
    found: Transactions = spread(reading, source, needed)
    return found


def _wide_layout(reading: Reading, source: Source, basket: list[str], item: list[str]) -> str | None:
    """The layout of a source with one row per basket, if it shows."""
    if not source.has_header:
        return "list"
    if reading.options.item and not item:
        return None
    others = item if reading.options.item else [name for name in source.columns if name not in basket]
    if any(kind == "list" for _, kind in source.kinds(others)):
        return "list"
    sample = reading.sample(source, source.columns)
    flags = [name for name in others if are_flags(sample[name])]
    rest = [name for name in others if name not in flags]
    is_rest_id = not basket and rest == others[:1] and are_unique(sample[rest[0]])
    # Beside a basket id, a few columns such as the day or the store may describe the basket.
    is_described = bool(basket) and not item and len(flags) > 2 * len(rest) and are_unique(sample[basket[0]])
    if (not rest or is_rest_id or is_described) and sum(any(sample[name]) for name in flags) > 1:
        return "onehot"
    if len(matching(NUMBERED_ITEM, others)) > 1 or any(_is_bracketed(sample, name) for name in others):
        return "list"
    for name in item or matching(ITEMS, others) or (others if len(others) == 1 else []):
        cells = list(filter(None, sample[name]))
        if len(source.columns) == 1 or (are_lists(cells) and not item) or _is_plural(sample, name, basket):
            return "list"
    return None


def _is_bracketed(sample: Sample, name: str) -> bool:
    cells = list(filter(None, sample[name]))
    return all(map(is_bracketed, cells)) and are_lists(cells)


def _is_plural(sample: Sample, name: str, basket: list[str]) -> bool:
    return bool(matching(ITEMS, [name])) and (not basket or are_unique(sample[basket[0]]))


def _holds_lists(reading: Reading, source: Source, basket: list[str], item: list[str]) -> bool:
    """Whether what looks like order lines has one row per basket, with all of its items in a cell."""
    is_text = len(item) == 1 and kind_of(source.columns[item[0]]) == "text"
    if not is_text or not reading.session.reaches_files:
        return False
    sample = reading.sample(source, [*basket, *item])
    baskets = [str(key) for key in zip(*(sample[name] for name in basket), strict=True) if any(key)]
    cells = list(filter(None, sample[item[0]]))
    sign = item_separator(cells)
    if not are_unique(baskets) or not any(sign in cell for cell in cells):
        return False
    if reading.session.tuples("reading/repeated", source=source.relation, columns=basket):
        return False
    if not are_lists(cells):
        reading.warnings.append(
            f"Each basket has one line. If {item[0]} lists several items, give --layout list."
        )
    return are_lists(cells)
