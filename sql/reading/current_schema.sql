-- Returns the schema that a name without one means.
SELECT CURRENT_SCHEMA() AS name
