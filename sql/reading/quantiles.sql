-- Reads numeric attributes. Returns for each how many values it has, the two least, and the quantiles.
-- They are taken from the top, so that each is the least value of its bin.
{% for name, sql, bins in columns %}
SELECT
    {{ name | literal }},
    COUNT(DISTINCT amount),
    MIN(DISTINCT amount, 2),
    LIST_TRANSFORM(
        QUANTILE_DISC(-amount, [{% for k in range(1, bins) %}{{ k / bins - 1e-12 }}{{ "" if loop.last else ", " }}{% endfor %}]),
        lambda edge: -edge
    )
FROM (SELECT CAST(CAST({{ sql }} AS VARCHAR) AS DOUBLE) AS amount FROM {{ rows }} AS rows) AS amounts
WHERE ISFINITE(amount)
{{ "" if loop.last else "UNION ALL" }}
{% endfor %}
