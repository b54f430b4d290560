{# A basket is numbered within its shard, so that no task holds all the baskets of a popular item. #}

-- step: bitmaps
-- Reads some pairs and their baskets. Returns the bitmaps of the pairs. A shard has up to 65,536 baskets.
-- The lines are shuffled once.
{% set words = block_bits // 64 %}
WITH words AS (
    SELECT bits.shard, bits.prefix, pairs.id AS itemset, bits.word, BIT_OR(bits.basket_bit) AS bits
    FROM (
        SELECT
            shard, prefix, place >> 6 AS word, CAST(1 AS UBIGINT) << (place & 63) AS basket_bit,
            UNNEST(partners) AS last_item
        FROM (
            SELECT shard, prefix, partners, ROW_NUMBER() OVER (PARTITION BY shard, prefix ORDER BY basket_no) - 1 AS place
            FROM (
                SELECT basket_no >> 16 AS shard, basket_no, UNNEST(prefixes) AS prefix, partners FROM {{ baskets }} AS baskets
            ) AS lines
        ) AS numbered
    ) AS bits
    INNER JOIN {{ pairs }} AS pairs ON bits.prefix = pairs.prefix AND bits.last_item = pairs.last_item
    WHERE bits.last_item < bits.prefix
    GROUP BY bits.shard, bits.prefix, pairs.id, bits.word
)

SELECT
    itemset,
    shard * 1024 + block AS block,
    FALSE AS is_whole,
    [
        {% for word in range(words) %}
        BIT_OR(CASE WHEN word % {{ words }} = {{ word }} THEN bits ELSE 0 END){{ "" if loop.last else "," }}
        {% endfor %}
    ] AS bits
FROM (SELECT *, word // {{ words }} AS block FROM words) AS words
GROUP BY shard, prefix, itemset, block
