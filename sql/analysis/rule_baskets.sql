-- Reads the lines and one rule. Returns the baskets that hold all its items, in order.
SELECT lines.basket{{ ", SUM(lines.value) AS value" if valued else "" }}
FROM {{ lines }} AS lines
INNER JOIN (SELECT *, UNNEST(LIST_CONCAT(antecedent, consequent)) AS item FROM {{ rule }} AS rules) AS wanted
    ON lines.item = wanted.item{{ " AND lines.segment IS NOT DISTINCT FROM wanted.segment" if segmented else "" }}
GROUP BY lines.basket
HAVING COUNT(DISTINCT lines.item) = {{ size }}
ORDER BY lines.basket
