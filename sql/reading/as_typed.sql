{% from "reading/macros" import plain_number %}
{# An expression, not a SELECT: a text column as a number or a time. #}
CAST({% if formats %}STRPTIME(NULLIF({{ column | quote }}, ''), [{{ formats | map("literal") | join(", ") }}])
{%- elif mark %}{{ plain_number(column | quote, mark) }}
{%- elif is_clean %}{{ column | quote }}
{%- else %}NULLIF(TRIM({{ column | quote }}), '')
{%- endif %} AS {{ type }})
