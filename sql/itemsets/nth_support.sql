{% from "macros" import ratio %}
-- Reads counts. Returns count, baskets of the one at place {{ place }} by support, or of the last one.
SELECT count, baskets
FROM (
    SELECT counts.count, sizes.baskets, {{ ratio("counts.count", "sizes.baskets") }} AS support
    FROM {{ counts }} AS counts
    INNER JOIN {{ sizes }} AS sizes ON counts.segment_no = sizes.segment_no
    WHERE counts.count >= {{ min_count }}
    ORDER BY support DESC
    LIMIT {{ place }}
) AS best
ORDER BY support
LIMIT 1
