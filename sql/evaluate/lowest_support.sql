{% from "macros" import ratio %}
-- Reads the segments. Returns min_count, baskets of the one where the first is the lowest share of the second.
SELECT min_count, baskets FROM {{ segments }} AS segments ORDER BY {{ ratio("min_count", "baskets") }} LIMIT 1
