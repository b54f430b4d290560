-- Reads the rules. Returns the one with the id $1.
SELECT * FROM {{ rules }} AS rules WHERE rule_id = $1
