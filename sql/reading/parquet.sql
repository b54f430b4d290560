-- Reads Parquet files. Folders such as `month=3` become columns when there are several files.
SELECT * FROM READ_PARQUET(
    [{{ paths | map("literal") | join(", ") }}]{{ ", hive_partitioning = FALSE" if paths | length == 1 else "" }}
)
