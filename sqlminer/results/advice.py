"""Why a run found nothing, and what to try."""

from sqlminer.names import listing
from sqlminer.options import MiningOptions, Options, flag
from sqlminer.reading.columns import named_column

FEW_BASKETS = 500
TOO_FEW_BASKETS = "So few baskets can show only a very strong pattern."
ONLY_CHANCE = (
    "Nothing stands out: no items sell together more than chance and the sizes of the baskets explain."
)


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


def why_no_findings(all_options: Options, baskets: int) -> str:
    options = all_options.mining
    if not baskets:
        return "The source is empty."
    if options.max_length == 1:
        return "A finding needs two items. Raise --max-length."
    cause = ONLY_CHANCE
    if customer := named_column(all_options.reading.customer):
        cause += f" Each {customer[0]} counts once, and five are needed; --customer none counts every basket."
    if baskets < FEW_BASKETS:
        return f"{cause} {TOO_FEW_BASKETS}"
    given = ("min_support", "min_count", "top", "min_confidence", "min_lift", "antecedent", "consequent")
    if binding := [flag(name) for name in given if getattr(options, name)]:
        return f"{cause} Without {listing(binding)}, more sets would be tested."
    return f"{cause} A longer period, or groups of articles with --roll-up, may show more."
