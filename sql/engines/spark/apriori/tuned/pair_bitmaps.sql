{# A basket is numbered within its shard, so that no task holds all the baskets of a popular item. #}

-- step: words
-- Reads some pairs and their baskets. Returns itemset, word, bits. A shard has up to 65,536 baskets, which
-- take 1,024 words. The lines are shuffled once.
SELECT pairs.id AS itemset, bits.shard * 1024 + bits.word AS word, BIT_OR(bits.basket_bit) AS bits
FROM (
    SELECT
        shard, prefix, place >> 6 AS word, CAST(1 AS UBIGINT) << (place & 63) AS basket_bit,
        UNNEST(partners) AS last_item
    FROM (
        SELECT shard, prefix, partners, ROW_NUMBER() OVER (PARTITION BY shard, prefix ORDER BY basket_no) - 1 AS place
        FROM (
            SELECT basket_no >> 16 AS shard, basket_no, UNNEST(prefixes) AS prefix, partners
            FROM {% block baskets %}{{ baskets }}{% endblock %} AS baskets
        ) AS lines
    ) AS numbered
) AS bits
INNER JOIN {{ pairs }} AS pairs ON bits.prefix = pairs.prefix AND bits.last_item = pairs.last_item
WHERE bits.last_item < bits.prefix
GROUP BY bits.shard, bits.prefix, pairs.id, bits.word
