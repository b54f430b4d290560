{# Labels and groups. A property is a column that describes an article. #}
{% from "reading/macros" import comparable, key %}

-- step: catalog
-- Reads the catalog. Returns item, in the form in which it is compared, and the columns asked for.
SELECT
    {{ comparable(key(item, false), form) }} AS item{% for name in properties %}, {{ name | quote }} AS property_{{ loop.index }}{% endfor %}

FROM {{ catalog }} AS catalog

-- step: properties
-- Reads lines or catalog rows. Returns one row per item, so that no join multiplies lines: each property's
-- commonest value, and how many other values it has. A tie goes to the first in sort order.
SELECT
    {% for _ in properties %}
    commonest_{{ loop.index }}.property AS property_{{ loop.index }},
    commonest_{{ loop.index }}.other_values AS other_values_{{ loop.index }},
    {% endfor %}
    items.item
FROM (SELECT DISTINCT item FROM {{ rows }} AS given WHERE item IS NOT NULL) AS items
{% for _ in properties %}
LEFT JOIN (
    SELECT
        item,
        property,
        ROW_NUMBER() OVER (PARTITION BY item ORDER BY occurrences DESC, property) AS place,
        COUNT(*) OVER (PARTITION BY item) - 1 AS other_values
    FROM (
        SELECT item, property_{{ loop.index }} AS property, COUNT({{ "CASE WHEN passes THEN 1 END" if has_where else "*" }}) AS occurrences
        FROM {{ rows }} AS given
        GROUP BY item, property_{{ loop.index }}
    ) AS counted
    WHERE CAST(property AS VARCHAR) <> ''
) AS commonest_{{ loop.index }} ON items.item = commonest_{{ loop.index }}.item AND commonest_{{ loop.index }}.place = 1
{% endfor %}

-- step: conflicts
-- Reads the properties. Returns how many items have several values of one, and the first of them.
SELECT COUNT(*) AS articles, MIN(CAST(item AS VARCHAR)) AS example
FROM {{ properties }} AS described
WHERE other_values_{{ number }} > 0

-- step: with_catalog
-- Reads the source and the catalog's properties. Returns the source with the first few, for users' expressions.
SELECT
    {% for name in columns %}
    source.{{ name | quote }},
    {% endfor %}
    {% for name in added %}
    listed.property_{{ loop.index }} AS {{ name | quote }}{{ "" if loop.last else "," }}
    {% endfor %}
FROM (SELECT *, {{ comparable(key(item, false), form) }} AS sqlminer_key FROM {{ source }} AS plain) AS source
LEFT JOIN {{ catalog }} AS listed ON source.sqlminer_key = listed.item

-- step: articles
-- Reads the properties of the source and of the catalog, whose value comes first.
-- Returns one row per item: item, label, shelf, group_1, group_2 and so on, and whether the catalog lists it.
SELECT
    {% for name, in_catalog, in_source in wanted %}
    COALESCE(
        {% if in_catalog %}
        CAST(listed.property_{{ in_catalog }} AS VARCHAR),
        {% endif %}
        CAST({{ "own.property_" ~ in_source if in_source else "NULL" }} AS VARCHAR)
    ) AS {{ name }},
    {% endfor %}
    {% if catalog %}
    listed.item IS NOT NULL AS is_listed,
    {% endif %}
    own.item
FROM {{ own }} AS own
{% if catalog %}
LEFT JOIN {{ catalog }} AS listed ON {{ comparable("own.item", form) }} = listed.item
{% endif %}

-- step: unlisted
-- Reads the articles. Returns how many there are, how many the catalog lacks, and the first of those.
SELECT
    COUNT(*) AS articles,
    COUNT(CASE WHEN NOT is_listed THEN 1 END) AS unlisted,
    MIN(CASE WHEN NOT is_listed THEN CAST(item AS VARCHAR) END) AS example
FROM {{ articles }} AS articles

-- step: rolled_up
-- Reads the articles. Returns item, name, label, is_group: each article as its group or, without one, as itself.
WITH articles AS (
    SELECT item, label, {{ key(group_columns, false) }} AS in_group FROM {{ articles }} AS articles
)

SELECT
    articles.item,
    CASE
        WHEN articles.in_group IS NOT NULL THEN articles.in_group
        -- The article 12 is not the group 12.
        WHEN taken.name IS NOT NULL THEN {{ (item_columns | join("|") ~ "=") | literal }} || CAST(articles.item AS VARCHAR)
        ELSE CAST(articles.item AS VARCHAR)
    END AS name,
    CASE WHEN articles.in_group IS NULL THEN articles.label END AS label,
    articles.in_group IS NOT NULL AS is_group
FROM articles
LEFT JOIN (SELECT DISTINCT in_group AS name FROM articles) AS taken ON CAST(articles.item AS VARCHAR) = taken.name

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
-- Reads the articles' names. Returns item, other: each pair of names that some article bears both of.
-- One line of that article would fill both places in an itemset. `is_contained` if all articles of the first do.
SELECT one.name AS item, other.name AS other, COUNT(*) = MAX(one.articles) AS is_contained
FROM (SELECT *, COUNT(*) OVER (PARTITION BY name) AS articles FROM {{ names }} AS names) AS one
INNER JOIN {{ names }} AS other ON one.item = other.item AND one.place < other.place
GROUP BY one.name, other.name

-- step: labels
-- Reads the articles, or their names. Returns item, label for those that have one.
SELECT {{ "name" if names else "item" }} AS item, label FROM {{ names or articles }} AS articles WHERE label IS NOT NULL

-- step: shelves
-- Reads the articles and the catalog. Returns item, label, shelf, is_listed, also for those that no line holds.
SELECT {{ "CAST(shelved.item AS VARCHAR)" if as_text else "shelved.item" }} AS item, shelved.label, shelved.shelf, shelved.is_listed
FROM (
    SELECT item, label, shelf, {{ "is_listed" if form else "FALSE" }} AS is_listed FROM {{ articles }} AS articles
    {% if catalog %}
    UNION ALL
    SELECT
        {{ "CAST(listed.item AS " ~ item_type ~ ")" if digits or item_type == "VARCHAR" else "listed.item" }},
        {% for alias in ["label", "shelf"] %}
        CAST({{ "listed.property_" ~ numbers[alias] if numbers[alias] else "NULL" }} AS VARCHAR),
        {% endfor %}
        TRUE
    FROM {{ catalog }} AS listed
    ANTI JOIN {{ articles }} AS articles ON listed.item = {{ comparable("articles.item", form) }}
    {% if digits %}
    WHERE REGEXP_MATCHES(CAST(listed.item AS VARCHAR), '^[0-9]{1,{{ digits }}}{{ "([.]0*)?" if form == "same" else "" }}$')
    {% elif form == "digits" %}
    -- The catalog's numbers do not say how the source would pad them.
    WHERE NOT EXISTS (SELECT 1 FROM {{ articles }} AS padded WHERE CAST(padded.item AS VARCHAR) LIKE '0%')
    {% endif %}
    {% endif %}
) AS shelved
{% if excluded %}
ANTI JOIN {{ excluded }} AS excluded ON shelved.item = excluded.item
{% endif %}

-- step: excludable
-- Reads the articles and their names. Returns item, label: what --exclude may call an article beside its key.
SELECT item, label FROM {{ articles }} AS articles
{% if names %}
UNION ALL
SELECT item, name FROM {{ names }} AS names WHERE is_group
{% endif %}
