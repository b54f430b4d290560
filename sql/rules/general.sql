{% from "macros.sql" import ratio %}
-- Reads the rules of {{ size - 1 }} items and what they inherited. Returns itemset, consequent, confidence for
-- level {{ size }}: the best confidence of any more general rule, handed up along the links.
SELECT links.itemset, below.consequent, MAX(below.confidence) AS confidence
FROM (
    SELECT itemset, consequent, {{ ratio("count", "antecedent_count") }} AS confidence
    FROM {{ rules }} AS rules
    WHERE size = {{ size - 1 }}
    {% if inherited %}
    UNION ALL
    SELECT itemset, consequent, confidence FROM {{ inherited }} AS inherited
    {% endif %}
) AS below
INNER JOIN {{ links }} AS links ON below.itemset = links.subset
GROUP BY links.itemset, below.consequent
