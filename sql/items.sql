{# Items by their keys and labels. #}
{% from "findings/macros" import is_charge %}

-- step: labelled
-- Reads the item counts and the labels. Returns segment_no, code, item, label, count. Without a label, the key is shown.
SELECT
    counts.segment_no,
    counts.code,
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

-- step: named
-- Reads the items and some names. Returns name, item: the items with that key or, failing that, that label.
-- A name such as churn=* stands for every value of that attribute or group.
WITH matching AS MATERIALIZED (
    SELECT DISTINCT item, CAST(item AS VARCHAR) AS key_text, label
    FROM {{ items }} AS items
    WHERE CAST(item AS VARCHAR) IN (SELECT name FROM {{ names }} AS names) OR label IN (SELECT name FROM {{ names }} AS names)
)

SELECT names.name, matching.item
FROM {{ names }} AS names
INNER JOIN matching ON names.name = matching.key_text
UNION ALL
SELECT names.name, matching.item
FROM {{ names }} AS names
INNER JOIN matching ON names.name = matching.label
ANTI JOIN matching AS keyed ON names.name = keyed.key_text
{% if has_wildcards %}
UNION
SELECT names.name, items.item
FROM {{ items }} AS items
INNER JOIN (SELECT name FROM {{ names }} AS names WHERE name LIKE '%=*') AS names
    ON STRPOS(CAST(items.item AS VARCHAR), REPLACE(names.name || CHR(31), '*' || CHR(31), '')) = 1
{% endif %}

-- step: unknown
-- Reads some names and the items found for them. Returns the names that found none.
SELECT names.name FROM {{ names }} AS names
ANTI JOIN {{ named }} AS named ON names.name = named.name
ORDER BY names.name

-- step: similar
-- Reads the items. Returns a few labels that hold the text $1, shortest first.
SELECT label
FROM {{ items }} AS items
WHERE STRPOS(LOWER(label), LOWER(CAST($1 AS VARCHAR))) > 0
GROUP BY label
ORDER BY LENGTH(label), label
LIMIT 5

-- step: everywhere
-- Reads the items. Returns label, baskets of those in at least {{ least }} baskets, commonest first.
SELECT MIN(label) AS label, CAST(SUM(count) AS BIGINT) AS baskets
FROM {{ items }} AS items
-- Such an item has its share of those baskets in some segment, and the others need no grouping.
WHERE item IN (SELECT item FROM {{ items }} AS common WHERE count * {{ segments }} >= {{ least }})
GROUP BY item
HAVING SUM(count) >= {{ least }}
ORDER BY 2 DESC, 1

-- step: charges
-- Reads the items. Returns the labels of those that look like postage or another charge, commonest first.
SELECT label
FROM {{ items }} AS items
WHERE {{ is_charge("label") }}
GROUP BY label
ORDER BY SUM(count) DESC, label
