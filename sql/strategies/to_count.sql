-- Reads itemsets, some perhaps twice. Returns id, segment_no, items of each one of {{ smallest }} or more items.
SELECT CAST({{ last_id }} + ROW_NUMBER() OVER () AS INTEGER) AS id, segment_no, items
FROM (
    {% for table in tables %}
    SELECT {{ "DISTINCT " if loop.length == 1 else "" }}segment_no, items FROM {{ table }} AS found WHERE LEN(items) >= {{ smallest }}
    {{ "UNION" if not loop.last else "" }}
    {% endfor %}
) AS itemsets
