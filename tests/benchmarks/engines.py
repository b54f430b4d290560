"""Times PostgreSQL against DuckDB, and Spark against MLlib's FPGrowth, on throw-away local servers.

python tests/benchmarks/engines.py postgres retail.duckdb 89
python tests/benchmarks/engines.py spark retail.duckdb 89 --patience 2

The DuckDB file holds a table `transactions` with the columns basket and item, and is only read.
"""

import argparse
import json
import logging
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

import duckdb

import sqlminer

sys.path.append(str(Path(__file__).parent.parent))
from servers import postgres_server, spark_session

RUNS = 3


def whole_process(db, min_count, *options):
    """The best time of the whole command, and its number of rules."""
    command = [
        sys.executable,
        "-m",
        "sqlminer",
        "run",
        "--db",
        db,
        "--min-count",
        str(min_count),
        "--json",
        *options,
    ]
    times = []
    for _ in range(RUNS):
        started = time.perf_counter()
        done = subprocess.run(command, capture_output=True, check=True)
        times.append(time.perf_counter() - started)
    return min(times), json.loads(done.stdout)["rules"]


def on_postgres(lines, arguments, folder):
    import psycopg

    lines.write_csv(f"{folder}/lines.csv")
    columns = ", ".join(f"{name} {kind}" for name, kind in zip(lines.columns, lines.types, strict=True))
    with postgres_server() as server, psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
        connection.execute(f"CREATE TABLE transactions ({columns})")
        with connection.cursor().copy("COPY transactions FROM STDIN (FORMAT csv, HEADER)") as copy:
            copy.write(Path(folder, "lines.csv").read_bytes())
        connection.execute("VACUUM ANALYZE")
        seconds, rules = whole_process(f"{server}/postgres", arguments.min_count)
        streamed, same = whole_process(
            f"{folder}/streamed.duckdb", arguments.min_count, "--from", f"{server}/postgres"
        )
    local, expected = whole_process(shutil.copy(arguments.file, folder), arguments.min_count)
    assert rules == same == expected
    print(f"{rules:,} rules. PostgreSQL {seconds:.2f} s, DuckDB {local:.2f} s: {seconds / local:.1f}x")
    print(f"Through --from {streamed:.2f} s: {streamed / local:.1f}x")


class Shuffles(logging.Handler):
    """Prints what each step shuffled, as the step is logged."""

    def __init__(self, spark):
        super().__init__()
        self.context, self.seen = spark.sparkContext._jsc.sc(), 0

    def emit(self, record):
        self.context.listenerBus().waitUntilEmpty()
        rows = size = 0
        while self.context.statusTracker().getStageInfo(self.seen).isDefined():
            stage = self.context.statusStore().lastStageAttempt(self.seen)
            rows, size = rows + stage.shuffleWriteRecords(), size + stage.shuffleWriteBytes()
            self.seen += 1
        if rows > 10_000:
            print(f"  {record.getMessage()}: {rows:,} rows shuffled, {size / 1e6:,.1f} MB")


def ours(spark, min_count, _):
    return sqlminer.mine(spark, min_count=min_count, max_consequent=1).summary.rules


def mllib(spark, min_count, patience):
    """From the same table to stored itemsets and rules. None if it was cut off."""
    from py4j.protocol import Py4JJavaError
    from pyspark.ml.fpm import FPGrowth

    timer = threading.Timer(patience, spark.sparkContext.cancelAllJobs)
    timer.start()
    try:
        baskets = spark.sql("SELECT collect_set(item) AS items FROM transactions GROUP BY basket").cache()
        model = FPGrowth(minSupport=(min_count - 0.5) / baskets.count(), minConfidence=0.5).fit(baskets)
        model.freqItemsets.cache().write.saveAsTable("itemsets")
        model.associationRules.write.saveAsTable("rules")
        return spark.table("rules").count()
    except Py4JJavaError:
        if timer.is_alive():
            raise
        return None
    finally:
        timer.cancel()


def in_fresh_spark(contender, folder, arguments, patience=None):
    """Each side gets a JVM of its own, so that neither warms it for the other. Its start is not timed."""
    from pyspark import SparkContext

    with spark_session(memory="6g") as spark:
        spark.conf.set("spark.sql.shuffle.partitions", arguments.partitions)
        spark.read.parquet(f"{folder}/lines.parquet").createTempView("transactions")
        spark.table("transactions").count()
        if arguments.shuffles:
            logging.getLogger("sqlminer").addHandler(Shuffles(spark))
            logging.getLogger("sqlminer").setLevel(logging.INFO)
        started = time.perf_counter()
        rules = contender(spark, arguments.min_count, patience)
        seconds = time.perf_counter() - started
    SparkContext._gateway.proc.kill()
    SparkContext._gateway = SparkContext._jvm = None
    return seconds, rules


def on_spark(lines, arguments, folder):
    lines.write_parquet(f"{folder}/lines.parquet")
    seconds, rules = in_fresh_spark(ours, folder, arguments)
    print(f"{rules:,} rules. sqlminer {seconds:.1f} s", flush=True)
    if arguments.patience:
        theirs, found = in_fresh_spark(mllib, folder, arguments, arguments.patience * seconds)
        assert found in (None, rules)
        bound = "over " if found is None else ""
        print(f"MLlib {bound}{theirs:.1f} s: {bound}{theirs / seconds:.2f} times as long")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("engine", choices=["postgres", "spark"])
    parser.add_argument("file")
    parser.add_argument("min_count", type=int)
    parser.add_argument(
        "--patience", type=float, default=20, help="cut MLlib off at this many times our time"
    )
    parser.add_argument("--partitions", type=int, default=200, help="spark.sql.shuffle.partitions")
    parser.add_argument("--shuffles", action="store_true", help="print the rows that each step shuffles")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, duckdb.connect(given.file, read_only=True) as source:
        {"postgres": on_postgres, "spark": on_spark}[given.engine](
            source.table("transactions"), given, scratch
        )
