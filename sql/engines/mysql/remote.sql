-- step: tables
SELECT CAST(table_schema AS CHAR) AS place, CAST(table_name AS CHAR) AS name, COALESCE(table_schema = DATABASE(), 0) AS is_on_path
FROM information_schema.tables
WHERE table_schema NOT IN ('information_schema', 'mysql', 'performance_schema', 'sys')

-- step: columns
SELECT CAST(column_name AS CHAR) AS name, CAST(column_type AS CHAR) AS type
FROM information_schema.columns
WHERE table_schema = {{ schema or "DATABASE()" }} AND table_name = {{ name }}
ORDER BY ordinal_position

-- step: as_text
CAST({{ column }} AS CHAR)

-- step: exact_text
CAST(CONVERT({{ column }} USING utf8mb4) AS BINARY)
