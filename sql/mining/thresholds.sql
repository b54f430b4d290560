{# Thresholds as counts, and the search for the one that --top asks for. #}
{% from "macros" import ratio %}

-- step: min_counts
-- Reads the segments' totals. Returns segment_no, baskets, min_count, max_length, is_raised.
-- The support is turned into a count by integer division, rounding up.
SELECT
    segment_no,
    baskets,
    GREATEST(asked, least_safe) AS min_count,
    CAST({{ max_length or "NULL" }} AS BIGINT) AS max_length,
    least_safe > asked AS is_raised
FROM (
    SELECT
        segment_no,
        baskets,
        CAST(GREATEST(
            {{ count }}, (baskets * {{ support[0] }} + {{ support[1] - 1 }}) // {{ support[1] }}
        ) AS BIGINT) AS asked,
        -- In a tiny segment, one long basket would make all of its subsets frequent.
        CASE WHEN longest > {{ long_basket }} THEN {{ safe_count }} ELSE 1 END AS least_safe
    FROM {{ segments }} AS segments
) AS thresholds

-- step: lowest
-- Reads the minimum counts. Returns the lowest, the longest length, and how many were raised.
SELECT COALESCE(MIN(min_count), 1) AS lowest, MAX(max_length) AS max_length, COUNT(*) FILTER (WHERE is_raised) AS raised_segments
FROM {{ min_counts }} AS min_counts

-- step: nth_item
-- Reads item counts. Returns count, baskets of the one at place {{ place }} by support, or of the last one.
SELECT count, baskets
FROM (
    SELECT counts.count, segments.baskets, {{ ratio("counts.count", "segments.baskets") }} AS support
    FROM {{ counts }} AS counts
    INNER JOIN {{ segments }} AS segments ON counts.segment_no = segments.segment_no
    WHERE counts.count >= {{ min_count }}
    ORDER BY support DESC
    LIMIT {{ place }}
) AS best
ORDER BY support
LIMIT 1

-- step: nth_rule
-- Reads some rules. Returns count, baskets of the one at place {{ place }}, highest support first.
SELECT rules.count, min_counts.baskets
FROM {{ rules }} AS rules
INNER JOIN {{ itemsets }} AS itemsets ON rules.itemset = itemsets.id
INNER JOIN {{ min_counts }} AS min_counts
    ON itemsets.segment_no = min_counts.segment_no AND itemsets.count >= min_counts.min_count
ORDER BY {{ ratio("rules.count", "min_counts.baskets") }} DESC
LIMIT 1 OFFSET {{ place - 1 }}

-- step: baskets_without_rules
-- Reads the rules, the itemsets and the minimum counts. Returns the baskets of the segments that have no rule.
SELECT CAST(COALESCE(SUM(min_counts.baskets), 0) AS BIGINT) AS baskets
FROM {{ min_counts }} AS min_counts
ANTI JOIN (
    SELECT DISTINCT itemsets.segment_no
    FROM {{ rules }} AS rules
    INNER JOIN {{ itemsets }} AS itemsets ON rules.itemset = itemsets.id
) AS ruled ON min_counts.segment_no = ruled.segment_no
