{% from "segments" import same_segment_no, segment, segment_no %}

-- step: gather
-- Reads the lines and the codes. Returns segment_no, items: one row per basket, each code once.
-- The codes are in order, so that later steps can cut off those below a prefix with MEMBERS_BELOW.
SELECT {{ segment_no("lines") }} AS segment_no, SORTED_SET(codes.code) AS items
FROM {{ lines }} AS lines
LEFT JOIN {{ codes }} AS codes ON lines.item = codes.item {{ same_segment_no("lines", "codes") }}
GROUP BY {{ segment("lines", "segment_no") }}lines.basket
