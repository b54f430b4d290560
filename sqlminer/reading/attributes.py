"""The attributes layout: one row per case, each cell an item `column=value`, with numbers in bins."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from sqlminer.errors import InputError
from sqlminer.names import listing, quote
from sqlminer.reading.columns import ROW_ID, matching, require, require_scalar
from sqlminer.reading.rows import Rows, given_columns, named_id
from sqlminer.reading.shapes import are_unique
from sqlminer.reading.source import Needed, Reading, Source, Transactions, is_number, kind_of
from sqlminer.reading.text_values import typed
from sqlminer.steps.relations import Relation

_DEFAULT_BINS, _MOST_BINS = 3, 1000
_CODE = re.compile(r"(?i:(^|[\W_])(id|nr|zip|plz|code))$|[a-z]I[Dd]$")


def spread(reading: Reading, source: Source, needed: Needed) -> Transactions:
    sample = reading.sample(source, source.columns)
    basket, given = given_columns(reading, source)
    if not basket and source.has_header:
        unique = [name for name in source.columns if name not in given and are_unique(sample[name])]
        ids = [name for name in unique if _CODE.search(name) or matching(ROW_ID, [name])]
        basket = named_id(source, sample, unique[:1]) or ids[:1]
    cells = given or [name for name in source.columns if name not in (*basket, *needed.apart)]
    require_scalar(source, cells, "--item")
    bins, edges = _bins(reading, source), _edges(reading, source)
    rows = Rows.store(reading, source, basket, cells, needed)
    stored = reading.session.subquery(
        "reading/attribute_cells",
        rows=rows.source.relation,
        number=rows.number,
        cells=cells,
        untyped=[name for name in cells if name in source.untyped],
        cleaned=[name for name in cells if source.is_file and source.columns[name] == "VARCHAR"],
    )
    asked = [name for name in cells if name in edges or bins.get(name)]
    # One stray word must not turn a measurement into hundreds of values.
    expected = [name for name in cells if bins.get(name, bins.get(None)) != 0 and _is_measured(sample[name])]
    numbers = _numbers(reading, replace(rows.source, relation=stored), cells, asked, expected)
    counts = {name: bins.get(name, bins.get(None, _DEFAULT_BINS)) for name in numbers if name not in edges}
    edges |= _quantiles(reading, stored, numbers, counts)
    cut = {name: [_shown(edge) for edge in edges[name]] for name in numbers if name in edges}
    # With these, other data is cut where this was.
    reading.recognise(
        edges=tuple(f"{name}={','.join(points)}" for name, points in cut.items()),
        bins=tuple(
            f"{n}=0" for n in cells if n not in cut and (n in numbers or bins.get(n, bins.get(None)) == 0)
        ),
    )
    if cut:
        described = (f"{name} at {' and '.join(points)}" for name, points in cut.items())
        reading.notes.append(f"Cut into bins: {listing(described)}.")
    items = reading.session.subquery(
        "reading/attribute_items",
        rows=stored,
        number=rows.number,
        cells=[
            (name, kind_of(source.columns[name]), numbers.get(name), list(pairwise(_ends(cut.get(name)))))
            for name in cells
        ],
    )
    return rows.lines(reading, items)


def _numbers(
    reading: Reading, source: Source, cells: Sequence[str], asked: Sequence[str], expected: Sequence[str]
) -> dict[str, str]:
    """SQL for the columns that measure something. The `asked` and the `expected` must."""
    measured = [name for name in cells if name in asked or not _CODE.search(name)]
    texts = [name for name in measured if name in source.untyped]
    values = typed(reading, source, texts)
    for name, problem in values.ambiguous.items():
        if "--decimal" in problem:
            raise InputError(f"{name} cannot be cut into bins. {problem}")
    found = {name: quote(name) for name in measured if is_number(source.columns[name])}
    found |= {name: sql for name, sql in values.numbers.items() if name in asked or name not in values.codes}
    for name in asked:
        if name not in found:
            problem = values.text.get(name, f"The column {name} does not hold numbers.")
            raise InputError(f"{problem} Correct it, or leave it out of --bins and --edges.")
    for name in expected:
        if name in values.text:
            raise InputError(
                f"{values.text[name]} Correct it, or take each value as it is with --bins {name}=0."
            )
    return {name: found[name] for name in cells if name in found}


def _is_measured(cells: Sequence[str | None]) -> bool:
    values = set(filter(None, cells))
    numbers = sum(bool(re.fullmatch(r"-?(0|[1-9]\d*)([.,]\d+)?", value)) for value in values)
    return numbers >= max(5, 0.8 * len(values))


def _quantiles(
    reading: Reading, rows: Relation, numbers: dict[str, str], counts: dict[str, int]
) -> dict[str, list[float]]:
    """Edges for the columns that have more values than bins. Each edge is the least value of its bin."""
    columns = [(name, numbers[name], count) for name, count in counts.items() if count]
    found = reading.session.tuples("reading/quantiles", rows=rows, columns=columns) if columns else []
    return {
        name: sorted(set(points) - {least[0]}) or [least[1]]
        for name, values, least, points in found
        if values > counts[name]
    }


def _bins(reading: Reading, source: Source) -> dict[str | None, int]:
    found = {}
    for given in reading.options.bins:
        name, _, count = given.rpartition("=")
        if not re.fullmatch("[0-9]{1,4}", count.strip()) or int(count) == 1 or int(count) > _MOST_BINS:
            raise InputError(
                f"--bins takes 2 to {_MOST_BINS} bins, or 0 for none, as in 4 or age=4, not {given}."
            )
        found[require(source, name, "--bins") if name else None] = int(count)
    return found


def _edges(reading: Reading, source: Source) -> dict[str, list[float]]:
    found = {}
    for given in reading.options.edges:
        name, _, listed = given.rpartition("=")
        try:
            points = sorted({float(point) for point in listed.split(",")})
        except ValueError:
            points = []
        if not name or not points or not all(map(math.isfinite, points)):
            raise InputError(f"--edges takes a column and numbers, as in age=18,65, not {given}.")
        found[require(source, name, "--edges")] = points
    return found


def _shown(edge: float) -> str:
    return repr(edge + 0.0).removesuffix(".0")


def _ends(points: list[str] | None) -> list[str]:
    return ["-inf", *points, "inf"] if points else []
