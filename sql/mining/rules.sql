{# What is done with the rules of apriori/rules.sql. #}
{% from "macros" import lifts, ratio %}

-- step: wanted
-- Reads the confident rules. Returns those that also meet the lift and hold the items asked for.
SELECT rules.*
FROM {{ rules }} AS rules
{% if min_lift %}
INNER JOIN {{ itemsets }} AS consequent ON rules.consequent = consequent.id
INNER JOIN {{ min_counts }} AS min_counts ON consequent.segment_no = min_counts.segment_no
{% endif %}
{% for side, holding in sides %}
SEMI JOIN {{ holding }} AS wanted_{{ side }} ON rules.{{ side }} = wanted_{{ side }}.id
{% endfor %}
{% if min_lift %}
WHERE {{ lifts("rules.count", "rules.antecedent_count", "consequent.count", "min_counts.baskets", min_lift) }}
{% endif %}

-- step: of_itemsets
-- Reads rules and itemsets. Returns the rules that are made of those itemsets.
SELECT rules.* FROM {{ rules }} AS rules
SEMI JOIN {{ itemsets }} AS itemsets ON rules.itemset = itemsets.id

-- step: redundancy
-- Reads the rules of {{ size }} items and this step's rows for the level below. Returns itemset, consequent,
-- best, is_redundant: the best confidence of that rule or any more general one, handed up along the links.
SELECT
    itemset,
    consequent,
    GREATEST(MAX(own), MAX(inherited)) AS best,
    MAX(inherited) >= MAX(own) AS is_redundant
FROM (
    SELECT itemset, consequent, {{ ratio("count", "antecedent_count") }} AS own, CAST(NULL AS DOUBLE) AS inherited
    FROM {{ rules }} AS rules
    WHERE size = {{ size }}
    {% if below %}
    UNION ALL
    SELECT links.itemset, below.consequent, NULL, below.best
    FROM {{ below }} AS below
    INNER JOIN {{ links }} AS links ON below.itemset = links.subset
    {% endif %}
) AS confidences
GROUP BY itemset, consequent
