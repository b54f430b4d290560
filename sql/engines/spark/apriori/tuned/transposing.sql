{# Transposing costs more shuffles than it saves, so the bits are set one at a time here too. #}

-- step: words
{% extends "apriori/tuned/pair_bitmaps:words" %}
{% block baskets %}(SELECT basket_no, items AS prefixes, items AS partners FROM {{ baskets }} AS baskets){% endblock %}
