-- Reads the minimums. Returns those for one of {{ parts }} parts of the baskets.
{% if lowered %}
-- Two standard deviations below the part's share, so that a sample misses little.
{% else %}
-- An itemset below its share in every part is below the minimum in the whole.
{% endif %}
SELECT
    segment_no,
    baskets,
    {% if lowered %}
    GREATEST(2, CAST(CEIL(min_count / {{ parts }} - 2 * SQRT(min_count / {{ parts }})) AS BIGINT)) AS min_count,
    {% else %}
    CAST((min_count + {{ parts - 1 }}) // {{ parts }} AS BIGINT) AS min_count,
    {% endif %}
    raised
FROM {{ minimums }} AS minimums
