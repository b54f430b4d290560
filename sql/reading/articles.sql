{# Labels and groups. A property is a column that describes an article. #}
{% from "reading/macros" import comparable, key %}

-- step: catalog
-- Reads the catalog. Returns item, in the form in which it is compared, and the columns asked for.
SELECT
    {{ comparable(key(item, false), form) }} AS item{% for name in properties %}, {{ name | quote }} AS property_{{ loop.index }}{% endfor %}

FROM {{ catalog }} AS catalog

-- step: commonest
-- Reads lines or catalog rows. Returns item, property, other_values: each item's commonest value in one column,
-- and how many others it has. A tie goes to the first in sort order.
-- With one row per item, no join multiplies lines.
SELECT item, property, other_values
FROM (
    SELECT
        item,
        property,
        ROW_NUMBER() OVER (PARTITION BY item ORDER BY occurrences DESC, property) AS place,
        COUNT(*) OVER (PARTITION BY item) - 1 AS other_values
    FROM (
        SELECT item, property_{{ number }} AS property, COUNT({{ "CASE WHEN passes THEN 1 END" if has_where else "*" }}) AS occurrences
        FROM {{ rows }} AS given
        WHERE item IS NOT NULL
        GROUP BY item, property_{{ number }}
    ) AS counted
    WHERE CAST(property AS VARCHAR) <> ''
) AS ranked
WHERE place = 1

-- step: conflicts
-- Reads one column's commonest values. Returns how many items have others too, and the first of them.
SELECT COUNT(*) AS articles, MIN(CAST(item AS VARCHAR)) AS example
FROM {{ commonest }} AS commonest
WHERE other_values > 0

-- step: with_catalog
-- Reads the source and columns of the catalog. Returns the source with them, for users' expressions.
SELECT
    {% for name in columns %}
    source.{{ name | quote }},
    {% endfor %}
    {% for name, _ in properties %}
    properties_{{ loop.index }}.property AS {{ name | quote }}{{ "" if loop.last else "," }}
    {% endfor %}
FROM (SELECT *, {{ comparable(key(item, false), form) }} AS sqlminer_key FROM {{ source }} AS plain) AS source
{% for _, table in properties %}
LEFT JOIN {{ table }} AS properties_{{ loop.index }} ON source.sqlminer_key = properties_{{ loop.index }}.item
{% endfor %}

-- step: articles
-- Reads the keyed lines and what the catalog and the source say of each item, the catalog first.
-- Returns one row per item: item, label, group_1, group_2 and so on, and whether the catalog lists it.
SELECT
    {% for name, tables in properties %}
    COALESCE({% for table in tables %}CAST({{ table }}.property AS VARCHAR), {% endfor %}CAST(NULL AS VARCHAR)) AS {{ name }},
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
{% for table, table_form in joins %}
LEFT JOIN {{ table }} ON {{ comparable("seen.item", table_form) }} = {{ table }}.item
{% endfor %}

-- step: unlisted
-- Reads the articles. Returns how many there are, how many the catalog lacks, and the first of those.
SELECT
    COUNT(*) AS articles,
    COUNT(CASE WHEN NOT is_listed THEN 1 END) AS unlisted,
    MIN(CASE WHEN NOT is_listed THEN CAST(item AS VARCHAR) END) AS example
FROM {{ articles }} AS articles

-- step: rolled_up
-- Reads the articles. Returns item, name, label, is_group: each article as its group or, without one, as itself.
SELECT
    articles.item,
    CASE
        WHEN articles.group_1 IS NOT NULL THEN articles.group_1
        -- The article 12 is not the group 12.
        WHEN taken.name IS NOT NULL THEN {{ (item_column ~ "=") | literal }} || CAST(articles.item AS VARCHAR)
        ELSE CAST(articles.item AS VARCHAR)
    END AS name,
    CASE WHEN articles.group_1 IS NULL THEN articles.label END AS label,
    articles.group_1 IS NOT NULL AS is_group
FROM {{ articles }} AS articles
LEFT JOIN (SELECT DISTINCT group_1 AS name FROM {{ articles }} AS grouped) AS taken
    ON CAST(articles.item AS VARCHAR) = taken.name

-- step: grouped
-- Reads the articles. Returns item, name, label, is_group, place: each article as itself and as each of its groups.
SELECT item, CAST(item AS VARCHAR) AS name, label, FALSE AS is_group, 0 AS place FROM {{ articles }} AS articles
{% for column in groups %}
UNION ALL
SELECT item, {{ (column ~ "=") | literal }} || group_{{ loop.index }}, CAST(NULL AS VARCHAR), TRUE, {{ loop.index }}
FROM {{ articles }} AS articles
WHERE group_{{ loop.index }} IS NOT NULL
{% endfor %}

-- step: related
-- Reads the articles' names. Returns item, ancestor: each pair of names that some article bears both of.
-- One line of that article would fill both places in an itemset.
SELECT DISTINCT one.name AS item, other.name AS ancestor
FROM {{ names }} AS one
INNER JOIN {{ names }} AS other ON one.item = other.item AND one.place < other.place

-- step: labels
-- Reads the articles, or their names. Returns item, label for those that have one.
SELECT {{ column }} AS item, label FROM {{ articles }} AS articles WHERE label IS NOT NULL

-- step: excludable
-- Reads the articles and their names. Returns item, label: what --exclude may call an article beside its key.
SELECT item, label FROM {{ articles }} AS articles
{% if names %}
UNION ALL
SELECT item, name FROM {{ names }} AS names WHERE is_group
{% endif %}
