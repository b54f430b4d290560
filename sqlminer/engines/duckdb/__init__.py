"""DuckDB, on a file, in memory, or on the connection of the caller."""
