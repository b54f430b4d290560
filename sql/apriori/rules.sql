{# RULES, from the frequent itemsets and their links. #}
{% from "macros" import reaches, same_ids %}

-- step: one_consequent
-- Rules with a consequent of one item. Reads the itemsets and their links. Each link is a candidate:
-- the subset implies the dropped item. Returns those that meet the confidence, as ids and counts.
SELECT
    links.itemset,
    whole.size,
    links.subset AS antecedent,
    links.dropped AS consequent,
    0 AS consequent_prefix,
    links.dropped AS consequent_last,
    whole.count,
    antecedent.count AS antecedent_count
FROM {{ links }} AS links
INNER JOIN {{ itemsets }} AS whole ON links.itemset = whole.id
INNER JOIN {{ itemsets }} AS antecedent ON links.subset = antecedent.id
WHERE {{ reaches("whole.count", "antecedent.count", confidence) }}
LIMIT {{ limit + 1 }}

-- step: longer_consequent
-- Rules with a consequent of {{ size }} items. Moving an item to the right can only lower the confidence, so
-- these are joined from two rules of the same itemset that met it, as itemsets are joined from a level.
WITH joined AS (
    SELECT a.itemset, a.size, a.count, a.antecedent, a.consequent, b.consequent_last AS moved
    FROM {{ rules }} AS a
    INNER JOIN {{ rules }} AS b
        ON a.itemset = b.itemset
        AND a.consequent_prefix = b.consequent_prefix
        AND a.consequent_last > b.consequent_last
    WHERE a.size > {{ size }}
)

SELECT
    joined.itemset,
    joined.size,
    links.subset AS antecedent,
    consequent.id AS consequent,
    consequent.prefix AS consequent_prefix,
    consequent.last_item AS consequent_last,
    joined.count,
    antecedent.count AS antecedent_count
FROM joined
INNER JOIN {{ links }} AS links ON {{ same_ids("joined.antecedent", "joined.moved", "links.itemset", "links.dropped") }}
INNER JOIN {{ itemsets }} AS antecedent ON links.subset = antecedent.id
INNER JOIN {{ level }} AS consequent
    ON {{ same_ids("joined.consequent", "joined.moved", "consequent.prefix", "consequent.last_item") }}
WHERE {{ reaches("joined.count", "antecedent.count", confidence) }}
LIMIT {{ limit + 1 }}
