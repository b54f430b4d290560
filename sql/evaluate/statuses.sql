-- Reads the evaluation. Returns each status with its rules, and those of them that meet the thresholds.
SELECT status, COUNT(*), COUNT(*) FILTER (WHERE meets_thresholds) FROM {{ evaluation }} AS evaluation GROUP BY status
