{# Transposing takes several more shuffles than it saves, so the bits are set one at a time here too. #}
{% extends "itemsets/pair_words" %}
{% block baskets %}(SELECT basket_no, items AS rarer, items AS commoner FROM {{ baskets }} AS baskets){% endblock %}
