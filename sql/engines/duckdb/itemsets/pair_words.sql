{% from "tuning" import spread %}
-- Reads some pairs and their baskets. Returns itemset, word, bits: a bit for each basket that holds the
-- pair. Under each rarer item, only the baskets with {{ fewest }} or more of its partners are numbered, so
-- that a bitmap is short and dense even on sparse data.
SELECT pairs.id AS itemset, bits.word, BIT_OR(bits.basket_bit) AS bits
FROM (
    SELECT
        rarer,
        place >> 6 AS word,
        CAST(1 AS UBIGINT) << CAST(place & 63 AS UBIGINT) AS basket_bit,
        UNNEST(partners) AS commoner
    FROM (
        SELECT rarer, partners, CAST(ROW_NUMBER() OVER (PARTITION BY rarer) - 1 AS INTEGER) AS place
        FROM (
            SELECT lines.rarer, LIST_FILTER(lines.commoner, LAMBDA code: GET_BIT(sieves.sieve, code & 4095) = 1) AS partners
            FROM (SELECT UNNEST(rarer) AS rarer, commoner FROM {{ spread(baskets) }} AS baskets) AS lines
            -- A sieve has a fixed size and may let other items through. The join with the pairs drops them.
            INNER JOIN (
                SELECT rarer, BITSTRING_AGG(commoner & 4095, 0, 4095) AS sieve FROM {{ pairs }} AS pairs GROUP BY rarer
            ) AS sieves ON lines.rarer = sieves.rarer
        ) AS sifted
        WHERE LEN(partners) >= {{ fewest }}
    ) AS numbered
) AS bits
INNER JOIN {{ pairs }} AS pairs ON bits.rarer = pairs.rarer AND bits.commoner = pairs.commoner
GROUP BY pairs.id, bits.word
