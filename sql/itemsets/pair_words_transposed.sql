{% from "tuning" import spread %}
-- Reads some pairs and the reduced baskets. Returns the same as pair_words.sql, where the pairs have few
-- distinct commoner items. A basket is then a few masks with a bit per item, and 64 masks turn into 64
-- words with a bit per basket by transposing them, which moves eight bits with each operation.
WITH slots AS MATERIALIZED (
    SELECT commoner, CAST(ROW_NUMBER() OVER (ORDER BY commoner) - 1 AS INTEGER) AS slot
    FROM (SELECT DISTINCT commoner FROM {{ pairs }} AS pairs) AS partners
),

item_masks AS MATERIALIZED (
    SELECT
        {% for mask in range(masks) %}
        CASE WHEN slot >> 6 = {{ mask }} THEN CAST(1 AS UBIGINT) << CAST(slot & 63 AS UBIGINT) ELSE 0 END AS mask_{{ mask }},
        {% endfor %}
        commoner
    FROM slots
),

{% set merged %}{% for mask in range(masks) %}, BIT_OR(item_masks.mask_{{ mask }}) AS mask_{{ mask }}{% endfor %}{% endset %}
{% set lines %}(SELECT basket_no, UNNEST(items) AS code FROM {{ spread(baskets) }} AS baskets) AS lines{% endset %}
partner_masks AS (
    SELECT pairs.rarer{{ merged }}
    FROM {{ pairs }} AS pairs
    INNER JOIN item_masks ON pairs.commoner = item_masks.commoner
    GROUP BY pairs.rarer
),

basket_masks AS (
    SELECT lines.basket_no{{ merged }}
    FROM {{ lines }}
    INNER JOIN item_masks ON lines.code = item_masks.commoner
    GROUP BY lines.basket_no
),

-- Under each rarer item, the baskets that hold enough of its partners are numbered afresh.
numbered AS MATERIALIZED (
    SELECT *, CAST(ROW_NUMBER() OVER (PARTITION BY rarer) - 1 AS INTEGER) AS place
    FROM (
        SELECT
            {% for mask in range(masks) %}
            basket_masks.mask_{{ mask }} & partner_masks.mask_{{ mask }} AS mask_{{ mask }},
            {% endfor %}
            partner_masks.rarer
        FROM {{ lines }}
        INNER JOIN partner_masks ON lines.code = partner_masks.rarer
        INNER JOIN basket_masks ON lines.basket_no = basket_masks.basket_no
    ) AS held
    WHERE {% for mask in range(masks) %}{{ " + " if mask else "" }}CAST(BIT_COUNT(mask_{{ mask }}) AS INTEGER){% endfor %} >= {{ fewest }}
),

-- Eight baskets at a time: byte b of lane j holds their bits for the item at 8 * b + j.
octets AS (
    SELECT
        {% for lane in range(8) %}
        BIT_OR(((mask >> {{ lane }}) & 72340172838076673) << shift) AS lane_{{ lane }},
        {% endfor %}
        rarer, first_slot, octet
    FROM (
        {% for mask in range(masks) %}
        SELECT
            rarer, {{ 64 * mask }} AS first_slot, place >> 3 AS octet, CAST(place & 7 AS UBIGINT) AS shift,
            mask_{{ mask }} AS mask
        FROM numbered
        WHERE mask_{{ mask }} <> 0{{ " UNION ALL" if not loop.last else "" }}
        {% endfor %}
    ) AS masks
    GROUP BY rarer, first_slot, octet
),

-- Eight octets at a time: each item's bytes make up its word.
transposed AS (
    SELECT
        [
            {% for slot in range(64) %}
            BIT_OR(((lane_{{ slot % 8 }} >> {{ slot // 8 * 8 }}) & 255) << shift){{ "," if not loop.last else "" }}
            {% endfor %}
        ] AS words,
        rarer, first_slot, word
    FROM (SELECT *, octet >> 3 AS word, CAST((octet & 7) * 8 AS UBIGINT) AS shift FROM octets) AS shifted
    GROUP BY rarer, first_slot, word
)

SELECT pairs.id AS itemset, words.word, words.bits
FROM (
    SELECT rarer, word, first_slot, UNNEST(words) AS bits, GENERATE_SUBSCRIPTS(words, 1) AS place
    FROM transposed
) AS words
INNER JOIN (
    SELECT pairs.id, pairs.rarer, slots.slot FROM {{ pairs }} AS pairs INNER JOIN slots ON pairs.commoner = slots.commoner
) AS pairs ON words.rarer = pairs.rarer AND words.first_slot + words.place - 1 = pairs.slot
WHERE words.bits <> 0
