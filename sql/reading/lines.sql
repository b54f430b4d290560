{# From the source's lines to those that count, and the audit of the others. #}
{% from "reading/casts" import strict_cast %}
{% from "reading/macros" import key %}
{% from "segments" import same_segment, segment %}
{# Each filter's option, its reason in the audit, and the lines that it drops. The first that applies counts. #}
{% set all_filters = [
    ("where", "filtered", "NOT keyed.passes"),
    ("basket_where", "basket_filtered", "chosen.basket IS NULL"),
    ("window", "outside_window", "recent.basket IS NULL"),
    ("exclude", "excluded", "excluded.item IS NOT NULL"),
    ("quantity", "netted_out", "netted.item IS NOT NULL OR (keyed.item IS NULL AND keyed.quantity <= 0)"),
] %}

-- step: keyed
-- Reads the source. Returns basket, item and what the options need to know of each line.
SELECT
    {% if where %}
    CASE WHEN {{ where }} THEN TRUE ELSE FALSE END AS passes,
    {% endif %}
    {% if basket_where %}
    CASE WHEN {{ basket_where }} THEN TRUE ELSE FALSE END AS chooses_basket,
    {% endif %}
    {% for name, condition in marks %}
    CASE WHEN {{ condition }} THEN TRUE ELSE FALSE END AS is_{{ name }},
    {% endfor %}
    {# An expression need not work on the lines that --where leaves out. #}
    {% set before, after = ("CASE WHEN " ~ where ~ " THEN ", " END") if where else ("", "") %}
    {% if quantity %}
    COALESCE({{ before }}{{ quantity }}{{ after }}, 0) AS quantity,
    {% endif %}
    {% if by %}
    {{ before }}{{ by }}{{ after }} AS segment,
    {% endif %}
    {% if value %}
    COALESCE(NULLIF({{ before }}{{ strict_cast(value, "DOUBLE") }}{{ after }}, CAST('NaN' AS DOUBLE)), 0) AS value,
    {% endif %}
    {% if customer %}
    {{ key(customer, true) }} AS customer,
    {% endif %}
    {% if time %}
    -- A date such as 9999-12-31 or 1900-01-01 stands for none.
    CASE WHEN {{ time }} BETWEEN CAST('1901-01-01' AS TIMESTAMP) AND CAST('2199-01-01' AS TIMESTAMP) THEN {{ time }} END AS time,
    {% endif %}
    {% for name in properties %}
    {{ name | quote }} AS property_{{ loop.index }},
    {% endfor %}
    {% for name, kind in ignored_quantity %}
    {% if kind == "text" %}
    {{ name | quote }} LIKE '-_%' OR {{ name | quote }} LIKE '%_-' AS is_negative,
    {% else %}
    {{ name | quote }} < 0 AS is_negative,
    {% endif %}
    {% endfor %}
    {{ key(basket, true) }} AS basket,
    {{ key(item, false) }} AS item
FROM {{ source }} AS source

-- step: chosen_baskets
-- Reads the keyed lines. Returns the baskets in which --basket-where holds for a line.
SELECT DISTINCT basket FROM {{ keyed }} AS keyed WHERE chooses_basket

-- step: basket_times
-- Reads the keyed lines. Returns basket, time of the baskets that pass the filters: the time of the latest line.
-- Where only a line that --where drops has a time, as an order's first may, that one counts.
SELECT basket, {{ "COALESCE(MAX(CASE WHEN passes THEN time END), MAX(time))" if "where" in filters else "MAX(time)" }} AS time
FROM {{ keyed }} AS keyed
WHERE basket IS NOT NULL
GROUP BY basket
HAVING TRUE{{ " AND BOOL_OR(passes)" if "where" in filters else "" }}{{ " AND BOOL_OR(chooses_basket)" if "basket_where" in filters else "" }}

-- step: newest
-- Reads the baskets' times. Returns the latest.
SELECT CAST(MAX(time) AS VARCHAR) AS time FROM {{ dated }} AS dated

-- step: recent_baskets
-- Reads the baskets' times. Returns the baskets later than $1.
SELECT basket FROM {{ dated }} AS dated WHERE time > CAST($1 AS TIMESTAMP)

-- step: netted
-- Reads the keyed lines. Returns basket, item where the quantities add up to 0 or less.
-- That takes a line that is not positive, so only the pairs with such a line are added up.
SELECT {{ segment("lines") }}lines.basket, lines.item
FROM {{ keyed }} AS lines
SEMI JOIN (
    SELECT basket, item FROM {{ keyed }} AS keyed WHERE quantity <= 0{{ " AND passes" if "where" in filters else "" }}
) AS returned ON lines.basket = returned.basket AND lines.item = returned.item
{% if "where" in filters %}
WHERE lines.passes
{% endif %}
GROUP BY {{ segment("lines") }}lines.basket, lines.item
{% if is_float %}
-- As decimals, since 0.1 + 0.2 - 0.3 is positive in floating point.
HAVING SUM(CAST(CAST(lines.quantity AS VARCHAR) AS DECIMAL(38, 12))) <= 0
{% else %}
HAVING SUM(lines.quantity) <= 0
{% endif %}

-- step: filtered
-- Reads the keyed lines. Returns them with `dropped`: the number of the first filter that a line fails,
-- -1 if it has no basket, and 0 if it stays.
SELECT
    {{ segment("keyed") }}keyed.basket,
    keyed.item,
    {% if has_value %}
    keyed.value,
    {% endif %}
    {% if customer %}
    keyed.customer,
    {% endif %}
    {% if time %}
    keyed.time,
    {% endif %}
    {% if ignored_quantity %}
    keyed.is_negative,
    {% endif %}
    CAST(CASE
        WHEN keyed.basket IS NULL THEN -1
        {% for option, _, condition in all_filters if option in filters %}
        WHEN {{ condition }} THEN {{ loop.index }}
        {% endfor %}
        ELSE 0
    END AS SMALLINT) AS dropped
FROM {{ keyed }} AS keyed
{% if chosen %}
LEFT JOIN {{ chosen }} AS chosen ON keyed.basket = chosen.basket
{% endif %}
{% if recent %}
LEFT JOIN {{ recent }} AS recent ON keyed.basket = recent.basket
{% endif %}
{% if excluded %}
LEFT JOIN (SELECT DISTINCT item FROM {{ excluded }} AS named) AS excluded ON keyed.item = excluded.item
{% endif %}
{% if netted %}
LEFT JOIN {{ netted }} AS netted
    ON keyed.basket = netted.basket AND keyed.item = netted.item {{ same_segment("keyed", "netted") }}
{% endif %}

-- step: kept
-- Reads the filtered or keyed lines. Returns those that count, each under every name that it is mined as.
SELECT
    {{ segment("lines") }}lines.basket,
    {{ "names.name" if names else "lines.item" }} AS item{{ ", lines.value" if has_value else "" }}{{ ", lines.customer" if customer else "" }}{{ ", lines.time" if time else "" }}
FROM {{ lines }} AS lines
{% if names %}
LEFT JOIN {{ names }} AS names ON lines.item = names.item
{% endif %}
WHERE {{ "lines.dropped = 0" if filters else "lines.basket IS NOT NULL" }}

-- step: tally
-- Reads the filtered lines, or the keyed ones if there is no filter. Returns one row of line counts.
{% set kept = "dropped = 0" if filters else "basket IS NOT NULL" %}
SELECT
    {% for option, reason, _ in all_filters if option in filters %}
    COUNT(CASE WHEN dropped = {{ loop.index }} THEN 1 END) AS {{ reason }},
    {% endfor %}
    {% if ignored_quantity %}
    COUNT(CASE WHEN is_negative AND {{ kept }} AND item IS NOT NULL THEN 1 END) AS negative,
    {% endif %}
    COUNT(*) - COUNT(basket) AS no_basket,
    COUNT(CASE WHEN item IS NULL AND {{ kept }} THEN 1 END) AS no_item,
    COUNT(*) AS total
FROM {{ lines }} AS lines

-- step: audit
-- Reads the tally. `left_out` has the rows that never became lines. Returns reason, lines: every line under one reason.
SELECT reason, CAST(SUM(lines) AS BIGINT) AS lines
FROM (
    SELECT
        CAST('used' AS VARCHAR) AS reason,
        total - no_basket - no_item{% for option, reason, _ in all_filters if option in filters %} - {{ reason }}{% endfor %} AS lines
    FROM {{ tally }} AS tally
    {% for reason in ["no_basket", "no_item"] %}
    UNION ALL SELECT '{{ reason }}', {{ reason }} FROM {{ tally }} AS tally
    {% endfor %}
    {% for option, reason, _ in all_filters if option in filters %}
    UNION ALL SELECT '{{ reason }}', {{ reason }} FROM {{ tally }} AS tally
    {% endfor %}
    {% for reason, lines in left_out %}
    UNION ALL SELECT '{{ reason }}', {{ lines }}
    {% endfor %}
) AS reasons
GROUP BY reason
HAVING SUM(lines) > 0 OR reason = 'used'

-- step: twins
-- Reads lines. Returns the items that differ only in letter case, full-width letters or a last . or .0,
-- one list for each name.
SELECT LIST(item ORDER BY item) AS spellings
FROM (SELECT DISTINCT item FROM {{ lines }} AS lines) AS items
GROUP BY LOWER(REGEXP_REPLACE(TRANSLATE(item, {{ wide | literal }}, {{ narrow | literal }}), '[.]0?$', ''))
HAVING COUNT(*) > 1
ORDER BY spellings

-- step: probe
-- Reads the source. Returns a user's expression, to learn its type. The other column rules out aggregates.
SELECT {{ expression }} AS outcome, {{ column | quote }} AS plain_column FROM {{ source }} AS source
