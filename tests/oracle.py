"""Association rules by plain enumeration, with exact fractions. Shares no code with sqlminer."""

from collections import Counter, defaultdict
from fractions import Fraction
from functools import cache
from itertools import combinations
from math import comb, exp, floor, lgamma, log, prod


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


def expected_counts(baskets):
    """A function from two disjoint itemsets to the count that chance gives them in baskets of like size."""
    classes = defaultdict(list)
    for basket in map(set, baskets):
        if basket:
            classes[floor(log(len(basket), 1.5))].append(basket)

    @cache
    def if_independent(items):
        return sum(
            len(alike) * prod(sum(item in basket for basket in alike) / len(alike) for item in items)
            for alike in classes.values()
        )

    @cache
    def excess(items):
        return sum(items <= set(basket) for basket in baskets) / if_independent(items)

    return lambda one, other: if_independent(one | other) * excess(one) * excess(other)


def tail(count, one, other, expected):
    """Fisher's one-sided p, term by term, in the population that gives the expected count."""
    total = one * other / expected

    def log_choose(n, k):
        return lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1)

    return sum(
        exp(log_choose(one, both) + log_choose(total - one, other - both) - log_choose(total, other))
        for both in range(count, min(one, other) + 1)
    )


def tested_sets(baskets, min_count):
    """Each frequent set's highest expected count over all its splits, and its adjusted p."""
    frequent, expected = itemsets(baskets, min_count), expected_counts(baskets)
    items = len(itemsets(baskets, 2, max_length=1))
    found = {}
    for itemset, count in frequent.items():
        if splits := [(one, itemset - one) for one in subsets(itemset) if one < itemset]:
            highest_p = 0
            for one, other in splits:
                chance = max(expected(one, other), frequent[one] * frequent[other] / len(baskets))
                highest_p = max(
                    highest_p, tail(count, frequent[one], frequent[other], chance) if count > chance else 1
                )
            tests = 2 ** (len(itemset) - 1) * comb(items, len(itemset))
            found[itemset] = (max(expected(*split) for split in splits), highest_p * tests)
    return found
