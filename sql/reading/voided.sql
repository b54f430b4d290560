-- Reads the keyed lines. Returns basket, item where the quantities add up to nothing or less.
-- Only pairs with a line that is not positive can, so only those are added up.
SELECT lines.basket, lines.item{{ ", lines.segment" if segmented else "" }}
FROM {{ keyed }} AS lines
SEMI JOIN (
    SELECT basket, item FROM {{ keyed }} AS keyed WHERE quantity <= 0{{ " AND passes" if filtered else "" }}
) AS doubtful ON lines.basket = doubtful.basket AND lines.item = doubtful.item
{% if filtered %}
WHERE lines.passes
{% endif %}
GROUP BY lines.basket, lines.item{{ ", lines.segment" if segmented else "" }}
{% if is_float %}
-- As decimals, since 0.1 + 0.2 - 0.3 is positive in floating point.
HAVING SUM(CAST(CAST(lines.quantity AS VARCHAR) AS DECIMAL(38, 12))) <= 0
{% else %}
HAVING SUM(lines.quantity) <= 0
{% endif %}
