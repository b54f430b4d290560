-- Reads a file's rows and the values that mark totals. Returns the other rows.
SELECT source.* FROM {{ source }} AS source ANTI JOIN {{ totals }} AS totals ON source.{{ column | quote }} = totals.name
