{# What the stored rules offer a cart. Their antecedents form a prefix tree, and all carts walk down it together. #}
{% from "macros" import ratio %}
{% from "offers/macros" import pair_score, usual_weight %}
{% from "segments" import same_segment, segment %}

-- step: offers
-- Reads the stored rules. Returns one row for each antecedent and each item that it leads to, with the best
-- rule that says so. A redundant rule never beats its simpler one, and a rule between two items is a partner.
SELECT placed.antecedent_id, code, rule_id, count, confidence, score
FROM (
    SELECT
        rules.*,
        articles.code,
        ROW_NUMBER() OVER (PARTITION BY antecedent_id, articles.code ORDER BY rules.count DESC, width, rule_id) AS place
    FROM (
        SELECT {{ segment() }}antecedent_id, rule_id, count, confidence, score, LEN(consequent) AS width, UNNEST(consequent) AS item
        FROM (
            SELECT
                stored.*,
                MIN(rule_id) OVER (PARTITION BY {{ segment() }}antecedent) AS antecedent_id,
                {{ ratio("count", "antecedent_count") }} AS confidence,
                {{ pair_score(usual_weight("count"), "count", usual_weight("antecedent_count")) }} AS score
            FROM {{ stored_rules }} AS stored
            -- For a few carts, this spares nearly all the rules.
            SEMI JOIN (
                SELECT articles.item FROM {{ articles }} AS articles SEMI JOIN {{ carts }} AS carts ON articles.code = carts.code
            ) AS held ON stored.antecedent[LEN(stored.antecedent)] = held.item
            WHERE NOT is_redundant AND LEN(antecedent) + LEN(consequent) > 2
        ) AS usable
    ) AS rules
    INNER JOIN {{ articles }} AS articles ON rules.item = articles.item {{ same_segment("rules", "articles") }}
) AS placed
ANTI JOIN (
    -- A => {B, C} adds nothing for B where B is a partner of A already.
    SELECT stored.rule_id AS antecedent_id, partners.partner
    FROM {{ stored_rules }} AS stored
    INNER JOIN {{ articles }} AS articles ON stored.antecedent[1] = articles.item {{ same_segment("stored", "articles") }}
    INNER JOIN {{ partners }} AS partners ON articles.code = partners.code
    WHERE LEN(stored.antecedent) = 1 AND LEN(stored.consequent) > 1
) AS paired ON placed.antecedent_id = paired.antecedent_id AND placed.code = paired.partner
WHERE place = 1

-- step: antecedents
-- Reads the offers and their rules. Returns the items of each antecedent as rows, rarest first:
-- antecedent_id, size, place, code.
SELECT
    members.antecedent_id,
    members.size,
    ROW_NUMBER() OVER (PARTITION BY members.antecedent_id ORDER BY articles.code DESC) AS place,
    articles.code
FROM (
    SELECT
        {{ segment("stored") }}
        stored.rule_id AS antecedent_id, LEN(stored.antecedent) AS size, UNNEST(stored.antecedent) AS item
    FROM {{ stored_rules }} AS stored
    SEMI JOIN {{ offers }} AS offers ON stored.rule_id = offers.antecedent_id
) AS members
INNER JOIN {{ articles }} AS articles ON members.item = articles.item {{ same_segment("members", "articles") }}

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

-- step: as_evidence
-- Reads the offers. Returns them as evidence, with the antecedent's rarest item as the one that counts most.
SELECT -offers.antecedent_id AS source, rarest.code AS because, offers.*
FROM {{ offers }} AS offers
INNER JOIN {{ antecedents }} AS rarest ON offers.antecedent_id = rarest.antecedent_id AND rarest.place = 1
