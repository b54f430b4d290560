"""Puts a segment of the report into plain words."""

from sqlminer.options import MiningOptions
from sqlminer.output.report.data import SegmentData
from sqlminer.results.advice import why_no_rules
from sqlminer.session import Row

_FINDINGS = 6


def findings(segment: SegmentData) -> list[Row]:
    """The strongest rules that each tell something new: `rule` is its place, and `text` the sentence."""
    gains = [
        (number, rule)
        for number, rule in enumerate(segment.rules)
        if len(rule["consequent"]) == 1 and rule["lift"] > 1 and not rule["is_redundant"]
    ]
    gains = [(number, rule) for number, rule in gains if rule["is_significant"]] or gains
    chosen: dict[int, set[int]] = {}  # the items of each finding, by the one that it leads to
    places = []
    for most_shared in (0, 1):
        for number, rule in gains:
            (then,) = rule["consequent"]
            items = {*rule["antecedent"], then}
            is_news = then not in chosen and items.difference(*chosen.values())
            if (
                len(chosen) < _FINDINGS
                and is_news
                and all(len(items & old) <= most_shared for old in chosen.values())
            ):
                chosen[then] = items
                places.append(number)
    return [{"rule": number, "text": _sentence(segment, segment.rules[number])} for number in sorted(places)]


def advice(segment: SegmentData, options: MiningOptions) -> str:
    """Why there are no findings, and what to try."""
    if segment.rules:
        return "No rule with one item on its right side beats the usual rate. The table below has the rules."
    return why_no_rules(options, segment.baskets, segment.min_count, has_pairs=bool(segment.pairs))


def _sentence(segment: SegmentData, rule: Row) -> str:
    def names(side: str) -> str:
        *first, last = (str(segment.items[item]["label"]) for item in rule[side])
        return f"{', '.join(first)} and {last}" if first else last

    # Rounding must not turn "nearly all" into "all", nor a small gain into none.
    percent = 100 if rule["confidence"] == 1 else min(99, round(100 * rule["confidence"]))
    lift = f"{rule['lift']:,.{2 if rule['lift'] < 1.1 else 1 if rule['lift'] < 100 else 0}f}"
    return (
        f"{percent or 'Under 1'}% of the orders with {names('antecedent')} also hold {names('consequent')}, "
        f"{lift} times the usual rate; {rule['count']:,} order{'' if rule['count'] == 1 else 's'}."
    )
