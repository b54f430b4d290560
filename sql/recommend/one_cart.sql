-- Reads the items that a user named. Returns them as the lines of one cart.
SELECT {{ "chosen.segment, " if segment else "" }}1 AS basket, named.item
FROM {{ named }} AS named
{% if segment %}
CROSS JOIN {{ segment }} AS chosen
{% endif %}
