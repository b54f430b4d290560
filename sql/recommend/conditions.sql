{% from "results/segment" import same_segment %}
-- Reads the offers and their rules. Returns the items of each antecedent as rows, rarest first:
-- condition_id, size, place, code.
SELECT
    members.condition_id,
    members.size,
    ROW_NUMBER() OVER (PARTITION BY members.condition_id ORDER BY codes.code) AS place,
    codes.code
FROM (
    SELECT
        {{ "stored.segment," if segmented else "" }}
        stored.rule_id AS condition_id, LEN(stored.antecedent) AS size, UNNEST(stored.antecedent) AS item
    FROM {{ stored_rules }} AS stored
    SEMI JOIN {{ offers }} AS offers ON stored.rule_id = offers.condition_id
) AS members
INNER JOIN {{ codes }} AS codes ON members.item = codes.item {{ same_segment(segmented, "members", "codes") }}
