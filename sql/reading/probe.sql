-- Reads the source. Returns a user's expression, to learn its type. The other column rules out aggregates.
SELECT {{ expression }} AS outcome, {{ column | quote }} AS beside FROM {{ source }} AS source
