"""Why a run found nothing, and what to try."""

from sqlminer.options import MiningOptions


def why_no_rules(options: MiningOptions, baskets: int, min_count: int, has_pairs: bool) -> str:
    if not baskets:
        return "The source is empty."
    if options.max_length == 1:
        return "A rule needs two items. Raise --max-length."
    if has_pairs:
        lift = " or --min-lift" if options.min_lift else ""
        return f"Some items sell together, but no rule is strong enough. Lower --min-confidence{lift}."
    if options.antecedent or options.consequent:
        return (
            f"The items asked for share fewer than {min_count:,} baskets with any other. Lower the threshold."
        )
    if min_count > 2:
        return (
            f"No two items share {min_count:,} baskets. Lower --min-support or --min-count, or leave both "
            "out to have a threshold found."
        )
    return "Hardly any items share a basket. Check that --basket names the order and not the line."
