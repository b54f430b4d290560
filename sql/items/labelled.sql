-- Reads the item counts and the labels. Returns segment_no, item, label, count. Without a label, the key is shown.
SELECT
    counts.segment_no,
    counts.item,
    {% if labels %}
    COALESCE(labels.label, CAST(counts.item AS VARCHAR)) AS label,
    {% else %}
    CAST(counts.item AS VARCHAR) AS label,
    {% endif %}
    counts.count
FROM {{ counts }} AS counts
{% if labels %}
LEFT JOIN {{ labels }} AS labels ON counts.item = labels.item
{% endif %}
