-- Reads the lines and the codes. Returns segment_no, items: one row per basket, each code once.
-- A basket without any item stays, with an empty list, because it counts towards N.
SELECT
    segment_no,
    -- Searching a short list is three times as fast as hashing it.
    CASE
        WHEN LEN(codes) > 200 THEN LIST_DISTINCT(codes)
        ELSE LIST_FILTER(codes, LAMBDA code, place: code IS NOT NULL AND LIST_POSITION(codes, code) = place)
    END AS items
FROM (
    SELECT {{ "lines.segment_no" if segmented else "0" }} AS segment_no, LIST(codes.code) AS codes
    FROM {{ lines }} AS lines
    LEFT JOIN {{ codes }} AS codes
        ON lines.item = codes.item{{ " AND lines.segment_no = codes.segment_no" if segmented else "" }}
    GROUP BY {{ "lines.segment_no, " if segmented else "" }}lines.basket
) AS gathered
