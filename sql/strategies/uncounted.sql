-- Reads candidates that were looked up. Returns segment_no, items of those that nobody has counted.
SELECT segment_no, items FROM {{ looked_up }} AS looked_up WHERE count IS NULL
