{# Ranks the offers for carts. #}
{% from "macros" import customer_id, key, ratio %}
{% from "offers/macros" import cart_score, in_order, reason, sort_key %}
{% from "segments" import join_segment, same_segment, segment %}

-- step: lines
-- Reads the carts' lines. Returns each cart's items once, with a number for the cart. `code` is NULL for an item
-- that the offers know nothing of.
SELECT
    lines.*,
    CAST(DENSE_RANK() OVER (ORDER BY {{ segment("lines") }}lines.basket) AS INTEGER) AS cart,
    articles.code,
    articles.shelf
FROM (
    SELECT {{ segment() }}basket, item, {{ "MIN(CAST(customer AS VARCHAR))" if purchases else "''" }} AS customer
    FROM {{ lines }} AS lines
    GROUP BY {{ segment() }}basket, item
) AS lines
LEFT JOIN {{ articles }} AS articles
    ON {{ key("lines.item", "item" in as_text) }} = {{ key("articles.item", "item" in as_text) }}
    {{ same_segment("lines", "articles", "segment" in as_text) }}

-- step: evidence
-- Reads the partners of the carts' items, and what longer rules offer. Returns them numbered, strongest first.
-- `source` is what a cart must hold: an item's code, or the negative id of an antecedent.
SELECT
    CAST(ROW_NUMBER() OVER (ORDER BY {{ sort_key("score", "-because") }} DESC, code, source) AS INTEGER) AS evidence,
    POWER(score, {{ setting.power }}) AS term,
    offered.*
FROM (
    SELECT
        partners.code AS source, partners.code AS because, partners.partner AS code, partners.score, partners.count,
        rules.rule_id, {{ ratio("partners.count", "item.count") }} AS confidence
    FROM {{ partners }} AS partners
    INNER JOIN (
        SELECT articles.* FROM {{ articles }} AS articles SEMI JOIN {{ lines }} AS lines ON articles.code = lines.code
    ) AS item ON partners.code = item.code
    INNER JOIN {{ articles }} AS partner ON partners.partner = partner.code
    LEFT JOIN (
        SELECT {{ segment() }}rule_id, antecedent[1] AS item, consequent[1] AS partner
        FROM {{ stored_rules }} AS stored
        WHERE LEN(antecedent) = 1 AND LEN(consequent) = 1
    ) AS rules ON item.item = rules.item AND partner.item = rules.partner {{ same_segment("item", "rules") }}
    {% if from_rules %}
    UNION ALL
    SELECT source, because, code, score, count, rule_id, confidence FROM {{ from_rules }} AS from_rules
    {% endif %}
) AS offered

-- step: ranked
-- Reads the carts and the evidence. Returns each cart's best offers: every item once, and none that is in the cart.
WITH carts AS MATERIALIZED (
    SELECT {{ segment() }}cart, basket, {{ customer_id("MIN(customer)") }} AS customer, COUNT(code) AS size
    FROM {{ lines }} AS lines
    GROUP BY {{ segment() }}cart, basket
),

totals AS (
    SELECT cart, code, SUM(term) AS total, MIN(evidence) AS evidence, MAX(habit) AS habit
    FROM (
        SELECT held.cart, evidence.code, evidence.term, evidence.evidence, CAST(0 AS DOUBLE) AS habit
        FROM (
            SELECT cart, code AS source FROM {{ lines }} AS lines
            {% if antecedents %}
            UNION ALL
            SELECT cart, -antecedent_id FROM {{ antecedents }} AS antecedents WHERE antecedent_id IS NOT NULL
            {% endif %}
        ) AS held
        INNER JOIN {{ evidence }} AS evidence ON held.source = evidence.source
        {% if purchases %}
        UNION ALL
        SELECT carts.cart, purchases.code, 0, NULL, purchases.score
        FROM {{ purchases }} AS purchases
        INNER JOIN carts ON purchases.customer = carts.customer {{ same_segment("purchases", "carts", "segment" in as_text) }}
        {% endif %}
    ) AS terms
    GROUP BY cart, code
),

best AS MATERIALIZED (
    SELECT *
    FROM (
        SELECT *, ROW_NUMBER() OVER (PARTITION BY cart ORDER BY {{ sort_key("score", "-code" if has_fallback else "code") }} DESC) AS place
        FROM (
            -- What both the cart and the customer speak for gets more than their sum.
            SELECT cart, code, evidence, habit > together AS is_habit, together + habit + SQRT(together * habit) AS score
            FROM (
                SELECT totals.*, {{ cart_score("totals.total", "articles.reach", "carts.size", setting) }} AS together
                FROM totals
                ANTI JOIN {{ lines }} AS lines ON totals.cart = lines.cart AND totals.code = lines.code
                INNER JOIN carts ON totals.cart = carts.cart
                INNER JOIN {{ articles }} AS articles ON totals.code = articles.code
            ) AS joined
        ) AS scored
    ) AS placed
    {% if limit %}
    WHERE place <= {{ limit }}
    {% endif %}
){% if has_fallback %},

unfilled AS MATERIALIZED (
    SELECT carts.* FROM carts ANTI JOIN (SELECT cart FROM best WHERE place = {{ list_length }}) AS filled ON carts.cart = filled.cart
),

best_sellers AS MATERIALIZED (
    SELECT {{ segment() }}code, share, sales_rank, shelf, shelf_rank
    FROM {{ articles }} AS articles
    WHERE LEAST(sales_rank, COALESCE(shelf_rank, sales_rank)) <= {{ list_length }} + (SELECT MAX(size) FROM unfilled)
),

fallback AS (
    SELECT unfilled.cart, best_sellers.code, 1 AS tier, best_sellers.sales_rank, best_sellers.share
    FROM unfilled
    INNER JOIN (SELECT DISTINCT cart, shelf FROM {{ lines }} AS lines WHERE shelf IS NOT NULL) AS shelves ON unfilled.cart = shelves.cart
    INNER JOIN best_sellers ON shelves.shelf = best_sellers.shelf
    WHERE best_sellers.shelf_rank <= {{ list_length }} + unfilled.size
    UNION ALL
    SELECT unfilled.cart, best_sellers.code, 2, best_sellers.sales_rank, best_sellers.share
    FROM unfilled
    {{ join_segment("(SELECT * FROM best_sellers WHERE sales_rank <= " ~ list_length ~ " + (SELECT MAX(size) FROM unfilled))", "best_sellers", "unfilled", "segment" in as_text) }}
    WHERE best_sellers.sales_rank <= {{ list_length }} + unfilled.size
){% endif %}

{% set candidates %}(
    SELECT cart, code, 0 AS tier, place, score, evidence FROM best
    {% if has_fallback %}
    UNION ALL
    SELECT fallback.*, NULL
    FROM fallback
    ANTI JOIN {{ lines }} AS lines ON fallback.cart = lines.cart AND fallback.code = lines.code
    {% endif %}
){% endset %}

SELECT
    {{ segment("carts") }}carts.basket,
    offers.rank,
    offered.item,
    evidence.rule_id,
    evidence.confidence,
    evidence.confidence / offered.share AS lift,
    offers.score,
    CASE WHEN best.is_habit THEN 'bought before' ELSE {{ reason("offers.tier") }} END AS reason,
    because.item AS because,
    offered.label,
    because.label AS because_label,
    evidence.count
FROM ({{ in_order(candidates, "cart") }}) AS offers
INNER JOIN carts ON offers.cart = carts.cart
INNER JOIN {{ articles }} AS offered ON offers.code = offered.code
LEFT JOIN (SELECT cart, code, is_habit FROM best WHERE is_habit) AS best ON offers.cart = best.cart AND offers.code = best.code
LEFT JOIN {{ evidence }} AS evidence ON offers.evidence = evidence.evidence
LEFT JOIN {{ articles }} AS because ON evidence.because = because.code
WHERE offers.tier = 0 OR offers.rank <= {{ list_length }}
