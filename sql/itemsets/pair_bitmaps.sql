-- Reads the words of some pairs. Returns itemset, block, word_0 and so on: {{ words }} of them to a row.
SELECT
    words.itemset,
    {% if words == 1 %}
    words.word AS block,
    words.bits AS word_0
    {% else %}
    words.word // {{ words }} AS block,
    {% for word in range(words) %}
    BIT_OR(CASE WHEN words.word & {{ words - 1 }} = {{ word }} THEN words.bits ELSE 0 END) AS word_{{ word }}{{ "," if not loop.last else "" }}
    {% endfor %}
    {% endif %}
FROM {{ pair_words }} AS words
{% if words > 1 %}
GROUP BY 1, 2
{% endif %}
