-- step: bitmaps
-- Reads some pairs and their baskets. Returns the bitmaps of the pairs. PostgreSQL copies a bit string to set one
-- bit in it, so the bits are first set in 64-bit words.
{% set words = block_bits // 64 %}
WITH words AS (
    SELECT pairs.id AS itemset, bits.word, bits.length, BIT_OR(bits.basket_bit) AS bits
    FROM (
        SELECT prefix, length, place >> 6 AS word, CAST(1 AS UBIGINT) << (place & 63) AS basket_bit, UNNEST(MEMBERS_BELOW(partners, prefix)) AS last_item
        FROM (
            SELECT
                prefix, partners,
                ROW_NUMBER() OVER (PARTITION BY prefix) - 1 AS place,
                COUNT(*) OVER (PARTITION BY prefix) AS length
            FROM (SELECT UNNEST(prefixes) AS prefix, partners FROM {{ baskets }} AS baskets) AS lines
        ) AS numbered
    ) AS bits
    INNER JOIN {{ pairs }} AS pairs ON bits.prefix = pairs.prefix AND bits.last_item = pairs.last_item
    GROUP BY pairs.id, bits.word, bits.length
)

SELECT
    itemset,
    block,
    length <= {{ block_bits }} AS is_whole,
    FIRST_BITS(BIT_OR(WORD_IN_BLOCK(bits, word % {{ words }}, {{ block_bits }})), (length + 63) // 64 * 64 - block * {{ block_bits }}) AS bits
FROM (SELECT *, word // {{ words }} AS block FROM words) AS words
GROUP BY itemset, block, length
