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
-- Reads some pairs. Returns the bits to set, the prefixes and their lines, and how long the bitmaps may get.
SELECT
    CAST(SUM(bits) AS BIGINT) AS bits,
    CAST(SUM(lines) AS BIGINT) AS lines,
    COUNT(*) AS prefixes,
    MAX(highest_partner) AS highest_partner,
    MAX(lines) AS longest,
    CAST(SUM(CAST(lines AS DOUBLE) * pairs) / SUM(pairs) AS DOUBLE) AS mean_length
FROM (
    SELECT SUM(count) AS bits, MAX(prefix_count) AS lines, COUNT(*) AS pairs, MAX(last_item) AS highest_partner
    FROM {{ pairs }} AS pairs
    GROUP BY prefix
) AS prefixes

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

-- step: bitmaps
-- Reads some pairs and their baskets. Returns the bitmaps of the pairs{% if slices > 1 %}, slice {{ slice }} of {{ slices }}{% endif %}.
-- Under each prefix, the baskets with {{ fewest_partners }} or more of its partners are put in a list, which numbers them.
WITH listed AS (
    SELECT prefix, LIST(partners) FILTER (WHERE LEN(partners) >= {{ fewest_partners }}) AS baskets
    FROM (
        SELECT lines.prefix, LIST_FILTER(lines.partners, LAMBDA code: GET_BIT(sieves.sieve, code & {{ sieve_bits - 1 }}) = 1) AS partners
        FROM (SELECT UNNEST(prefixes) AS prefix, partners FROM {{ in_parallel(baskets) }} AS baskets) AS lines
        -- A prefix's sieve has a bit set for each partner. If there are more items than bits, some others get
        -- through too, and the join with the pairs drops them.
        INNER JOIN (
            SELECT prefix, BITSTRING_AGG(last_item & {{ sieve_bits - 1 }}, 0, {{ sieve_bits - 1 }}) AS sieve
            FROM {{ pairs }} AS pairs
            WHERE prefix % {{ slices }} = {{ slice }}
            GROUP BY prefix
        ) AS sieves ON lines.prefix = sieves.prefix
    ) AS sifted
    GROUP BY prefix
),

-- A block is known by where it ends. That goes into one number with the prefix, which is quicker to group by.
numbered AS (
    SELECT
        prefix * 4294967296 + LEAST(length, (place | {{ block_bits - 1 }}) + 1) AS prefix_and_block,
        CAST(place & {{ block_bits - 1 }} AS INTEGER) AS place,
        partners
    FROM (
        SELECT prefix, LEN(baskets) AS length, UNNEST(baskets) AS partners, GENERATE_SUBSCRIPTS(baskets, 1) - 1 AS place
        FROM listed
    ) AS placed
),

blocks AS (
    SELECT
        prefix_and_block >> 32 AS prefix,
        last_item,
        CAST(prefix_and_block & 4294967295 AS INTEGER) AS block,
        BITSTRING_AGG(place, 0, {{ block_bits - 1 }}) AS bits
    FROM (SELECT prefix_and_block, place, UNNEST(partners) AS last_item FROM numbered) AS bits
    GROUP BY prefix_and_block, last_item
)

SELECT
    pairs.id AS itemset,
    blocks.block,
    blocks.block < {{ block_bits }} AS is_whole,
    -- The last block is cut to the bytes in use.
    CAST(CAST(blocks.bits AS BLOB)[1:(blocks.block - 1) % {{ block_bits }} // 8 + 1] AS BIT) AS bits
FROM blocks
INNER JOIN {{ pairs }} AS pairs ON blocks.prefix = pairs.prefix AND blocks.last_item = pairs.last_item
