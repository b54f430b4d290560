{#
Another way to the words of pair_bitmaps.sql, for pairs with few distinct partners. A basket is then a few 64-bit
masks with a bit per partner. Transposing 64 baskets' masks gives 64 words with a bit per basket, and moves eight
bits with each operation.
#}
{% from "tuning" import in_parallel, row_key %}

-- step: baskets
-- Reads the reduced baskets. Returns basket_no, items of those with more than {{ fewest_partners }} items.
SELECT {{ row_key("baskets") }} AS basket_no, items FROM {{ baskets }} AS baskets WHERE LEN(items) > {{ fewest_partners }}

-- step: words
-- Reads some pairs and their baskets. Returns itemset, word, bits.
{% set lowest_bit_of_each_byte = 0x0101010101010101 %}
-- Each partner gets a slot, which is its bit in the masks.
WITH slots AS MATERIALIZED (
    SELECT last_item, CAST(ROW_NUMBER() OVER (ORDER BY last_item) - 1 AS INTEGER) AS slot
    FROM (SELECT DISTINCT last_item FROM {{ pairs }} AS pairs) AS partners
),

item_masks AS MATERIALIZED (
    SELECT
        {% for mask in range(masks) %}
        CASE WHEN slot >> 6 = {{ mask }} THEN CAST(1 AS UBIGINT) << CAST(slot & 63 AS UBIGINT) ELSE 0 END AS mask_{{ mask }},
        {% endfor %}
        last_item
    FROM slots
),

{% set merged %}{% for mask in range(masks) %}, BIT_OR(item_masks.mask_{{ mask }}) AS mask_{{ mask }}{% endfor %}{% endset %}
{% set lines %}(SELECT basket_no, UNNEST(items) AS code FROM {{ in_parallel(baskets) }} AS baskets) AS lines{% endset %}
partner_masks AS (
    SELECT pairs.prefix{{ merged }}
    FROM {{ pairs }} AS pairs
    INNER JOIN item_masks ON pairs.last_item = item_masks.last_item
    GROUP BY pairs.prefix
),

basket_masks AS (
    SELECT lines.basket_no{{ merged }}
    FROM {{ lines }}
    INNER JOIN item_masks ON lines.code = item_masks.last_item
    GROUP BY lines.basket_no
),

-- Under each prefix, the baskets that hold enough of its partners are numbered afresh.
numbered AS MATERIALIZED (
    SELECT *, CAST(ROW_NUMBER() OVER (PARTITION BY prefix) - 1 AS INTEGER) AS place
    FROM (
        SELECT
            {% for mask in range(masks) %}
            basket_masks.mask_{{ mask }} & partner_masks.mask_{{ mask }} AS mask_{{ mask }},
            {% endfor %}
            partner_masks.prefix
        FROM {{ lines }}
        INNER JOIN partner_masks ON lines.code = partner_masks.prefix
        INNER JOIN basket_masks ON lines.basket_no = basket_masks.basket_no
    ) AS held
    WHERE {% for mask in range(masks) %}{{ " + " if mask else "" }}CAST(BIT_COUNT(mask_{{ mask }}) AS INTEGER){% endfor %} >= {{ fewest_partners }}
),

-- Eight baskets at a time: byte b of lane j gets their eight bits for the partner in slot 8 * b + j.
by_eight_baskets AS (
    SELECT
        {% for lane in range(8) %}
        BIT_OR(((mask >> {{ lane }}) & {{ lowest_bit_of_each_byte }}) << shift) AS lane_{{ lane }},
        {% endfor %}
        prefix, first_slot, octet
    FROM (
        {% for mask in range(masks) %}
        SELECT
            prefix, {{ 64 * mask }} AS first_slot, place >> 3 AS octet, CAST(place & 7 AS UBIGINT) AS shift,
            mask_{{ mask }} AS mask
        FROM numbered
        WHERE mask_{{ mask }} <> 0{{ " UNION ALL" if not loop.last else "" }}
        {% endfor %}
    ) AS masks
    GROUP BY prefix, first_slot, octet
),

-- Eight such octets at a time: a partner's eight bytes make up its word.
transposed AS (
    SELECT
        [
            {% for slot in range(64) %}
            BIT_OR(((lane_{{ slot % 8 }} >> {{ slot // 8 * 8 }}) & 255) << shift){{ "," if not loop.last else "" }}
            {% endfor %}
        ] AS words,
        prefix, first_slot, word
    FROM (SELECT *, octet >> 3 AS word, CAST((octet & 7) * 8 AS UBIGINT) AS shift FROM by_eight_baskets) AS shifted
    GROUP BY prefix, first_slot, word
)

SELECT pairs.id AS itemset, words.word, words.bits
FROM (
    SELECT prefix, word, first_slot, UNNEST(words) AS bits, GENERATE_SUBSCRIPTS(words, 1) AS place
    FROM transposed
) AS words
INNER JOIN (
    SELECT pairs.id, pairs.prefix, slots.slot FROM {{ pairs }} AS pairs INNER JOIN slots ON pairs.last_item = slots.last_item
) AS pairs ON words.prefix = pairs.prefix AND words.first_slot + words.place - 1 = pairs.slot
WHERE words.bits <> 0
