-- Reads the minimums. Returns those for one of {{ parts }} parts of the baskets.
{% if lowered %}
-- Two standard deviations below the part's share, so that a sample misses little. At low counts that
-- would make chance itemsets frequent, so it is never lowered by more than a quarter.
{% else %}
-- An itemset below its share in every part is below the minimum in the whole.
{% endif %}
SELECT
    segment_no,
    baskets,
    {% if lowered %}
    CAST(CEIL(GREATEST(
        2, min_count / {{ parts }} - LEAST(2 * SQRT(min_count / {{ parts }}), min_count / {{ 4 * parts }})
    )) AS BIGINT) AS min_count,
    {% else %}
    CAST((min_count + {{ parts - 1 }}) // {{ parts }} AS BIGINT) AS min_count,
    {% endif %}
    raised
FROM {{ minimums }} AS minimums
