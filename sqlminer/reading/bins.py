"""Turns the cells of attributes into items: measures which are numbers, and where they are cut into bins."""

import json
import math
import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from sqlminer.errors import InputError
from sqlminer.names import listing
from sqlminer.reading.columns import CODE, require
from sqlminer.reading.context import Reading
from sqlminer.reading.formats import Holds, measure_cells
from sqlminer.reading.plan import Plan
from sqlminer.reading.source import NUMBERS, Preview, Source
from sqlminer.steps.relations import Relation, Table

_DEFAULT_BINS, _MOST_BINS = 3, 1000


def attribute_items(reading: Reading, source: Source, cells: Relation, plan: Plan) -> tuple[Relation, Plan]:
    """`number, item`, and the plan. Its options name every edge, so that other data is cut where this was."""
    session, names = reading.session, plan.layout.items
    given_bins = dict(_parse_bins(source, text) for text in plan.options.bins)
    edges = dict(_parse_edges(source, text) for text in plan.options.edges)
    bins = {name: given_bins.get(name, given_bins.get("", _DEFAULT_BINS)) for name in names}
    values = session.table("reading/attributes:values", cells=cells, cleaned=source.is_file)
    must_cut = {name for name in names if name in edges or given_bins.get(name)}
    numbers = _numbers(reading, source, values, bins, must_cut)
    casts = defaultdict(list)
    for place, name in enumerate(names, 1):
        if name in numbers:
            casts[numbers[name]].append(place)
    amounts = session.table("reading/attributes:amounts", values=values, casts=list(casts.items()))
    to_cut = [bins[name] if name in numbers and name not in edges else 0 for name in names]
    for row in session.rows("reading/attributes:quantiles", amounts=amounts, bins=json.dumps(to_cut)):
        edges[names[row["place"] - 1]] = row["edges"]
    cuts = {name: [_as_text(edge) for edge in edges[name]] for name in numbers if name in edges}
    if cuts:
        described = (f"{name} at {' and '.join(points)}" for name, points in cuts.items())
        reading.notes.append(f"Cut into bins: {listing(described)}.")
    options = replace(
        plan.options,
        edges=tuple(f"{name}={','.join(points)}" for name, points in cuts.items()),
        bins=tuple(f"{name}=0" for name in names if name not in cuts and (name in numbers or not bins[name])),
    )
    columns = [
        {"name": name, "is_number": name in numbers, "bins": _bins(cuts[name]) if name in cuts else None}
        for name in names
    ]
    items = session.subquery(
        "reading/attributes:items", cells=cells, amounts=amounts, columns=json.dumps(columns)
    )
    return items, replace(plan, options=options)


def _bins(edges: Sequence[str]) -> list[dict[str, str]]:
    return [{"low": low, "name": f"[{low},{high})"} for low, high in pairwise(["-inf", *edges, "inf"])]


def _numbers(
    reading: Reading, source: Source, values: Table, bins: Mapping[str, int], must_cut: Collection[str]
) -> dict[str, str]:
    """For each column that holds amounts, the SQL that reads its `cell`."""
    names = [name for name in bins if name in must_cut or not CODE.search(name)]
    untyped = set(names).intersection(source.untyped)
    places = {place: name for place, name in enumerate(bins, 1) if name in untyped}
    texts = reading.session.subquery("reading/attributes:of_columns", values=values, places=list(places))
    formats = measure_cells(reading, source, texts, places, column="cell")
    numbers = {}
    for name in names:
        found = formats.get(name)
        holds, problem = (found.holds, found.problem) if found else (None, "")
        if source.kind(name) in NUMBERS:
            numbers[name] = "cell"
        elif holds is Holds.NUMBERS or (holds in (Holds.CODES, Holds.NOTHING) and name in must_cut):
            numbers[name] = formats[name].sql
        elif holds is Holds.AMBIGUOUS_NUMBERS:
            raise InputError(f"{name} cannot be cut into bins. {problem}")
        elif name in must_cut:
            problem = problem if holds is Holds.TEXT else f"The column {name} does not hold numbers."
            raise InputError(f"{problem} Correct it, or leave it out of --bins and --edges.")
        elif holds is Holds.TEXT and bins[name] and _are_mostly_numbers(source.filled(name)):
            # One stray word must not turn a measurement into hundreds of items.
            raise InputError(f"{problem} Correct it, or take each value as it is with --bins {name}=0.")
    return numbers


def _are_mostly_numbers(cells: Sequence[str]) -> bool:
    numbers = sum(bool(re.fullmatch(r"-?(0|[1-9]\d*)([.,]\d+)?", value)) for value in set(cells))
    return numbers >= max(5, 0.8 * len(set(cells)))


def _parse_bins(source: Preview, text: str) -> tuple[str, int]:
    """The column, which is empty for all of them, and its number of bins."""
    name, _, count = text.rpartition("=")
    if not re.fullmatch("[0-9]{1,4}", count.strip()) or int(count) == 1 or int(count) > _MOST_BINS:
        raise InputError(f"--bins takes 2 to {_MOST_BINS} bins, or 0 for none, as in 4 or age=4, not {text}.")
    return name and require(source, name, "--bins"), int(count)


def _parse_edges(source: Preview, text: str) -> tuple[str, list[float]]:
    name, _, listed = text.rpartition("=")
    try:
        points = sorted({float(point) for point in listed.split(",")})
    except ValueError:
        points = []
    if not name or not points or not all(map(math.isfinite, points)):
        raise InputError(f"--edges takes a column and numbers, as in age=18,65, not {text}.")
    return require(source, name, "--edges"), points


def _as_text(edge: float) -> str:
    return repr(edge + 0.0).removesuffix(".0")  # adding 0.0 turns -0.0 into 0.0
