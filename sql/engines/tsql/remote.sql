-- step: tables
SELECT TABLE_SCHEMA, TABLE_NAME, CASE WHEN TABLE_SCHEMA = SCHEMA_NAME() THEN 1 ELSE 0 END AS is_on_path FROM INFORMATION_SCHEMA.TABLES

-- step: columns
SELECT TOP 100000
    COLUMN_NAME,
    CASE WHEN DATA_TYPE IN ('decimal', 'numeric') THEN CONCAT('decimal(', NUMERIC_PRECISION, ',', NUMERIC_SCALE, ')') ELSE DATA_TYPE END AS type
FROM INFORMATION_SCHEMA.COLUMNS
WHERE TABLE_SCHEMA = {{ schema or "SCHEMA_NAME()" }} AND TABLE_NAME = N{{ name }}
ORDER BY ORDINAL_POSITION

-- step: as_text
CONVERT(NVARCHAR(MAX), {{ column }}, 126)

-- step: exact_text
{# SQL Server ignores blanks at the end under every collation, so texts are compared after they have arrived. #}
