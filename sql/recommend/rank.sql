-- Reads the antecedents that each cart holds, and what they offer. Returns each cart's best offers:
-- every item once, and none that is in the cart.
WITH best AS (
    SELECT reached.cart, offers.code, MIN(offers.offer) AS offer
    FROM {{ reached }} AS reached
    INNER JOIN {{ offers }} AS offers ON reached.condition_id = offers.condition_id
    GROUP BY reached.cart, offers.code
),

ranked AS (
    SELECT best.cart, best.offer, ROW_NUMBER() OVER (PARTITION BY best.cart ORDER BY best.offer) AS rank
    FROM best
    ANTI JOIN {{ carts }} AS carts ON best.cart = carts.cart AND best.code = carts.code
)

SELECT
    {{ "carts.segment," if segmented else "" }}
    carts.basket, ranked.rank, offers.item, offers.rule_id, offers.confidence, offers.lift
FROM ranked
INNER JOIN (SELECT DISTINCT cart, {{ "segment, " if segmented else "" }}basket FROM {{ carts }} AS carts) AS carts
    ON ranked.cart = carts.cart
INNER JOIN {{ offers }} AS offers ON ranked.offer = offers.offer
{% if limit %}
WHERE ranked.rank <= {{ limit }}
{% endif %}
