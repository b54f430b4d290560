"""Reads the selection of the results that a report holds: one part for each segment."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from sqlminer.analysis.bundles import list_bundles
from sqlminer.results.stored import Record, Stored

# What keeps the page quick to open and small enough to mail.
_MOST_SEGMENTS = 500
_MOST_RULES = 3_000
_MOST_RULES_OF_ALL_SEGMENTS = 12_000
_PAIRS_PER_RULE = 4
_BUNDLES = 8
_BEST_SELLERS = 10


@dataclass(frozen=True)
class Part:
    """One segment, or the whole. Rules, pairs and bundles name an item by its place in `items`."""

    name: str | None
    baskets: int
    min_count: int
    stored_rules: int
    stored_pairs: int
    items: list[Record]
    """`key, label, count`, commonest first."""
    rules: list[Record]
    """Strongest first."""
    pairs: list[tuple[int, int, int]]
    bundles: list[Record]


def read_parts(stored: Stored) -> tuple[list[Part], int]:
    """The parts, and the number of segments that there are."""
    session = stored.session
    tables = {name: stored.table(name) for name in ("stored_rules", "itemsets", "items")}
    totals = stored.table("segments" if stored.segmented else "run")
    context: Record = {**tables, "segmented": stored.segmented}
    context["parts"] = session.table("report/segments", totals=totals, most=_MOST_SEGMENTS, **context)
    heads = sorted(session.read(context["parts"]), key=lambda head: head["part"])
    if not heads:
        return [Part(None, 0, stored.run["min_count"], 0, 0, [], [], [], [])], 0
    even_share = min(_MOST_RULES, _MOST_RULES_OF_ALL_SEGMENTS // len(heads))
    # Segments with few rules leave their room to the others.
    most = bisect_right(
        range(1, _MOST_RULES + 1),
        _MOST_RULES_OF_ALL_SEGMENTS,
        key=lambda cap: sum(min(head["rules"], cap) for head in heads),
    )
    valued = "value" in session.columns(tables["stored_rules"])
    measures = stored.table("rule_measures")
    rules = _by("part", session.rows("report/rules", measures=measures, valued=valued, most=most, **context))
    pairs = _by("part", session.rows("report/pairs", most=even_share * _PAIRS_PER_RULE, **context))
    items = _by("part", session.rows("report/items", best_sellers=_BEST_SELLERS, **context))
    bundles = _by("segment", list_bundles(stored, _BUNDLES).bundles)
    parts = [
        _part(
            head, items[head["part"]], rules[head["part"]], pairs[head["part"]], bundles[head.get("segment")]
        )
        for head in heads
    ]
    return parts, heads[0].get("segments", 0)


def _by(column: str, records: Iterable[Record]) -> dict[object, list[Record]]:
    groups = defaultdict(list)
    for record in records:
        groups[record.pop(column, None)].append(record)
    return groups


def _part(
    head: Record, items: list[Record], rules: list[Record], pairs: list[Record], bundles: list[Record]
) -> Part:
    used = {item["item"] for item in items[:_BEST_SELLERS]}
    used.update(item for rule in rules for item in (*rule["antecedent"], *rule["consequent"]))
    used.update(item for pair in pairs for item in (pair["one"], pair["other"]))
    used.update(item for bundle in bundles for item in bundle["items"])
    kept = [item for item in items if item["item"] in used]
    place = {item["item"]: number for number, item in enumerate(kept)}

    def placed(record: Record, *lists: str) -> Record:
        return record | {name: [place[item] for item in record[name]] for name in lists}

    return Part(
        name=_segment_name(head["name"]) if "name" in head else None,
        baskets=head["baskets"],
        min_count=head["min_count"],
        stored_rules=head["rules"],
        stored_pairs=pairs[0]["stored_pairs"] if pairs else 0,
        items=[{"key": item["item_key"], "label": _label(item), "count": item["count"]} for item in kept],
        rules=[placed(rule, "antecedent", "consequent") for rule in rules],
        pairs=[(place[pair["one"]], place[pair["other"]], pair["count"]) for pair in pairs],
        bundles=[placed(bundle, "items") for bundle in bundles],
    )


def _segment_name(text: str | None) -> str:
    return "(no value)" if text is None else text.removesuffix(" 00:00:00")


def _label(item: Record) -> str:
    """Articles that share a name are told apart by their keys."""
    return f"{item['label']} ({item['item_key']})" if item["namesakes"] > 1 else str(item["label"])
