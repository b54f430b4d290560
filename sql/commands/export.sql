{# sqlminer export #}

{# Whether a spreadsheet would run this text of a CSV file. A signed number is harmless. #}
{% macro is_formula(text) -%}
(REGEXP_MATCHES({{ text }}, '^\s*[=+@\t\r-]') AND NOT REGEXP_FULL_MATCH({{ text }}, '[+-][0-9.,]*'))
{%- endmacro %}

-- step: count
-- Returns the number of rows.
SELECT COUNT(*) AS count FROM {{ rows }} AS result

-- step: shortlist
-- Reads the rules, their measures and a ranking. Returns the ranked rules with the measures that people read.
SELECT
    ranked.rank, rules.*, measures.adjusted_p, measures.confidence_low, measures.confidence_high
    {{ ", measures.value, measures.missed_value" if has_money else "" }}
FROM {{ rules }} AS rules
INNER JOIN {{ ranked }} AS ranked ON rules.rule_id = ranked.rule_id
INNER JOIN {{ measures }} AS measures ON rules.rule_id = measures.rule_id

-- step: cells
-- Reads a result table, always on DuckDB. Returns its rows in order, each cell as the format needs it.
{% macro text(name) %}CAST({{ name }} AS VARCHAR){% endmacro %}
{% macro unbounded(name) %}CASE WHEN ISNAN({{ name }}) THEN 'NaN' WHEN {{ name }} > 0 THEN 'Infinity' ELSE '-Infinity' END{% endmacro %}
SELECT
{% for column in columns %}
    {% set name = "result." ~ column.name | quote %}
    {% set whole = "CAST(" ~ name ~ " AS VARCHAR" ~ ("[])" if column.is_list else ")") if column.kind == "other" else name %}
    {% if format == "parquet" %}
    {{ whole if "HUGEINT" in column.type else name }}
    {% elif format == "json" and column.kind == "measure" %}
    CASE WHEN NOT ISFINITE({{ name }}) THEN TO_JSON({{ unbounded(name) }}) ELSE TO_JSON({{ name }}) END
    {% elif format == "json" %}
    {{ whole }}
    {% elif column.is_list %}
    -- A JSON array reads back exactly, whatever the names hold, and no spreadsheet takes it for a formula.
    {{ text("TO_JSON(" ~ whole ~ ")") }}
    {% elif format == "xlsx" or exact %}
    {{ whole }}
    {% elif column.kind == "measure" and excel %}
    CASE
        WHEN NOT ISFINITE({{ name }}) THEN {{ unbounded(name) }}
        ELSE REPLACE({{ text(name) }}, '.', '{{ "," if excel == "de" else "." }}')
    END
    {% elif column.kind == "integer" and excel %}
    -- From twelve digits on, Excel shows an article number as 4.0E+12 and saves it so.
    CASE WHEN LENGTH({{ text(name) }}) > 11 THEN '="' || {{ name }} || '"' ELSE {{ text(name) }} END
    {% elif column.kind in ["text", "other"] %}
    CASE
        {% if excel %}
        -- What Excel would read as a number or a date. The pattern admits no quote, so this is a constant.
        WHEN REGEXP_FULL_MATCH({{ whole }}, '[ +.,-]*[0-9][0-9eE .,:/%+-]{0,200}') THEN '="' || {{ whole }} || '"'
        {% endif %}
        WHEN {{ is_formula(whole) }} THEN '''' || {{ whole }}
        ELSE {{ whole }}
    END
    {% else %}
    {{ name }}
    {% endif %}
        AS {{ column.name | quote }}{{ "," if not loop.last else "" }}
{% endfor %}
FROM {{ rows }} AS result
ORDER BY {% for name in order %}result.{{ name | quote }}{{ ", " if not loop.last else "" }}{% endfor %}

-- step: formulas
-- Reads a result table, always on DuckDB. Returns how many of its texts look like formulas, and for each column
-- whether a part of a text would, if a spreadsheet split it at another separator.
SELECT
    COALESCE(SUM(0{% for name in names %} + COALESCE({{ is_formula(name | quote) }}, FALSE)::INTEGER{% endfor %}), 0) AS count,
    [{% for name in names %}BOOL_OR(REGEXP_MATCHES({{ name | quote }}, '[;,\t]\s*[=+@-]')){{ "" if loop.last else ", " }}{% endfor %}] AS need_quotes
FROM {{ rows }} AS result

-- step: pmml_itemsets
-- Reads one segment's rules, itemsets and items. Returns the items of every itemset that is a side of a rule.
SELECT members.itemset_id, members.support, CAST(members.item AS VARCHAR) AS item_key, items.label
FROM (
    SELECT itemsets.itemset_id, itemsets.support, UNNEST(itemsets.items) AS item
    FROM {{ itemsets }} AS itemsets
    INNER JOIN (
        SELECT antecedent AS items FROM {{ rules }} AS rules UNION SELECT consequent FROM {{ rules }} AS rules
    ) AS sides ON itemsets.items = sides.items
) AS members
INNER JOIN {{ items }} AS items ON members.item = items.item
ORDER BY members.itemset_id, members.item

-- step: pmml_rules
-- Reads one segment's rules and itemsets. Returns the rules, with each side as the id of its itemset.
SELECT
    rules.rule_id AS id,
    antecedent.itemset_id AS antecedent,
    consequent.itemset_id AS consequent,
    rules.support,
    rules.confidence,
    rules.lift,
    rules.leverage,
    CAST(rules.count AS DOUBLE) / (rules.antecedent_count + rules.consequent_count - rules.count) AS affinity
FROM {{ rules }} AS rules
INNER JOIN {{ itemsets }} AS antecedent ON rules.antecedent = antecedent.items
INNER JOIN {{ itemsets }} AS consequent ON rules.consequent = consequent.items
ORDER BY rules.rule_id
