-- Reads the members and their pairs' bitmaps. Returns id, count of the itemsets of {{ size }} items. All the
-- pairs of one itemset share its rarest item, so their bitmaps line up and can be ANDed.
{% set places = range(2, size + 1) %}
SELECT
    itemsets.id,
    CAST(SUM(
        {% for word in range(words) %}
        {{ "+ " if word else "" }}CAST(BIT_COUNT({% for place in places %}b{{ place }}.word_{{ word }}{{ " & " if not loop.last else "" }}{% endfor %}) AS INTEGER)
        {% endfor %}
    ) AS BIGINT) AS count
FROM {{ bitmaps }} AS b2
INNER JOIN (
    SELECT members.id{% for place in places %}, MAX(CASE WHEN members.place = {{ place }} THEN pairs.id END) AS pair_{{ place }}{% endfor %}

    FROM {{ members }} AS members
    INNER JOIN {{ pairs }} AS pairs ON members.rarer = pairs.rarer AND members.code = pairs.commoner
    WHERE members.size = {{ size }}
    GROUP BY members.id
) AS itemsets ON b2.itemset = itemsets.pair_2
{% for place in range(3, size + 1) %}
INNER JOIN {{ bitmaps }} AS b{{ place }} ON itemsets.pair_{{ place }} = b{{ place }}.itemset AND b2.block = b{{ place }}.block
{% endfor %}
GROUP BY itemsets.id
