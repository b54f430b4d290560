{% from "tuning" import spread %}
-- Reads some pairs and their baskets. Returns itemset, word, bits: a bit for each basket that
-- holds the pair, set one at a time. The baskets are numbered afresh under each rarer item, so that a
-- bitmap is only as long as that item is frequent, and dense even on sparse data.
SELECT pairs.id AS itemset, bits.word, BIT_OR(bits.basket_bit) AS bits
FROM (
    SELECT rarer, last_partner, word, basket_bit, UNNEST(commoner) AS commoner
    FROM (
        SELECT
            numbered.rarer,
            reach.last_partner,
            numbered.place >> 6 AS word,
            CAST(1 AS UBIGINT) << CAST(numbered.place & 63 AS UBIGINT) AS basket_bit,
            baskets.commoner
        FROM (
            SELECT basket_no, rarer, CAST(ROW_NUMBER() OVER (PARTITION BY rarer) - 1 AS INTEGER) AS place
            FROM (SELECT basket_no, UNNEST(rarer) AS rarer FROM {{ spread(baskets) }} AS baskets) AS lines
        ) AS numbered
        INNER JOIN (SELECT rarer, MAX(commoner) AS last_partner FROM {{ pairs }} AS pairs GROUP BY rarer) AS reach
            ON numbered.rarer = reach.rarer
        INNER JOIN {{ baskets }} AS baskets ON numbered.basket_no = baskets.basket_no
    ) AS placed
) AS bits
INNER JOIN {{ pairs }} AS pairs ON bits.rarer = pairs.rarer AND bits.commoner = pairs.commoner
WHERE bits.commoner <= bits.last_partner
GROUP BY pairs.id, bits.word
