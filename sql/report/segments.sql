-- Reads the totals and the stored rules. Returns the {{ most }} largest segments, or the one whole, numbered as `part`.
SELECT
    ROW_NUMBER() OVER (ORDER BY {{ "largest.segment" if segmented else "largest.baskets" }}) AS part,
    largest.*,
    COUNT(*) OVER () AS parts
FROM (
    {% if segmented %}
    SELECT
        totals.segment,
        CAST(totals.segment AS VARCHAR) AS name,
        totals.baskets,
        totals.min_count,
        COALESCE(counted.rules, 0) AS rules,
        COUNT(*) OVER () AS segments
    FROM {{ totals }} AS totals
    LEFT JOIN (SELECT segment, COUNT(*) AS rules FROM {{ stored_rules }} AS stored GROUP BY segment) AS counted
        ON totals.segment IS NOT DISTINCT FROM counted.segment
    ORDER BY totals.baskets DESC, totals.segment
    LIMIT {{ most }}
    {% else %}
    SELECT baskets, min_count, rules FROM {{ totals }} AS totals
    {% endif %}
) AS largest
