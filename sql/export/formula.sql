{# Whether a spreadsheet would run this text of a CSV file. A signed number is harmless. #}
{% macro is_formula(text) -%}
(REGEXP_MATCHES({{ text }}, '^\s*[=+@\t\r-]') AND NOT REGEXP_FULL_MATCH({{ text }}, '[+-][0-9.,]*'))
{%- endmacro %}
