{% from "tuning" import in_parallel %}

-- step: words
-- Reads some pairs and their baskets. Returns itemset, word, bits, with the bits set one at a time. Under each
-- prefix, only the baskets with {{ fewest_partners }} or more of its partners get a number, which keeps the bitmaps short.
SELECT pairs.id AS itemset, bits.word, BIT_OR(bits.basket_bit) AS bits
FROM (
    SELECT
        prefix,
        place >> 6 AS word,
        CAST(1 AS UBIGINT) << CAST(place & 63 AS UBIGINT) AS basket_bit,
        UNNEST(partners) AS last_item
    FROM (
        SELECT prefix, partners, CAST(ROW_NUMBER() OVER (PARTITION BY prefix) - 1 AS INTEGER) AS place
        FROM (
            SELECT lines.prefix, LIST_FILTER(lines.partners, LAMBDA code: GET_BIT(sieves.sieve, code & 4095) = 1) AS partners
            FROM (SELECT UNNEST(prefixes) AS prefix, partners FROM {{ in_parallel(baskets) }} AS baskets) AS lines
            -- A prefix's sieve has 4,096 bits, one set for each partner. An item whose code is 4,096 away from
            -- a partner's gets through too, and the join with the pairs drops it.
            INNER JOIN (
                SELECT prefix, BITSTRING_AGG(last_item & 4095, 0, 4095) AS sieve FROM {{ pairs }} AS pairs GROUP BY prefix
            ) AS sieves ON lines.prefix = sieves.prefix
        ) AS sifted
        WHERE LEN(partners) >= {{ fewest_partners }}
    ) AS numbered
) AS bits
INNER JOIN {{ pairs }} AS pairs ON bits.prefix = pairs.prefix AND bits.last_item = pairs.last_item
GROUP BY pairs.id, bits.word
