-- step: tables
SELECT 'main', name, 1 FROM sqlite_master WHERE type IN ('table', 'view') AND name NOT LIKE 'sqlite\_%' ESCAPE '\'

-- step: columns
SELECT name, type FROM pragma_table_xinfo({{ name }}) ORDER BY cid

-- step: exact_text
CAST({{ column }} AS TEXT) COLLATE BINARY
