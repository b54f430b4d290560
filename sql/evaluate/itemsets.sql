-- Reads the stored itemsets. Returns id, segment_no, items in the terms of the other data. Keys are compared
-- as text, since a file's are text where a table's may be numbers.
SELECT
    itemsets.itemset_id AS id,
    {{ "names.segment_no" if segment_names else "0" }} AS segment_no,
    CAST(itemsets.items AS VARCHAR[]) AS items
FROM {{ itemsets }} AS itemsets
{% if segment_names %}
INNER JOIN {{ segment_names }} AS names
    ON CAST(itemsets.segment AS VARCHAR) IS NOT DISTINCT FROM CAST(names.segment AS VARCHAR)
{% endif %}
