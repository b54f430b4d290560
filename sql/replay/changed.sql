-- Returns a row if the data is not what the script was written for.
SELECT n, checksum FROM {{ fingerprint }} AS fingerprint WHERE n <> {{ n }} OR checksum <> {{ checksum }}
