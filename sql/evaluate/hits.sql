{% from "macros" import key %}
-- Reads the trials, the offers and the mined items. Returns the trials; those with an offer; the hidden items
-- found by {{ offers }} offers; those found by as many best sellers; and the latter among trials with an offer.
{% set same = key("trials.item", "item" in as_text) ~ " = " ~ key("other.item", "item" in as_text) %}
WITH ranked AS (
    SELECT
        trials.basket,
        trials.is_hidden,
        other.place
    FROM {{ trials }} AS trials
    LEFT JOIN (
        SELECT *, ROW_NUMBER() OVER ({{ "PARTITION BY segment " if segmented else "" }}ORDER BY count DESC, item) AS place
        FROM {{ items }} AS items
    ) AS other
        ON {{ same }}
        {% if segmented %}
        AND {{ key("trials.segment", "segment" in as_text) }} IS NOT DISTINCT FROM {{ key("other.segment", "segment" in as_text) }}
        {% endif %}
),

-- A best seller moves up one place for each better one that is in the cart already.
best_sellers AS (
    SELECT basket, COALESCE(place - in_cart + 1 <= {{ offers }}, FALSE) AS is_hit
    FROM (
        SELECT *, ROW_NUMBER() OVER (PARTITION BY basket ORDER BY place NULLS LAST) AS in_cart FROM ranked
    ) AS placed
    WHERE is_hidden
),

offered AS (
    SELECT trials.basket, BOOL_OR({{ same }}) AS is_hit
    FROM {{ trials }} AS trials
    INNER JOIN {{ ranking }} AS other ON trials.basket = other.basket
    WHERE trials.is_hidden
    GROUP BY trials.basket
)

SELECT
    COUNT(*),
    COUNT(offered.basket),
    COUNT(*) FILTER (WHERE offered.is_hit),
    COUNT(*) FILTER (WHERE best_sellers.is_hit),
    COUNT(offered.basket) FILTER (WHERE best_sellers.is_hit)
FROM best_sellers
LEFT JOIN offered ON best_sellers.basket = offered.basket
