{# sqlminer recommend. The antecedents form a prefix tree, and all carts walk down it together. #}
{% from "macros" import key, lift, ratio %}
{% from "segments" import same_segment, segment %}

-- step: articles
-- Reads the names in a cart, and the items found for them. Returns an order line for each name, with the
-- name as its basket, so that the catalog can be joined as it was in the run.
SELECT names.name AS cart_entry, COALESCE(CAST(named.item AS VARCHAR), names.name) AS {{ column | quote }}
FROM {{ names }} AS names
LEFT JOIN {{ named }} AS named ON names.name = named.name

-- step: with_groups
-- Reads the items found for a cart's names, and those names' lines after the catalog was joined.
-- Returns name, item: those items, and their groups where the run saw them.
SELECT name, item FROM {{ named }} AS named
UNION
SELECT lines.basket, items.item
FROM {{ lines }} AS lines
INNER JOIN {{ items }} AS items ON CAST(lines.item AS VARCHAR) = CAST(items.item AS VARCHAR)

-- step: one_cart
-- Reads the items that a user named. Returns them as the lines of one cart.
SELECT 1 AS basket, item FROM {{ named }} AS named

-- step: into_segment
-- Reads the carts' lines. Returns them all in one segment.
SELECT chosen.segment, lines.basket, lines.item FROM {{ lines }} AS lines CROSS JOIN {{ chosen }} AS chosen

-- step: codes
-- Reads the items. Returns them with a code, rarest first. An item has its own code in each segment.
SELECT
    {{ segment() }}
    item,
    CAST(ROW_NUMBER() OVER (ORDER BY count, {{ segment() }}item) AS INTEGER) AS code
FROM {{ items }} AS items

-- step: carts
-- Reads the carts' lines. Returns each cart's items once, with a number for the cart and the item's code,
-- which is NULL where the mined baskets never held it.
SELECT
    lines.*,
    CAST(DENSE_RANK() OVER (ORDER BY {{ segment("lines") }}lines.basket) AS INTEGER) AS cart,
    codes.code
FROM (SELECT DISTINCT {{ segment() }}basket, item FROM {{ lines }} AS lines) AS lines
LEFT JOIN {{ codes }} AS codes
    ON {{ key("lines.item", "item" in as_text) }} = {{ key("codes.item", "item" in as_text) }}
    {{ same_segment("lines", "codes", "segment" in as_text) }}

-- step: offers
-- Reads the stored rules. Returns one row for each antecedent and each item that it leads to, with the best
-- rule that says so. `offer` numbers the rows, best first. A redundant rule never beats its simpler one.
WITH usable AS (
    SELECT
        stored.*,
        MIN(rule_id) OVER (PARTITION BY {{ segment() }}antecedent) AS antecedent_id,
        {{ ratio("count", "antecedent_count") }} AS confidence,
        {{ lift("count", "antecedent_count", "consequent_count", "baskets") }} AS lift,
        LEN(consequent) AS width
    FROM {{ stored_rules }} AS stored
    -- For a few carts, this spares nearly all the rules.
    SEMI JOIN (
        SELECT codes.item FROM {{ codes }} AS codes SEMI JOIN {{ carts }} AS carts ON codes.code = carts.code
    ) AS held ON stored.antecedent[LEN(stored.antecedent)] = held.item
    WHERE NOT is_redundant
),

numbered AS (
    SELECT
        CAST(ROW_NUMBER() OVER (
            ORDER BY rules.confidence DESC, rules.width, rules.lift DESC, rules.count DESC, rules.rule_id, rules.item
        ) AS INTEGER) AS offer,
        rules.antecedent_id, codes.code, rules.item, rules.rule_id, rules.confidence, rules.lift
    FROM (
        SELECT
            {{ segment() }}
            antecedent_id, rule_id, confidence, lift, count, width, UNNEST(consequent) AS item
        FROM usable
    ) AS rules
    INNER JOIN {{ codes }} AS codes ON rules.item = codes.item {{ same_segment("rules", "codes") }}
)

SELECT numbered.*
FROM numbered
INNER JOIN (SELECT MIN(offer) AS offer FROM numbered GROUP BY antecedent_id, code) AS best
    ON numbered.offer = best.offer

-- step: antecedents
-- Reads the offers and their rules. Returns the items of each antecedent as rows, rarest first:
-- antecedent_id, size, place, code.
SELECT
    members.antecedent_id,
    members.size,
    ROW_NUMBER() OVER (PARTITION BY members.antecedent_id ORDER BY codes.code) AS place,
    codes.code
FROM (
    SELECT
        {{ segment("stored") }}
        stored.rule_id AS antecedent_id, LEN(stored.antecedent) AS size, UNNEST(stored.antecedent) AS item
    FROM {{ stored_rules }} AS stored
    SEMI JOIN {{ offers }} AS offers ON stored.rule_id = offers.antecedent_id
) AS members
INNER JOIN {{ codes }} AS codes ON members.item = codes.item {{ same_segment("members", "codes") }}

-- step: branches
-- Reads the antecedents' items, and the branches one step up. Returns step {{ place }} of their prefix tree:
-- antecedents that agree so far share a node. `is_whole` marks the one that ends here.
{% set prefix = "above.node" if above else "0" %}
SELECT
    antecedents.antecedent_id,
    antecedents.size = {{ place }} AS is_whole,
    {{ prefix }} AS prefix,
    antecedents.code,
    MIN(antecedents.antecedent_id) OVER (PARTITION BY {{ "above.node, " if above else "" }}antecedents.code) AS node
FROM {{ antecedents }} AS antecedents
{% if above %}
INNER JOIN {{ above }} AS above ON antecedents.antecedent_id = above.antecedent_id
{% endif %}
WHERE antecedents.place = {{ place }}

-- step: walk
-- Reads the carts, one step of the prefix tree, and the nodes that the carts have reached above it.
-- Returns cart, node, antecedent_id: the branches whose item the cart holds, and any antecedent that ends there.
-- The rarest item comes first, so a cart never meets most of the rules.
WITH edges AS (
    SELECT prefix, code, node, MAX(CASE WHEN is_whole THEN antecedent_id END) AS antecedent_id
    FROM {{ branches }} AS branches
    GROUP BY prefix, code, node
)

{% if reached %}
SELECT reached.cart, edges.node, edges.antecedent_id
FROM {{ reached }} AS reached
INNER JOIN edges ON reached.node = edges.prefix
SEMI JOIN {{ carts }} AS carts ON reached.cart = carts.cart AND edges.code = carts.code
{% else %}
SELECT carts.cart, edges.node, edges.antecedent_id
FROM {{ carts }} AS carts
INNER JOIN edges ON carts.code = edges.code
{% endif %}

-- step: rank
-- Reads the antecedents that each cart holds, and what they offer. Returns each cart's best offers:
-- every item once, and none that is in the cart.
WITH best AS (
    SELECT reached.cart, offers.code, MIN(offers.offer) AS offer
    FROM {{ reached }} AS reached
    INNER JOIN {{ offers }} AS offers ON reached.antecedent_id = offers.antecedent_id
    GROUP BY reached.cart, offers.code
),

ranked AS (
    SELECT best.cart, best.offer, ROW_NUMBER() OVER (PARTITION BY best.cart ORDER BY best.offer) AS rank
    FROM best
    ANTI JOIN {{ carts }} AS carts ON best.cart = carts.cart AND best.code = carts.code
)

SELECT
    {{ segment("carts") }}
    carts.basket, ranked.rank, offers.item, offers.rule_id, offers.confidence, offers.lift
FROM ranked
INNER JOIN (SELECT DISTINCT cart, {{ segment() }}basket FROM {{ carts }} AS carts) AS carts
    ON ranked.cart = carts.cart
INNER JOIN {{ offers }} AS offers ON ranked.offer = offers.offer
{% if limit %}
WHERE ranked.rank <= {{ limit }}
{% endif %}

-- step: explained
-- Reads recommendations. Returns them in order, with the item's label and the rule as text.
SELECT offers.*, items.label, rules.rule, rules.count
FROM (
    SELECT * FROM {{ recommendations }} AS offers
    ORDER BY {{ segment() }}basket, rank
    {% if limit %}
    LIMIT {{ limit }}
    {% endif %}
) AS offers
INNER JOIN {{ items }} AS items ON offers.item = items.item {{ same_segment("offers", "items") }}
INNER JOIN {{ rules }} AS rules ON offers.rule_id = rules.rule_id
ORDER BY {{ segment("offers") }}offers.basket, offers.rank

-- step: totals
-- Reads the carts and their recommendations. Returns the numbers that sum them up.
SELECT
    COUNT(DISTINCT cart) AS carts,
    (SELECT COUNT(*) FROM {{ recommendations }} AS offers WHERE rank = 1) AS served,
    COUNT(item) AS lines,
    COUNT(item) - COUNT(code) AS unknown_lines,
    MIN(CASE WHEN code IS NULL THEN CAST(item AS VARCHAR) END) AS unknown_item
FROM {{ carts }} AS carts
