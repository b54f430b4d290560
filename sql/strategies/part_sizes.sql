-- Reads some lines. Returns what baskets/sizes.sql would, without gathering the baskets.
{% if segmented %}
SELECT segment_no, COUNT(*) AS baskets, CAST(SUM(n) AS BIGINT) AS lines, MAX(n) AS longest
FROM (SELECT segment_no, COUNT(DISTINCT item) AS n FROM {{ lines }} AS lines GROUP BY segment_no, basket) AS baskets
GROUP BY segment_no
{% else %}
-- Only N is of use without segments.
SELECT 0 AS segment_no, COUNT(DISTINCT basket) AS baskets, 0 AS lines, 0 AS longest FROM {{ lines }} AS lines
{% endif %}
