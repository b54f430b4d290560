-- Reads the carts, one step of the prefix tree, and the nodes that the carts have reached above it.
-- Returns cart, node, condition_id: the branches whose item the cart holds, and any antecedent that ends there.
-- The rarest item comes first, so a cart never meets most of the rules.
WITH edges AS (
    SELECT parent, code, node, MAX(CASE WHEN is_whole THEN condition_id END) AS condition_id
    FROM {{ branches }} AS branches
    GROUP BY parent, code, node
)

{% if reached %}
SELECT reached.cart, edges.node, edges.condition_id
FROM {{ reached }} AS reached
INNER JOIN edges ON reached.node = edges.parent
SEMI JOIN {{ carts }} AS carts ON reached.cart = carts.cart AND edges.code = carts.code
{% else %}
SELECT carts.cart, edges.node, edges.condition_id
FROM {{ carts }} AS carts
INNER JOIN edges ON carts.code = edges.code
{% endif %}
