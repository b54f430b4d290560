{% from "results/segment" import same_segment %}
-- Reads recommendations. Returns them in order, with the item's label and the rule as text.
SELECT offers.*, items.label, rules.rule, rules.count
FROM (
    SELECT * FROM {{ recommendations }} AS offers
    ORDER BY {{ "segment, " if segmented else "" }}basket, rank
    {% if most %}
    LIMIT {{ most }}
    {% endif %}
) AS offers
INNER JOIN {{ items }} AS items ON offers.item = items.item {{ same_segment(segmented, "offers", "items") }}
INNER JOIN {{ rules }} AS rules ON offers.rule_id = rules.rule_id
ORDER BY {{ "offers.segment, " if segmented else "" }}offers.basket, offers.rank
