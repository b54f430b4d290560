-- Reads some pairs and their baskets. Returns itemset, word, bits: a bit for each basket that holds
-- the pair. The baskets are numbered afresh under each rarer item within each shard of at most 65,536
-- baskets, so that no task holds all the baskets of a popular item. The lines are shuffled once.
SELECT pairs.id AS itemset, bits.shard * 1024 + bits.word AS word, BIT_OR(bits.basket_bit) AS bits
FROM (
    SELECT
        shard, rarer, place >> 6 AS word, CAST(1 AS UBIGINT) << (place & 63) AS basket_bit,
        UNNEST(commoner) AS commoner
    FROM (
        SELECT shard, rarer, commoner, ROW_NUMBER() OVER (PARTITION BY shard, rarer ORDER BY basket_no) - 1 AS place
        FROM (
            SELECT basket_no >> 16 AS shard, basket_no, UNNEST(rarer) AS rarer, commoner
            FROM {% block baskets %}{{ baskets }}{% endblock %} AS baskets
        ) AS lines
    ) AS numbered
) AS bits
INNER JOIN {{ pairs }} AS pairs ON bits.rarer = pairs.rarer AND bits.commoner = pairs.commoner
WHERE bits.commoner < bits.rarer
GROUP BY bits.shard, bits.rarer, pairs.id, bits.word
