-- Reads the lines. Returns segment_no, segment. NULL is a segment like any other.
SELECT CAST(ROW_NUMBER() OVER (ORDER BY segment NULLS LAST) AS INTEGER) AS segment_no, segment
FROM (SELECT DISTINCT segment FROM {{ lines }} AS lines) AS segments
