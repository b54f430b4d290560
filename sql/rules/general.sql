{% from "macros" import ratio %}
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
