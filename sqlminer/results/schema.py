"""What the result tables and their columns mean. These texts are stored as comments."""

from dataclasses import dataclass
from typing import NamedTuple

from sqlminer.engines.base import ResultTable
from sqlminer.options import ReadingOptions
from sqlminer.steps.relations import Query

FORMAT_VERSION = 2


class View(NamedTuple):
    step: str
    reads: tuple[str, ...] = ("stored_rules",)


VIEWS = {
    "rules": View("results/views:rules"),
    "rule_measures": View("results/views:rule_measures"),
    "rule_items": View("results/views:rule_items"),
    "cross_sell": View("results/views:cross_sell", ("stored_rules", "stored_articles", "stored_partners")),
    "findings": View("results/views:findings", ("stored_findings",)),
}


@dataclass(frozen=True)
class Extras:
    """What only some runs have. Every step of a command sees these three variables."""

    segmented: bool = False
    has_labels: bool = False
    has_money: bool = False

    @classmethod
    def of(cls, options: ReadingOptions) -> "Extras":
        return cls(bool(options.by), bool(options.label), bool(options.value))

    def has_column(self, name: str) -> bool:
        optional = {
            "segment": self.segmented,
            "caption": self.has_labels,
            "labels": self.has_labels,
            "captions": self.has_labels,
            "value": self.has_money,
            "surplus_value": self.has_money,
            "missed_value": self.has_money,
            "value_change": self.has_money,
        }
        return optional.get(name, True)


class Description(NamedTuple):
    comment: str
    shared_columns: str
    """Names from `_SHARED`, with spaces between them."""
    own_columns: dict[str, str]


_SHARED = {
    "rule_id": "The rule, as in rules",
    "segment": "The value of --by",
    "item": "The item, in the type of the source column",
    "support": "count divided by the number of baskets",
    "confidence": "Of the baskets with the antecedent, the share that hold the consequent",
    "lift": "Confidence divided by the consequent's support; 1 is independence",
    "antecedent": "The if side, sorted",
    "consequent": "The then side, sorted",
    "rule": "The rule as text, with labels",
    "caption": "The rule as text; stored only where there are labels",
    "count": "Baskets that hold all the items",
    "antecedent_count": "Baskets that hold the antecedent",
    "consequent_count": "Baskets that hold the consequent",
    "baskets": "The number of baskets, N",
    "min_count": "The fewest baskets that made an itemset frequent",
    "is_redundant": "A rule with a part of this antecedent has the same consequent and no less confidence",
    "value": "Revenue of these items in the baskets that hold them all",
    "missed_value": "An estimate: baskets with only the antecedent, times the consequent's mean value",
    "rank": "1 is the best",
    "max_length": "The most items in an itemset, as given or chosen; NULL for no limit",
    "items": "The items, sorted",
    "labels": "The items' labels, in the same order",
    "captions": "The labels, with the keys of items that share one",
    "expected": "The count that chance gives when big baskets stay big",
    "adjusted_lift": "count divided by expected",
    "adjusted_p": "The chance of so many baskets, allowing for basket size, the whole search and customers",
    "customers": "The different customers behind those baskets",
    "surplus_value": "The money in the baskets beyond those expected",
    "value_change": "The money of these items after, less what the earlier lift would have given",
    "label": "The display name",
    "code": "The article's number in stored_articles",
    "score": "Higher for a likelier purchase",
    "reason": "together, group or best seller; for a customer also bought before",
}

_OF_A_RUN = {
    "format_version": "The version of these tables' layout",
    "sqlminer_version": "The version that mined them",
    "started_at": "The start, in UTC",
    "seconds": "Time taken until publishing began",
    "source": "What was mined",
    "min_count": "The minimum count; with --by, the lowest of any segment",
    "min_confidence": "The minimum confidence",
    "options": "The options as JSON, with what was recognised filled in",
    "itemsets": "The number of itemsets",
    "rules": "The number of rules",
    "findings": "The number of findings",
    "offer_power": "The power to which the scores of a cart's items are raised and added",
    "offer_discount": "How far an article that goes with everything is marked down for a cart",
    "strategy": "How the passes were arranged",
    "passes": "Rounds over the baskets",
    "approximate": "True for a preview: all counts are those of the sample",
}

