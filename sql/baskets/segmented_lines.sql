-- Reads the lines. Returns them with their segment's number.
SELECT names.segment_no, lines.*
FROM {{ lines }} AS lines
INNER JOIN {{ segment_names }} AS names ON lines.segment IS NOT DISTINCT FROM names.segment
