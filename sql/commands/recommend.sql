{# sqlminer recommend. The ranking itself is in offers/. #}
{% from "macros" import customer_id, key, rule_text %}
{% from "segments" import same_segment, segment %}

-- step: known
-- Reads the items and the articles. Returns item, label of all that were sold or that the catalog lists.
SELECT {{ segment() }}item, label FROM {{ items }} AS items
UNION ALL
SELECT {{ segment() }}item, label FROM {{ articles }} AS articles WHERE count = 0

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
-- Reads the items that a user named. Returns them as the lines of one cart, which may be empty, of the customer $1.
SELECT 1 AS basket, named.item, CAST($1 AS VARCHAR) AS customer
FROM (SELECT 1 AS one) AS cart
LEFT JOIN {{ named }} AS named ON TRUE

-- step: into_segment
-- Reads the carts' lines. Returns them all in one segment.
SELECT chosen.segment, lines.* FROM {{ lines }} AS lines CROSS JOIN {{ chosen }} AS chosen

-- step: is_customer
-- Returns a row if the customer $1 has bought anything.
SELECT customer FROM {{ purchases }} AS purchases WHERE customer = {{ customer_id("CAST($1 AS VARCHAR)") }} LIMIT 1

-- step: customers
-- Reads the carts' lines. Returns how many customers they name, and how many of those have bought anything.
SELECT COUNT(named.customer) AS named, COUNT(known.customer) AS known
FROM (
    SELECT DISTINCT {{ customer_id("customer") }} AS customer FROM (SELECT DISTINCT customer FROM {{ lines }} AS lines) AS spelled
) AS named
LEFT JOIN (SELECT DISTINCT customer FROM {{ purchases }} AS purchases) AS known ON named.customer = known.customer

-- step: explained
-- Reads ranked offers. Returns them in order, with the rule as text.
SELECT offers.*, rules.rule
FROM (
    SELECT * FROM {{ ranked }} AS offers
    ORDER BY {{ segment() }}basket, rank
    {% if limit %}
    LIMIT {{ limit }}
    {% endif %}
) AS offers
LEFT JOIN (
    SELECT stored.rule_id, {{ rule_text() }} AS rule
    FROM {{ stored_rules }} AS stored
    SEMI JOIN {{ ranked }} AS ranked ON stored.rule_id = ranked.rule_id
) AS rules ON offers.rule_id = rules.rule_id
ORDER BY {{ segment("offers") }}offers.basket, offers.rank

-- step: recommendations
-- The result table `recommendations`.
SELECT {{ segment() }}basket, rank, item, rule_id, confidence, lift, score, reason, because, label, because_label
FROM {{ ranked }} AS ranked

-- step: totals
-- Reads the carts' lines and their offers. Returns the numbers that sum them up.
SELECT
    COUNT(DISTINCT lines.cart) AS carts,
    (SELECT COUNT(*) FROM {{ ranked }} AS offers WHERE rank = 1) AS served,
    COUNT(lines.item) AS lines,
    COUNT(lines.item) - COUNT(known.item) AS unknown_lines,
    MIN(CASE WHEN known.item IS NULL THEN CAST(lines.item AS VARCHAR) END) AS unknown_item
FROM {{ lines }} AS lines
LEFT JOIN {{ known }} AS known
    ON {{ key("lines.item", "item" in as_text) }} = {{ key("known.item", "item" in as_text) }}
    {{ same_segment("lines", "known", "segment" in as_text) }}
