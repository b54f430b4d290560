"""Puts a part of the report into plain words."""

from sqlminer.output.report_data import Part
from sqlminer.results.stored import Record

_FINDINGS = 6


def findings(part: Part) -> list[Record]:
    """The strongest rules that each tell something new: `rule` is its place, and `text` the sentence."""
    gains = [
        (number, rule)
        for number, rule in enumerate(part.rules)
        if len(rule["consequent"]) == 1 and rule["lift"] > 1 and not rule["is_redundant"]
    ]
    gains = [(number, rule) for number, rule in gains if rule["is_significant"]] or gains
    told: dict[int, set[int]] = {}  # the items of each finding, by the one that it leads to
    places = []
    for most_shared in (0, 1):
        for number, rule in gains:
            (then,) = rule["consequent"]
            items = {*rule["antecedent"], then}
            is_news = then not in told and items.difference(*told.values())
            if (
                len(told) < _FINDINGS
                and is_news
                and all(len(items & old) <= most_shared for old in told.values())
            ):
                told[then] = items
                places.append(number)
    return [{"rule": number, "text": _sentence(part, part.rules[number])} for number in sorted(places)]


def advice(part: Part, options: Record) -> str:
    """Why there are no findings, and what to try."""
    if part.rules:
        return "No rule with one item on its right side beats the usual rate. The table below has the rules."
    if not part.baskets:
        return "The source gave no orders. Check the source and the filters, shown at the end of this page."
    if options.get("max_length") == 1:
        return "A rule needs two items. Run again with a higher --max-length."
    if part.pairs:
        return (
            "Some articles sell together, but no rule reaches the thresholds. Choose an article below to see "
            "what goes with it, or run again with a lower --min-confidence or --min-lift."
        )
    if part.min_count > 2:
        return (
            f"No two articles share {part.min_count:,} orders. Run again with a lower --min-support or "
            "--min-count, or leave both out to have a threshold found."
        )
    return "Hardly any articles share an order. Check that --basket names the order and not the line."


def _sentence(part: Part, rule: Record) -> str:
    def names(side: str) -> str:
        *first, last = (str(part.items[item]["label"]) for item in rule[side])
        return f"{', '.join(first)} and {last}" if first else last

    # Rounding must not turn "nearly all" into "all", nor a small gain into none.
    percent = 100 if rule["confidence"] == 1 else min(99, round(100 * rule["confidence"]))
    lift = f"{rule['lift']:,.{2 if rule['lift'] < 1.1 else 1 if rule['lift'] < 100 else 0}f}"
    return (
        f"{percent or 'Under 1'}% of the orders with {names('antecedent')} also hold {names('consequent')}, "
        f"{lift} times the usual rate; {rule['count']:,} order{'' if rule['count'] == 1 else 's'}."
    )
