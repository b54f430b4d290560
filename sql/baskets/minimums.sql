-- Reads the segments' sizes. Returns segment_no, baskets, min_count, raised.
-- The support is turned into a count by integer division, rounding up.
SELECT segment_no, baskets, GREATEST(asked, least_safe) AS min_count, least_safe > asked AS raised
FROM (
    SELECT
        segment_no,
        baskets,
        CAST(GREATEST(
            {{ count }}, (baskets * {{ support[0] }} + {{ support[1] - 1 }}) // {{ support[1] }}
        ) AS BIGINT) AS asked,
        -- In a tiny segment, one long basket would make all of its subsets frequent.
        CASE WHEN longest > {{ long_basket }} THEN {{ safe_count }} ELSE 1 END AS least_safe
    FROM {{ sizes }} AS sizes
) AS thresholds
