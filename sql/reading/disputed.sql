-- Reads one column's commonest values. Returns how many items have others too, and the first of them.
SELECT COUNT(*), MIN(CAST(item AS VARCHAR)) FROM {{ facts }} AS facts WHERE rivals > 0
