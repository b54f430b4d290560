{% from "macros" import key %}
-- Reads the carts' lines. Returns each cart's items once, with a number for the cart and the item's code,
-- which is NULL where the mined baskets never held it.
SELECT
    lines.*,
    CAST(DENSE_RANK() OVER (ORDER BY {{ "lines.segment, " if segmented else "" }}lines.basket) AS INTEGER) AS cart,
    codes.code
FROM (SELECT DISTINCT {{ "segment, " if segmented else "" }}basket, item FROM {{ lines }} AS lines) AS lines
LEFT JOIN {{ codes }} AS codes
    ON {{ key("lines.item", "item" in as_text) }} = {{ key("codes.item", "item" in as_text) }}
    {% if segmented %}
    AND {{ key("lines.segment", "segment" in as_text) }} IS NOT DISTINCT FROM {{ key("codes.segment", "segment" in as_text) }}
    {% endif %}
