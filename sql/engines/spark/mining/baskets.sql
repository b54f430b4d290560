{% from "segments" import same_segment_no, segment, segment_no %}

-- step: gather
-- Reads the lines and the codes. Returns segment_no, items: one row per basket, each code once.
-- A basket without any item stays, with an empty list, because it counts towards N.
-- Spark gathers a set directly, and compiles no lambda.
SELECT {{ segment_no("lines") }} AS segment_no, COLLECT_SET(codes.code) AS items
FROM {{ lines }} AS lines
LEFT JOIN {{ codes }} AS codes ON lines.item = codes.item {{ same_segment_no("lines", "codes") }}
GROUP BY {{ segment("lines", "segment_no") }}lines.basket
