-- Always on DuckDB. Returns the files of the attached databases, and the text of the views, which may read files.
SELECT path, '' AS definition FROM DUCKDB_DATABASES() WHERE path IS NOT NULL
UNION ALL
SELECT NULL, sql FROM DUCKDB_VIEWS() WHERE NOT internal
