-- Reads a level. Returns what joining it would give, by the number of a prefix's `sure` extensions: items
-- that are frequent with it in every combination. Columns: sure, prefixes, candidates, candidates times baskets.
SELECT
    sure,
    COUNT(*),
    CAST(SUM(siblings * (siblings - 1)) AS BIGINT) // 2,
    SUM(CAST(siblings * (siblings - 1) AS DOUBLE) * baskets) / 2
FROM (
    SELECT COUNT(*) AS siblings, COUNT(*) FILTER (WHERE is_sure) AS sure, MAX(prefix_count) AS baskets
    FROM (
        {% if thorough %}
        -- Items are sure while the baskets that lack them, all added up, leave enough that hold them all.
        SELECT
            level.prefix,
            level.prefix_count,
            SUM(level.prefix_count - level.count) OVER (
                PARTITION BY level.prefix ORDER BY level.count DESC ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW
            ) <= level.prefix_count - minimums.min_count AS is_sure
        FROM {{ level }} AS level
        INNER JOIN {{ minimums }} AS minimums ON level.segment_no = minimums.segment_no
        {% else %}
        SELECT prefix, prefix_count, count = prefix_count AS is_sure FROM {{ level }} AS level
        {% endif %}
    ) AS extensions
    GROUP BY prefix
) AS prefixes
GROUP BY sure
