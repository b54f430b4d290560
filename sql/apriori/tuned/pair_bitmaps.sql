{#
The bitmaps of level 2, built from the baskets. A pair is its `prefix`, the rarer item, and its `last_item`. The
last items of a prefix are its partners. The baskets are numbered afresh under each prefix, so a bitmap is only
as long as that item is frequent, and dense even on sparse data.
#}
{% from "macros" import code_set, holds %}
{% from "tuning" import in_parallel, row_key %}

-- step: joinable_pairs
-- Reads level 2. Returns the pairs that have another to join with. Only these need a bitmap.
SELECT id, prefix, last_item, count, prefix_count
FROM (
    SELECT id, prefix, last_item, count, prefix_count, COUNT(*) OVER (PARTITION BY prefix) AS partners
    FROM {{ level }} AS level
) AS pairs
WHERE partners > 1

-- step: cost
-- Reads some pairs. Returns how many partners there are, the bits to set, and the lines of the prefixes.
SELECT
    (SELECT COUNT(DISTINCT last_item) FROM {{ pairs }} AS pairs) AS partners,
    CAST(SUM(bits) AS BIGINT) AS bits,
    CAST(SUM(lines) AS BIGINT) AS lines
FROM (SELECT SUM(count) AS bits, MAX(prefix_count) AS lines FROM {{ pairs }} AS pairs GROUP BY prefix) AS prefixes

-- step: baskets
-- Reads the reduced baskets and some pairs. Returns basket_no, prefixes, partners: each basket's items that are
-- the prefix of some pair, and those that are the last item of one.
SELECT basket_no, prefixes, partners
FROM (
    SELECT
        {{ row_key("baskets") }} AS basket_no,
        LIST_FILTER(baskets.items, LAMBDA code: {{ holds("wanted.prefixes", "code") }}) AS prefixes,
        LIST_FILTER(baskets.items, LAMBDA code: {{ holds("wanted.partners", "code") }}) AS partners
    FROM {{ baskets }} AS baskets
    CROSS JOIN (
        SELECT
            {{ code_set(pairs, "prefix", highest_code) }} AS prefixes,
            {{ code_set(pairs, "last_item", highest_code) }} AS partners
    ) AS wanted
    WHERE LEN(baskets.items) > {{ fewest_partners }}
) AS reduced
WHERE LEN(partners) >= {{ fewest_partners }}

-- step: words
-- Reads some pairs and their baskets. Returns itemset, word, bits, with the bits set one at a time.
SELECT pairs.id AS itemset, bits.word, BIT_OR(bits.basket_bit) AS bits
FROM (
    SELECT prefix, highest_partner, word, basket_bit, UNNEST(partners) AS last_item
    FROM (
        SELECT
            numbered.prefix,
            prefixes.highest_partner,
            numbered.place >> 6 AS word,
            CAST(1 AS UBIGINT) << CAST(numbered.place & 63 AS UBIGINT) AS basket_bit,
            baskets.partners
        FROM (
            SELECT basket_no, prefix, CAST(ROW_NUMBER() OVER (PARTITION BY prefix) - 1 AS INTEGER) AS place
            FROM (SELECT basket_no, UNNEST(prefixes) AS prefix FROM {{ baskets }} AS baskets) AS lines
        ) AS numbered
        INNER JOIN (
            SELECT prefix, MAX(last_item) AS highest_partner FROM {{ pairs }} AS pairs GROUP BY prefix
        ) AS prefixes ON numbered.prefix = prefixes.prefix
        INNER JOIN {{ baskets }} AS baskets ON numbered.basket_no = baskets.basket_no
    ) AS placed
) AS bits
INNER JOIN {{ pairs }} AS pairs ON bits.prefix = pairs.prefix AND bits.last_item = pairs.last_item
WHERE bits.last_item <= bits.highest_partner
GROUP BY pairs.id, bits.word

-- step: blocks
-- Reads the words of some pairs. Returns itemset, block, word_0 and so on: {{ words }} of them to a row.
SELECT
    words.itemset,
    {% if words == 1 %}
    words.word AS block,
    words.bits AS word_0
    {% else %}
    words.word // {{ words }} AS block,
    {% for word in range(words) %}
    BIT_OR(CASE WHEN words.word & {{ words - 1 }} = {{ word }} THEN words.bits ELSE 0 END) AS word_{{ word }}{{ "," if not loop.last else "" }}
    {% endfor %}
    {% endif %}
FROM {{ pair_words }} AS words
{% if words > 1 %}
GROUP BY 1, 2
{% endif %}
