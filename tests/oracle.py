"""Association rules by plain enumeration, with exact fractions. Shares no code with sqlminer."""

from collections import Counter
from fractions import Fraction
from itertools import combinations


def subsets(items, sizes=None):
    items = sorted(items)
    for size in sizes or range(1, len(items) + 1):
        yield from map(frozenset, combinations(items, size))


def itemsets(baskets, min_count=1, min_support=0, max_length=None):
    """Every frequent itemset, with its count."""
    sizes = range(1, max_length + 1) if max_length else None
    counts = Counter(subset for basket in baskets for subset in subsets(set(basket), sizes))
    least = max(min_count, Fraction(min_support) * len(baskets))
    return {itemset: count for itemset, count in counts.items() if count >= least}


def rules(frequent, baskets, min_confidence="1/2", min_lift=0, max_consequent=None):
    """Every rule as (antecedent, consequent), with its count and those of its two sides."""
    found = {}
    for itemset, count in frequent.items():
        for consequent in subsets(itemset):
            antecedent = itemset - consequent
            if not antecedent or len(consequent) > (max_consequent or len(itemset)):
                continue
            confidence = Fraction(count, frequent[antecedent])
            lift = confidence * baskets / frequent[consequent]
            if confidence >= Fraction(min_confidence) and lift >= Fraction(min_lift):
                found[antecedent, consequent] = (count, frequent[antecedent], frequent[consequent])
    return found


def flags(frequent, baskets, max_length=None):
    """(closed, maximal, generator) of each itemset."""
    found = {}
    for itemset, count in frequent.items():
        above = [other for superset, other in frequent.items() if superset > itemset]
        below = [baskets, *(frequent[subset] for subset in subsets(itemset) if subset != itemset)]
        searched = (count not in above, not above) if len(itemset) != max_length else (None, None)
        found[itemset] = (*searched, count not in below)
    return found


def redundant(found):
    confidence = {rule: Fraction(count, left) for rule, (count, left, _) in found.items()}
    return {
        (antecedent, consequent)
        for antecedent, consequent in found
        if any(
            confidence.get((part, consequent), -1) >= confidence[antecedent, consequent]
            for part in subsets(antecedent)
            if part != antecedent
        )
    }
