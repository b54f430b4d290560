-- Reads the lines and the codes. Returns segment_no, items: one row per basket, each code once.
-- A basket without any item stays, with an empty list, because it counts towards N.
-- Spark gathers a set directly, and compiles no lambda.
SELECT {{ "lines.segment_no" if segmented else "0" }} AS segment_no, COLLECT_SET(codes.code) AS items
FROM {{ lines }} AS lines
LEFT JOIN {{ codes }} AS codes
    ON lines.item = codes.item{{ " AND lines.segment_no = codes.segment_no" if segmented else "" }}
GROUP BY {{ "lines.segment_no, " if segmented else "" }}lines.basket
