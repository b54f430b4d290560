-- Reads the judged lines, or the keyed ones if there is no filter. Returns one row of line counts.
{% set kept = "dropped = 0" if filters else "basket IS NOT NULL" %}
SELECT
    {% for reason, number in filters %}
    COUNT(CASE WHEN dropped = {{ number }} THEN 1 END) AS {{ reason }},
    {% endfor %}
    {% if unnetted %}
    COUNT(CASE WHEN is_negative AND {{ kept }} AND item IS NOT NULL THEN 1 END) AS negative,
    {% endif %}
    COUNT(*) - COUNT(basket) AS no_basket,
    COUNT(CASE WHEN item IS NULL AND {{ kept }} THEN 1 END) AS no_item,
    COUNT(*) AS total
FROM {{ lines }} AS lines
