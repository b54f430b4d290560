-- Reads the minimums. Returns the lowest minimum count, and the number of segments where it was raised.
SELECT COALESCE(MIN(min_count), 1), COUNT(*) FILTER (WHERE raised) FROM {{ minimums }} AS minimums
