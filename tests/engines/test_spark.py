"""What is promised on Spark beyond the same rows."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import duckdb
import pytest
from databases import Spark, mine_both
from support import command, random_baskets, store

import sqlminer

client = pytest.importorskip("sqlminer.engines.spark.client")
pytestmark = pytest.mark.spark
SHOP = {"source": "order_lines", "basket": "order_id", "item": "sku", "customer": "none"}


def state(spark):
    """What a run must leave as it was."""
    temporary = [name for _, name, is_temporary in spark.sql("SHOW TABLES") if is_temporary]
    return spark.db.conf.getAll, temporary, set(spark.db.sparkContext._jsc.getPersistentRDDs())


def test_a_failed_run_leaves_the_earlier_results_and_nothing_else(spark, monkeypatch):
    before = state(spark)
    for count in (50, 60):
        sqlminer.mine(spark.db, **SHOP, into="kept", min_count=count, max_length=1)
    assert spark.sql("SELECT min_count FROM kept.runs ORDER BY 1") == [(50,), (60,)]
    tables, itemsets = spark.sql("SHOW TABLES IN kept"), spark.sql("SELECT * FROM kept.itemsets")
    assert len({name[:26] for _, name, _ in tables if name.startswith("sqlminer_rows")}) == 1

    execute, stopped = client.Client.execute, []

    def interrupted(self, sql):
        if sql.startswith("CREATE OR REPLACE VIEW `kept`.`run`") and not stopped:
            with pytest.raises(sqlminer.SqlminerError, match="from two runs"):
                stopped.append(sql)
                sqlminer.rules(spark.db, into="kept", wait=0)
            raise KeyboardInterrupt
        return execute(self, sql)

    monkeypatch.setattr(client.Client, "execute", interrupted)
    with pytest.raises(KeyboardInterrupt):
        sqlminer.mine(spark.db, **SHOP, into="kept", min_count=400, max_length=1)
    assert spark.sql("SHOW TABLES IN kept") == tables
    assert spark.sql("SELECT * FROM kept.itemsets") == itemsets
    assert sqlminer.rules(spark.db, into="kept") == []
    assert state(spark) == before


def test_without_ansi_mode(spark, reference):
    spark.db.conf.set("spark.sql.ansi.enabled", "false")
    try:
        options = {"quantity": "quantity", "value": "quantity * price", "window": "6m"}
        assert mine_both(spark, reference, **SHOP, **options, min_count=40, max_length=3).summary.findings
        with pytest.raises(sqlminer.InputError, match="--quantity fails"):
            sqlminer.mine(spark.db, **SHOP, quantity="name")
        spark.sql(
            "CREATE OR REPLACE TEMP VIEW sides AS SELECT rule_id AS basket, item FROM mining.rule_items"
        )
        with pytest.raises(sqlminer.InputError, match=r"reads mining\.stored_rules"):
            sqlminer.mine(spark.db, source="sides")
    finally:
        spark.db.conf.unset("spark.sql.ansi.enabled")
        spark.sql("DROP VIEW IF EXISTS sides")


def test_a_catalog_that_cannot_hold_the_results_is_refused_before_any_work(spark, tmp_path):
    session, stages = spark.db.newSession(), []
    spark.db._jvm.System.setProperty("derby.stream.error.file", str(tmp_path / "derby.log"))
    for name, value in {
        "": "org.apache.spark.sql.execution.datasources.v2.jdbc.JDBCTableCatalog",
        ".url": "jdbc:derby:memory:erp;create=true",
        ".driver": "org.apache.derby.jdbc.EmbeddedDriver",
    }.items():
        session.conf.set(f"spark.sql.catalog.erp{name}", value)
    session.sql("USE erp")
    with pytest.raises(sqlminer.InputError, match="this catalog refuses"):
        sqlminer.mine(session, query="SELECT 1 AS basket, 2 AS item", into="APP", progress=stages.append)
    assert stages == session.sql("SHOW TABLES IN erp.APP").collect() == []


def test_connect(spark, reference):
    query = "SELECT order_id, sku FROM order_lines WHERE quantity > 0"
    assert mine_both(Spark(spark.url, None), reference, query=query, min_count=60, max_length=3).summary.rules


def test_ctrl_c_cancels_the_job(spark):
    tracker = spark.db.sparkContext.statusTracker()
    query = "SELECT id AS basket, id AS item FROM range(1000000000000) WHERE xxhash64(id) = 0"
    with subprocess.Popen(command("run", "--db", spark.url, "--query", query), stderr=subprocess.PIPE) as run:
        deadline = time.time() + 60
        while not tracker.getActiveJobsIds() and time.time() < deadline and run.poll() is None:
            time.sleep(0.1)
        time.sleep(1)
        run.send_signal(signal.SIGINT)
        assert run.wait(30) == 130
        assert run.stderr.read() in (b"", b"Interrupted.\n")
    time.sleep(1)
    assert not tracker.getActiveJobsIds()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"threads": 2}, "--threads"),
        ({"into": "a-b"}, "letters, digits"),
        ({"query": "SELECT nope FROM order_lines"}, "nope"),
        ({"query": "SELECT order_id, CAST(name AS INT) AS item FROM order_lines"}, "cannot be read"),
    ],
)
def test_refusals(spark, options, message, capfd):
    with pytest.raises(sqlminer.InputError, match=message) as caught:
        sqlminer.mine(spark.db, **options)
    assert "\n" not in str(caught.value)
    assert capfd.readouterr().err == ""


def test_several_executor_processes(spark):
    """In a process of its own, since a process has one SparkContext."""
    folders = os.pathsep.join(map(str, [Path(__file__).parent, *Path(__file__).parents[1:3]]))
    subprocess.run(
        [sys.executable, __file__], env=os.environ | {"PYTHONPATH": folders}, check=True, timeout=280
    )


if __name__ == "__main__":
    from databases import DuckDB
    from servers import spark_session

    from sqlminer.engines.spark import work

    work.SMALL = 100  # so that the baskets are spread
    with spark_session("local-cluster[2,1,1024]") as session:
        sides = Spark(session, None), DuckDB()
        for side in sides:
            side.put("transactions", store(duckdb.connect(), random_baskets(2, 3000)).table("transactions"))
        assert mine_both(*sides, min_count=300, max_length=3).summary.levels[2]["frequent"]
        assert session.sparkContext._jsc.sc().getExecutorMemoryStatus().size() == 3