TABLES = {
    "stored_rules": Description(
        "the lists and counts behind the views on the rules; query rules instead",
        "rule_id segment antecedent consequent count antecedent_count consequent_count baskets caption value "
        "missed_value is_redundant expected adjusted_p",
        {},
    ),
    "rules": Description(
        "one row per association rule",
        "segment antecedent consequent rule count antecedent_count consequent_count support confidence lift",
        {
            "rule_id": "The same data and options give the same ids",
            "rule_key": "The same for the same two sides and segment, in every run",
            "leverage": "Support less what independent sides would give",
            "conviction": "How much more often the rule would fail by chance; infinity at confidence 1",
        },
    ),
    "rule_measures": Description(
        "further measures of each rule; NULL where one is undefined",
        "rule_id segment is_redundant value missed_value expected adjusted_lift adjusted_p",
        {
            "coverage": "The antecedent's support",
            "jaccard": "Baskets with both sides over baskets with either",
            "cosine": "Geometric mean of the confidence in both directions",
            "kulczynski": "Mean of the confidence in both directions",
            "imbalance": "0 where both sides are equally common, towards 1 otherwise",
            "zhang": "Zhang's measure, from -1 to 1",
            "certainty": "Confidence gained, as a share of what could be gained",
            "added_value": "Confidence less the consequent's support",
            "odds_ratio": "Odds of the consequent with the antecedent over those without",
            "phi": "Correlation of the two sides",
            "chi_squared": "Pearson's statistic, without continuity correction",
            "fisher_p": "One-sided Fisher exact p",
            "is_significant": "adjusted_p is 0.05 or less",
            "confidence_low": "Lower end of the 95% Wilson interval for confidence",
            "confidence_high": "Upper end of the 95% Wilson interval for confidence",
        },
    ),
    "stored_findings": Description(
        "the lists and numbers behind the findings and bundles; query findings instead",
        "segment rank items labels captions count expected adjusted_p customers value",
        {
            "fisher_p": "The p of the weakest split, before adjusting for the search",
            "is_kit": "The items are always bought together",
            "is_bundle": "No larger finding with these items has a quarter or more of these baskets",
            "has_charge": "One of the items looks like postage or another charge",
        },
    ),
    "findings": Description(
        "the sets of items that sell together beyond chance, best first",
        "segment rank items count expected adjusted_lift adjusted_p customers surplus_value",
        {
            "finding_key": "The same for the same items and segment, in every run",
            "labels": _SHARED["labels"],
            "finding": "The finding as a sentence",
        },
    ),
    "rule_items": Description(
        "one row per item of a rule",
        "rule_id segment item",
        {"side": "antecedent or consequent"},
    ),
    "itemsets": Description(
        "one row per frequent itemset",
        "segment items count support value",
        {
            "itemset_id": "Numbered by size, then by items",
            "size": "The number of items",
            "is_closed": "No superset has the same count; NULL where supersets were not searched",
            "is_maximal": "No superset is frequent; NULL where supersets were not searched",
            "is_generator": "Every proper subset has a higher count",
        },
    ),
    "items": Description(
        "every item seen, frequent or not",
        "segment item label support",
        {"count": "Baskets that hold the item"},
    ),
    "stored_articles": Description(
        "the articles behind the offers; query cross_sell instead",
        "segment code item label",
        {
            "count": "Baskets that hold the article; 0 if only the catalog lists it",
            "share": "count divided by the number of baskets",
            "partners": "Its rows in stored_partners",
            "offers": "Its rows in cross_sell, at most",
            "reach": "How strongly all other articles together point to it",
            "sales_rank": "Its place among the best sellers; NULL if it never fills a list",
            "shelf": "A number for its value of --shelf",
            "shelf_rank": "Its place among the best sellers of that shelf",
        },
    ),
    "stored_partners": Description(
        "what each article sells with; query cross_sell instead",
        "segment code rank count score",
        {"partner": "The other article's code"},
    ),
    "stored_purchases": Description(
        "what each customer buys most, for sqlminer recommend",
        "segment code score",
        {"customer": "The customer's id, as text"},
    ),
    "cross_sell": Description(
        "the best items to offer with each item",
        "segment item rank rule_id confidence lift rule label score reason",
        {"recommended": "The item to offer", "recommended_label": "Its display name"},
    ),
    "segments": Description("one row per value of --by", "segment baskets min_count max_length", {}),
    "levels": Description(
        "the work of the search, by itemset size",
        "",
        {
            "size": "The number of items",
            "candidates": "Itemsets that were counted",
            "pruned": "Itemsets ruled out before counting, by an infrequent subset",
            "frequent": "Itemsets kept",
            "seconds": "Time taken",
        },
    ),
    "audit": Description(
        "every input line, under exactly one reason",
        "",
        {"reason": "used, or why the lines were not", "lines": "The number of input lines"},
    ),
    "runs": Description("one row for each run that was published here", "baskets max_length", _OF_A_RUN),
    "run": Description("one row on how these results came about", "baskets max_length", _OF_A_RUN),
    "recommendations": Description(
        "items to offer for each cart, from sqlminer recommend",
        "segment rank rule_id confidence lift score reason label",
        {
            "basket": "The cart's id",
            "item": "The item to offer",
            "because": "The cart's item that counts most",
            "because_label": "Its display name",
        },
    ),
    "substitutes": Description(
        "the pairs that replace each other, from sqlminer substitutes",
        "segment rank item label count adjusted_p",
        {
            "substitute": "The other item, which sells less",
            "substitute_label": "Its display name",
            "customers": "Those who buy both, in any baskets",
            "expected": "The count that these customers' habits and baskets would give",
        },
    ),
    "next_purchases": Description(
        "what customers buy after an item, from sqlminer next",
        "segment rank item label adjusted_p",
        {
            "next_item": "What they buy later; the item itself for buying again",
            "next_label": "Its display name",
            "customers": "Those who did so within the span",
            "confidence": "Their share of the customers who bought the item",
            "adjusted_lift": "How many times what seasons and the customers' own buying would give",
            "median_days": "The median wait",
        },
    ),
    "comparison": Description(
        "the findings that differ between two sets of baskets, from sqlminer compare",
        "segment rank items adjusted_p value_change",
        {
            "labels": _SHARED["labels"],
            "status": "new, gone, stronger or weaker",
            **{
                f"count_{side}": f"Baskets of --{side} that hold all the items"
                for side in ("before", "after")
            },
            **{f"lift_{side}": f"count_{side} over what chance gives there" for side in ("before", "after")},
        },
    ),
    "evaluation": Description(
        "the rules recounted on other data, from sqlminer evaluate",
        "rule_id baskets count antecedent_count support confidence lift",
        {
            "support_change": "Support there less the mined support",
            "confidence_change": "Confidence there less the mined confidence",
            "lift_change": "Lift there less the mined lift",
            "status": "rose, fell, held, gone or untested",
            "meets_thresholds": "The rule would be mined there too",
        },
    ),
}


def described(name: str, query: Query, extras: Extras) -> ResultTable:
    comment, columns = TABLES[name].comment, column_comments(name, extras)
    return ResultTable(name, query, comment, columns, is_view=name in VIEWS, keeps_rows=name == "runs")


def column_comments(name: str, extras: Extras) -> dict[str, str]:
    table = TABLES[name]
    shared = {column: _SHARED[column] for column in table.shared_columns.split() if extras.has_column(column)}
    return shared | table.own_columns
