-- Reads the lines. Returns code, segment_no, item, lines: a dense integer per item, 1 for the commonest.
-- An item has its own code in each segment, so no later step can mix two segments.
SELECT
    CAST(ROW_NUMBER() OVER (ORDER BY lines DESC, segment_no, item) AS INTEGER) AS code,
    segment_no,
    item,
    lines
FROM (
    SELECT {{ "segment_no" if segmented else "0" }} AS segment_no, item, COUNT(*) AS lines
    FROM {{ lines }} AS lines
    WHERE item IS NOT NULL
    GROUP BY {{ "segment_no, " if segmented else "" }}item
) AS seen
