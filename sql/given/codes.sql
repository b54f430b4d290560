-- Reads the members. Returns the code of each item that has to be counted with another, as id.
SELECT DISTINCT code AS id FROM {{ members }} AS members WHERE size > 1
