{% from "macros" import lift, ratio %}
{% from "results/segment" import same_segment %}
-- Reads the stored rules. Returns one row for each antecedent and each item that it leads to, with the best
-- rule that says so. `offer` numbers the rows, best first. A redundant rule never beats its simpler one.
WITH usable AS (
    SELECT
        stored.*,
        MIN(rule_id) OVER (PARTITION BY {{ "segment, " if segmented else "" }}antecedent) AS condition_id,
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
        rules.condition_id, codes.code, rules.item, rules.rule_id, rules.confidence, rules.lift
    FROM (
        SELECT
            {{ "segment," if segmented else "" }}
            condition_id, rule_id, confidence, lift, count, width, UNNEST(consequent) AS item
        FROM usable
    ) AS rules
    INNER JOIN {{ codes }} AS codes ON rules.item = codes.item {{ same_segment(segmented, "rules", "codes") }}
)

SELECT numbered.*
FROM numbered
INNER JOIN (SELECT MIN(offer) AS offer FROM numbered GROUP BY condition_id, code) AS best
    ON numbered.offer = best.offer
