-- Reads the marks. Returns number, item.
SELECT number, [{{ names | map("literal") | join(", ") }}][place] AS item FROM {{ marks }} AS marks
