{#
What is asked of the database behind --from. These are not translated: each is in the dialect of the database that gets
it. The ones here are PostgreSQL's, and the others' are under engines/.
#}

-- step: tables
-- Returns the schema and the name of each table and view, and whether it is found without its schema.
SELECT nspname::text, relname::text, pg_table_is_visible(pg_class.oid)::int
FROM pg_class JOIN pg_namespace ON relnamespace = pg_namespace.oid
WHERE relkind IN ('r', 'p', 'v', 'm', 'f') AND nspname !~ '^(pg_|information_schema$)' AND has_any_column_privilege(pg_class.oid, 'SELECT')

-- step: columns
-- Returns the name and the type of each column of a table.
SELECT attname::text, format_type(atttypid, atttypmod)
FROM pg_attribute
WHERE attrelid = {{ whole_name }}::regclass AND attnum > 0 AND NOT attisdropped AND has_column_privilege(attrelid, attnum, 'SELECT')
ORDER BY attnum

-- step: as_text
CAST({{ column }} AS TEXT)

-- step: exact_text
{# A text that is compared as DuckDB would, whatever its collation. #}
CAST({{ column }} AS TEXT) COLLATE "C"
