-- Reads some sets of {{ size }} items. Returns id, one, other: every split into two parts. The first item
-- starts `one`; each further item is dealt to either part, which takes that part a step down the tree.
WITH members_{{ size }} AS (
    SELECT tree.id, tree.parent, tree.newest AS item_{{ size }}
    FROM {{ tree }} AS tree
    INNER JOIN {{ candidates }} AS candidates ON tree.id = candidates.id
),

{% for place in range(size - 1, 0, -1) %}
members_{{ place }} AS (
    SELECT members.id, tree.parent, tree.newest AS item_{{ place }}{% for later in range(place + 1, size + 1) %}, members.item_{{ later }}{% endfor %}

    FROM members_{{ place + 1 }} AS members
    LEFT JOIN (SELECT * FROM {{ tree }} AS tree WHERE size = {{ place }}) AS tree ON members.parent = tree.id
),

{% endfor %}
dealt_1 AS (
    SELECT *, item_1 AS one, 0 AS other FROM members_1
){% for place in range(2, size + 1) %},

dealt_{{ place }} AS (
    SELECT
        dealt.id,
        {% for later in range(place + 1, size + 1) %}
        dealt.item_{{ later }},
        {% endfor %}
        CASE WHEN dealt.to_one THEN grown.id ELSE dealt.one END AS one,
        CASE WHEN dealt.to_one THEN dealt.other ELSE grown.id END AS other
    FROM (SELECT *, UNNEST([TRUE, FALSE]) AS to_one FROM dealt_{{ place - 1 }}) AS dealt
    LEFT JOIN (SELECT * FROM {{ tree }} AS tree WHERE size <= {{ place }}) AS grown
        ON CASE WHEN dealt.to_one THEN dealt.one ELSE dealt.other END = grown.parent
        AND dealt.item_{{ place }} = grown.newest
){% endfor %}


SELECT id, one, other FROM dealt_{{ size }} WHERE other <> 0
