{# sqlminer profile #}

-- step: basket_sizes
-- Reads the baskets. Returns each size with its number of baskets, smallest first.
SELECT size, COUNT(*) AS baskets
FROM (SELECT LEN(items) AS size FROM {{ baskets }} AS baskets) AS sizes
GROUP BY size
ORDER BY size

-- step: frequent
-- Reads counts. Returns how many reach each of the minimum counts, as `from_10` and so on.
SELECT
    {% for least in min_counts %}
    COUNT(*) FILTER (WHERE count >= {{ least }}) AS from_{{ least }}{{ "," if not loop.last else "" }}
    {% endfor %}
FROM {{ counts }} AS counts
