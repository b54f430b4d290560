{% from "macros" import key %}
-- Reads the stored itemsets. Returns id, segment_no, items in the terms of the other data.
SELECT
    itemsets.itemset_id AS id,
    {{ "names.segment_no" if segment_names else "0" }} AS segment_no,
    {{ "CAST(itemsets.items AS VARCHAR[])" if "item" in as_text else "itemsets.items" }} AS items
FROM {{ itemsets }} AS itemsets
{% if segment_names %}
INNER JOIN {{ segment_names }} AS names
    ON {{ key("itemsets.segment", "segment" in as_text) }} IS NOT DISTINCT FROM {{ key("names.segment", "segment" in as_text) }}
{% endif %}
