"""Reads the selection of the results that a report holds."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from sqlminer.results.finding_list import list_bundles
from sqlminer.results.stored import Stored
from sqlminer.results.tested import Tested
from sqlminer.session import Row

# What keeps the page quick to open and small enough to mail.
_MOST_SEGMENTS = 500
_MOST_RULES = 3_000
_MOST_RULES_OF_ALL_SEGMENTS = 12_000
_PAIRS_PER_RULE = 4
_FINDINGS = 12
_BUNDLES = 8
_BEST_SELLERS = 10


@dataclass(frozen=True)
class SegmentData:
    """One segment, or the whole. Findings, rules, pairs and bundles name an item by its place in `items`."""

    name: str | None
    baskets: int
    min_count: int
    stored_rules: int
    stored_pairs: int
    items: list[Row]
    """`key, label, count, is_charge`, commonest first."""
    rules: list[Row]
    """Strongest first."""
    pairs: list[tuple[int, int, int, bool]]
    """Two items, their count, and whether some finding holds both."""
    bundles: list[Row]
    findings: list[Row]


def read_segments(stored: Stored, tested: Tested) -> tuple[list[SegmentData], int]:
    """The segments that the page holds, and how many there are. Without --by, one for the whole and 0."""
    session, stored_rules, items = stored.session, stored.table("stored_rules"), stored.table("items")
    shown = session.table(
        "commands/report:segments", totals=stored.totals(), stored_rules=stored_rules, limit=_MOST_SEGMENTS
    )
    all_totals = sorted(session.read(shown), key=lambda totals: totals["segment_no"])
    if not all_totals:
        return [SegmentData(None, 0, stored.run["min_count"], 0, 0, [], [], [], [], [])], 0
    # Segments with few rules leave their space to the others.
    rules_each = bisect_right(
        range(1, _MOST_RULES + 1),
        _MOST_RULES_OF_ALL_SEGMENTS,
        key=lambda most: sum(min(totals["rules"], most) for totals in all_totals),
    )
    pairs_each = _PAIRS_PER_RULE * min(_MOST_RULES, _MOST_RULES_OF_ALL_SEGMENTS // len(all_totals))
    measures, itemsets = tested.rule_measures, stored.table("itemsets")
    shared = {"shown": shown, "findings": tested.stored_findings, "items": items}
    by_segment_no = [
        _by("segment_no", rows)
        for rows in (
            session.rows("commands/report:items", best_sellers=_BEST_SELLERS, **shared),
            session.rows(
                "commands/report:rules",
                shown=shown,
                stored_rules=stored_rules,
                measures=measures,
                limit=rules_each,
            ),
            session.rows("commands/report:pairs", itemsets=itemsets, limit=pairs_each, **shared),
            session.rows("commands/report:findings", shown=shown, findings=tested.findings, limit=_FINDINGS),
        )
    ]
    bundles = _by("segment", list_bundles(stored, tested.stored_findings, _BUNDLES).rows)
    segments = [
        _segment_data(
            totals, bundles[totals.get("segment")], *(rows[totals["segment_no"]] for rows in by_segment_no)
        )
        for totals in all_totals
    ]
    return segments, all_totals[0]["segments"] if stored.extras.segmented else 0


def _by(column: str, rows: Iterable[Row]) -> dict[object, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[row.pop(column, None)].append(row)
    return groups


def _segment_data(
    totals: Row, bundles: list[Row], items: list[Row], rules: list[Row], pairs: list[Row], findings: list[Row]
) -> SegmentData:
    used = {item["item"] for item in items[:_BEST_SELLERS]}
    used.update(item for rule in rules for item in (*rule["antecedent"], *rule["consequent"]))
    used.update(item for pair in pairs for item in (pair["one"], pair["other"]))
    used.update(item for found in (*bundles, *findings) for item in found["items"])
    kept = [item for item in items if item["item"] in used]
    place = {item["item"]: number for number, item in enumerate(kept)}

    def placed(row: Row, *lists: str) -> Row:
        return row | {name: [place[item] for item in row[name]] for name in lists}

    return SegmentData(
        name=_segment_name(totals["name"]) if "segment" in totals else None,
        baskets=totals["baskets"],
        min_count=totals["min_count"],
        stored_rules=totals["rules"],
        stored_pairs=pairs[0]["stored_pairs"] if pairs else 0,
        items=[
            {
                "key": item["item_key"],
                "label": _label(item),
                "count": item["count"],
                "is_charge": item["is_charge"],
            }
            for item in kept
        ],
        rules=[placed(rule, "antecedent", "consequent") for rule in rules],
        pairs=[
            (place[pair["one"]], place[pair["other"]], pair["count"], pair["is_in_finding"]) for pair in pairs
        ],
        bundles=[placed(bundle, "items") for bundle in bundles],
        findings=[placed(finding, "items") for finding in findings],
    )


def _segment_name(text: str | None) -> str:
    return "(no value)" if text is None else text.removesuffix(" 00:00:00")


def _label(item: Row) -> str:
    """Articles that share a name are told apart by their keys."""
    return f"{item['label']} ({item['item_key']})" if item["namesakes"] > 1 else str(item["label"])
