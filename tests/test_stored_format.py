"""Results of every released format open in every command, and in older DuckDB drivers."""

import json
import os
import subprocess
import sys

import duckdb
import pytest
from freeze_results import FOLDER
from support import SAMPLES, cli, data_of_report

import sqlminer
from sqlminer.results.schema import FORMAT_VERSION


def thawed(version, folder):
    with duckdb.connect(str(folder / "old.duckdb")) as connection:
        connection.execute((FOLDER / f"format_{version}.sql").read_text(encoding="utf-8"))
    return folder / "old.duckdb"


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
@pytest.mark.parametrize(("into", "segment", "rules"), [("mining", None, 12), ("by_store", "store 0", 24)])
@pytest.mark.slow
def test_every_command_opens_frozen_results(version, into, segment, rules, tmp_path):
    db = thawed(version, tmp_path)
    assert (
        len(json.loads(cli("rules", "--db", db, "--into", into, "--all", "--limit", 0, "--json").stdout))
        == rules
    )
    assert len(sqlminer.rule_baskets(db, 1, into=into).baskets) == 40 * 12 // rules
    assert sqlminer.bundles(db, into=into)[0]["items"][-2:] == ["milk", "tea"]
    findings = sqlminer.findings(db, into=into, segment=segment, item="tea")
    assert (findings[0]["items"], findings[0]["count"]) == (["milk", "tea"], 80 * 12 // rules)
    assert bool(findings.warnings) == (version == 1)
    assert sqlminer.export(db, tmp_path / "findings.csv", into=into, table="findings").rows >= len(findings)
    assert [offer["item"] for offer in sqlminer.recommend(db, "tea", into=into, segment=segment)] == [
        "milk",
        "jam",
    ]
    assert sqlminer.recommend_carts(db, "transactions", into=into).served == 40
    assert sqlminer.evaluate(db, "transactions", into=into).statuses["held"] == rules
    for suffix in ("csv", "parquet", "json", "xlsx", "pmml"):
        assert sqlminer.export(db, tmp_path / f"rules.{suffix}", into=into, segment=segment).rows == 12
    sqlminer.report(db, tmp_path / "report.html", into=into)
    assert "jam" in str(data_of_report(tmp_path / "report.html")).lower()
    key = sqlminer.rules(db, into=into, sort="rule_id")[0]["rule_key"]
    assert sqlminer.rule_baskets(db, key, into=into) == sqlminer.rule_baskets(db, 1, into=into)
    result = sqlminer.mine(db, into=into, min_count=50)
    assert result.summary.rules == 2
    runs = result.table("runs").order("started_at").select("format_version").fetchall()
    assert sorted(runs) == [(version,), (FORMAT_VERSION,)]


@pytest.mark.parametrize("table", ["rule_items", "cross_sell"])
def test_a_temporary_namesake_misleads_no_view_of_format_1(table, tmp_path):
    with duckdb.connect(str(thawed(1, tmp_path))) as connection:
        connection.execute("CREATE TEMP TABLE stored_rules AS FROM mining.stored_rules LIMIT 1")
        with pytest.raises(sqlminer.InputError, match="hides the result table"):
            sqlminer.export(connection, tmp_path / "out.csv", table=table)


def test_a_newer_format_is_neither_read_nor_replaced(tmp_path):
    db = thawed(1, tmp_path)
    with duckdb.connect(str(db)) as connection:
        connection.execute("UPDATE mining.run SET format_version = 99")
    for name in ("rules", "run"):
        assert "format 99" in cli(name, "--db", db, code=2).stderr


@pytest.mark.slow
def test_a_new_file_opens_in_duckdb_1_4(tmp_path):
    folder = os.environ.get("SQLMINER_TEST_OLD_DUCKDB")
    if not folder:
        pytest.skip("SQLMINER_TEST_OLD_DUCKDB does not name a folder with DuckDB 1.4 installed")
    db = tmp_path / "new.duckdb"
    result = sqlminer.mine(db, source=SAMPLES / "shop.csv", min_count=40, by="store", value="price")
    reading = """if True:
        import duckdb, sys
        connection = duckdb.connect(sys.argv[1], read_only=True)
        for name in sys.argv[2:]:
            print(duckdb.__version__[:3], len(connection.sql(f"FROM mining.{name}").fetchall()))"""
    names = ["rules", "rule_measures", "rule_items", "cross_sell", "itemsets", "findings", "run"]
    environment = os.environ | {"PYTHONPATH": folder}
    lines = subprocess.check_output([sys.executable, "-c", reading, db, *names], env=environment, text=True)
    assert lines.splitlines() == [f"1.4 {len(result.table(name))}" for name in names]
