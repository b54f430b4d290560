"""Reads the selection of the results that a report holds."""

from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass

from sqlminer.results.finding_list import list_bundles
from sqlminer.results.stored import Stored
from sqlminer.results.tested import Tested
from sqlminer.session import Row, Session
from sqlminer.steps.relations import Relation, Table

# What keeps the page quick to open and small enough to mail: the most of one segment, and of all.
_MOST = {"articles": (100_000, 100_000), "findings": (3_000, 6_000), "rules": (3_000, 12_000)}
_MOST_SEGMENTS, _MOST_ANSWERS, _BUNDLES = 500, 20_000, 30
LINKS_EACH, _MOST_LINKS = 10, 300_000
# The pairs within a finding grow with its square.
_LONGEST_FINDING = 100
_NOT_IN_FORMAT_1 = ("stored_articles", "stored_partners")
_ANSWERS = {
    "substitutes": ("substitute", "customers count expected"),
    "next_purchases": ("next_item", "customers confidence median_days"),
    "comparison": (None, "labels status count_before count_after lift_before lift_after value_change"),
}


@dataclass(frozen=True)
class Contents:
    segments: list[Row]
    """The largest segments, or one for the whole. Each has its totals and its lists."""
    stored_segments: int
    """0 without --by."""
    links_each: int
    """The partners and the offers that each article has room for."""


def read_contents(stored: Stored, tested: Tested) -> Contents:
    session = stored.session.with_context(
        **{name: stored.table(name) if name in stored.names else None for name in _NOT_IN_FORMAT_1}
    )
    catalog = session.subquery("commands/report:catalog", items=stored.table("items"))
    shown = session.table(
        "commands/report:segments",
        totals=stored.totals(),
        catalog=catalog,
        findings=tested.stored_findings,
        stored_rules=stored.table("stored_rules"),
        limit=_MOST_SEGMENTS,
    )
    all_totals = sorted(session.read(shown), key=lambda totals: totals["segment_no"])
    room = {name: _room_each([totals[name] for totals in all_totals], *most) for name, most in _MOST.items()}
    placed = session.table("commands/report:placed", catalog=catalog, shown=shown, limit=room["articles"])
    links_each = min(LINKS_EACH, _MOST_LINKS // max(placed.rows, 1))
    lists = _about_articles(session, stored, tested, placed, links_each)
    lists |= _ranked_lists(stored, tested, shown, room)
    by_segment_no = {name: _by("segment_no", rows) for name, rows in lists.items()}
    bundles = _by("segment", list_bundles(stored, tested.stored_findings, _BUNDLES).rows)
    segments = [
        _segment(
            totals,
            bundles[totals.get("segment")],
            {name: groups[totals["segment_no"]] for name, groups in by_segment_no.items()},
        )
        for totals in all_totals
    ]
    if not segments:
        nothing = {"baskets": 0, "min_count": stored.run["min_count"], **dict.fromkeys(_MOST, 0)}
        return Contents([_segment(nothing, [], {name: [] for name in lists})], 0, links_each)
    return Contents(segments, all_totals[0]["segments"] if stored.extras.segmented else 0, links_each)


def _room_each(stored_counts: list[int], most_of_one: int, most_of_all: int) -> int:
    """Segments with few rows leave their space to the others."""
    return bisect_right(
        range(1, most_of_one + 1),
        most_of_all,
        key=lambda room: sum(min(count, room) for count in stored_counts),
    )


def _about_articles(
    session: Session, stored: Stored, tested: Tested, placed: Table, links_each: int
) -> dict[str, list[Row]]:
    shared = {"placed": placed, "itemsets": stored.table("itemsets"), "limit": links_each}
    return {
        "articles": session.rows("commands/report:articles", rule_items=stored.table("rule_items"), **shared),
        "partners": session.rows(
            "commands/report:partners",
            findings=tested.stored_findings,
            longest_finding=_LONGEST_FINDING,
            **shared,
        ),
        "offers": session.rows("commands/report:offers", cross_sell=stored.table("cross_sell"), **shared),
    }


def _ranked_lists(stored: Stored, tested: Tested, shown: Table, room: dict[str, int]) -> dict[str, list[Row]]:
    def first(table: Relation, other_item: str | None, columns: str, limit: int) -> list[Row]:
        return stored.session.rows(
            "commands/report:first",
            table=table,
            shown=shown,
            other_item=other_item,
            columns=[name for name in columns.split() if name != "value_change" or stored.extras.has_money],
            limit=limit,
        )

    return {
        "rules": stored.session.rows(
            "commands/report:rules",
            shown=shown,
            stored_rules=stored.table("stored_rules"),
            measures=tested.rule_measures,
            limit=room["rules"],
        ),
        "findings": first(tested.findings, None, "finding count expected", room["findings"]),
        **{
            name: first(stored.table(name), *wanted, _MOST_ANSWERS // max(shown.rows, 1))
            if name in stored.names
            else []
            for name, wanted in _ANSWERS.items()
        },
    }


def _by(column: str, rows: list[Row]) -> dict[object, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[row.pop(column, None)].append(row)
    return groups


def _segment(totals: Row, bundles: list[Row], lists: dict[str, list[Row]]) -> Row:
    keys = {article.pop("item"): article["key"] for article in lists["articles"]}
    return {
        "name": _segment_name(totals["name"]) if "segment" in totals else None,
        "baskets": totals["baskets"],
        "min_count": totals["min_count"],
        "stored": {name: totals[name] for name in _MOST},
        "bundles": [
            {name: bundle.get(name) for name in ("count", "expected", "value")}
            | {"items": [keys.get(item, str(item)) for item in bundle["items"]]}
            for bundle in bundles
        ],
        **lists,
        # These are most of the page, so they go without their columns' names.
        **{name: [tuple(row.values()) for row in lists[name]] for name in ("partners", "offers")},
    }


def _segment_name(text: str | None) -> str:
    return "(no value)" if text is None else text.removesuffix(" 00:00:00")
