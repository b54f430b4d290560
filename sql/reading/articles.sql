{% from "reading/macros" import comparable %}
-- Reads the keyed lines and what the catalog and the source say of each item, the catalog first.
-- Returns one row per item: item, label, group_1, group_2 and so on, and whether the catalog lists it.
SELECT
    {% for name, places in facts %}
    COALESCE({% for table, _ in places %}CAST({{ table }}.fact AS VARCHAR), {% endfor %}CAST(NULL AS VARCHAR)) AS {{ name }},
    {% endfor %}
    {% if catalog %}
    listed.item IS NOT NULL AS is_listed,
    {% endif %}
    seen.item
FROM (SELECT DISTINCT item FROM {{ keyed }} AS keyed WHERE item IS NOT NULL) AS seen
{% if catalog %}
LEFT JOIN (SELECT DISTINCT item FROM {{ catalog }} AS catalog) AS listed
    ON {{ comparable("seen.item", form) }} = listed.item
{% endif %}
{% for table, is_of_catalog in joined %}
LEFT JOIN {{ table }} ON {{ comparable("seen.item", form if is_of_catalog else "same") }} = {{ table }}.item
{% endfor %}
