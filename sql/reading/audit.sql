-- Reads the tally. Returns reason, lines: every line under one reason.
SELECT CAST('used' AS VARCHAR) AS reason, total - {{ reasons | join(" - ") }} AS lines FROM {{ tally }} AS tally
{% for reason in reasons %}
UNION ALL
SELECT '{{ reason }}', {{ reason }} FROM {{ tally }} AS tally WHERE {{ reason }} > 0
{% endfor %}
{% if totals %}
UNION ALL
SELECT 'totals', {{ totals }}
{% endif %}
