{# Tries the ways to join a cart's scores, on some of the run's own baskets. #}
{% from "offers/macros" import basket_weight, cart_score, pair_score %}

-- step: trials
-- Reads the baskets. Returns trial, size, weight, hidden, code: the lines of one basket in {{ every }}, with the item to
-- guess. The sum of the codes chooses both, which is the same on every engine.
SELECT trial, LEN(items) AS size, {{ basket_weight("items") }} AS weight, items[place] AS hidden, UNNEST(items) AS code
FROM (
    SELECT
        ROW_NUMBER() OVER () AS trial,
        LIST_SORT(items) AS items,
        CAST((LIST_SUM(items) // {{ every }}) % LEN(items) + 1 AS INTEGER) AS place
    FROM {{ baskets }} AS baskets
    WHERE LEN(items) BETWEEN 3 AND {{ longest }} AND LIST_SUM(items) % {{ every }} = 0
) AS chosen

-- step: hits
-- Reads the trials and the partners. Returns hits_0, hits_1 and so on: how often each setting has the hidden item
-- among its first ten. A trial's own basket is taken out of the weights, so it is held out.
{% set own = "CASE WHEN partners.partner = trials.hidden THEN 1 ELSE 0 END" %}
WITH totals AS (
    SELECT
        {% for setting in settings %}
        SUM(POWER(score, {{ setting.power }})) AS total_{{ loop.index0 }},
        {% endfor %}
        trial, partner, MAX(size) - 1 AS size, MAX(hidden) = partner AS is_hidden
    FROM (
        SELECT
            trials.*,
            partners.partner,
            {{ pair_score("partners.weight - trials.weight * " ~ own, "partners.count - " ~ own, "sold.weight - trials.weight") }} AS score
        FROM {{ partners }} AS partners
        INNER JOIN (SELECT * FROM {{ trials }} AS trials WHERE code <> hidden) AS trials ON partners.code = trials.code
        INNER JOIN {{ sold }} AS sold ON partners.code = sold.code
        WHERE partners.count > {{ own }}
    ) AS terms
    GROUP BY trial, partner
),

scores AS MATERIALIZED (
    SELECT
        {% for setting in settings %}
        {{ cart_score("totals.total_" ~ loop.index0, "reach.reach", "totals.size", setting) }} AS score_{{ loop.index0 }},
        {% endfor %}
        totals.trial,
        totals.is_hidden
    FROM totals
    SEMI JOIN (SELECT trial FROM totals WHERE is_hidden) AS within_reach ON totals.trial = within_reach.trial
    ANTI JOIN (SELECT * FROM {{ trials }} AS trials WHERE code <> hidden) AS in_cart
        ON totals.trial = in_cart.trial AND totals.partner = in_cart.code
    INNER JOIN {{ reach }} AS reach ON totals.partner = reach.code
)

SELECT {% for _ in settings %}COUNT(CASE WHEN place_{{ loop.index0 }} <= 10 THEN 1 END) AS hits_{{ loop.index0 }}{{ "" if loop.last else ", " }}{% endfor %}

FROM (
    SELECT
        {% for _ in settings %}
        COUNT(CASE WHEN scores.score_{{ loop.index0 }} > 0.999999 * hidden.score_{{ loop.index0 }} THEN 1 END) AS place_{{ loop.index0 }},
        {% endfor %}
        scores.trial
    FROM scores
    INNER JOIN (SELECT * FROM scores WHERE is_hidden) AS hidden ON scores.trial = hidden.trial
    GROUP BY scores.trial
) AS places
