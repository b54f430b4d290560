-- Reads the members. Returns id, rarer, commoner: each itemset's rarest item with each of its others.
-- `count` is only a guess, for choosing how to build the bitmaps.
SELECT
    CAST(ROW_NUMBER() OVER () AS INTEGER) AS id,
    pairs.rarer,
    pairs.code AS commoner,
    CAST(LEAST(counts.count, 3 * CAST(counts.count AS DOUBLE) * pairs.count / {{ baskets }}) AS BIGINT) AS count,
    counts.count AS prefix_count
FROM (SELECT DISTINCT rarer, code, count FROM {{ members }} AS members WHERE place > 1) AS pairs
INNER JOIN {{ counts }} AS counts ON pairs.rarer = counts.code
