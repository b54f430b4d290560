-- Reads some pairs and their baskets. Returns itemset, block, word_0 and so on: a bit for each basket
-- that holds the pair. The baskets are numbered afresh under each rarer item, so that a bitmap is only
-- as long as that item is frequent, and dense even on sparse data.
WITH numbered AS (
    SELECT basket_no, rarer, CAST(ROW_NUMBER() OVER (PARTITION BY rarer) - 1 AS INTEGER) AS place
    FROM (SELECT basket_no, UNNEST(rarer) AS rarer FROM {{ baskets }} AS baskets) AS lines
),

reach AS (
    SELECT rarer, MAX(commoner) AS last_partner FROM {{ pairs }} AS pairs GROUP BY rarer
),

words AS (
    SELECT rarer, commoner, word, BIT_OR(basket_bit) AS bits
    FROM (
        SELECT rarer, last_partner, word, basket_bit, UNNEST(commoner) AS commoner
        FROM (
            SELECT
                numbered.rarer,
                reach.last_partner,
                numbered.place >> 6 AS word,
                CAST(1 AS UBIGINT) << CAST(numbered.place & 63 AS UBIGINT) AS basket_bit,
                baskets.commoner
            FROM numbered
            INNER JOIN reach ON numbered.rarer = reach.rarer
            INNER JOIN {{ baskets }} AS baskets ON numbered.basket_no = baskets.basket_no
        ) AS placed
    ) AS bits
    WHERE commoner <= last_partner
    GROUP BY rarer, commoner, word
)

SELECT
    pairs.id AS itemset,
    {% if words == 1 %}
    words.word AS block,
    words.bits AS word_0
    {% else %}
    words.word // {{ words }} AS block,
    {% for word in range(words) %}
    BIT_OR(CASE WHEN words.word & {{ words - 1 }} = {{ word }} THEN words.bits ELSE 0 END) AS word_{{ word }}{{ "," if not loop.last else "" }}
    {% endfor %}
    {% endif %}
FROM words
INNER JOIN {{ pairs }} AS pairs ON words.rarer = pairs.rarer AND words.commoner = pairs.commoner
{% if words > 1 %}
GROUP BY 1, 2
{% endif %}
