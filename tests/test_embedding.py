"""sqlminer.mine as a guest in someone else's program and database."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import duckdb
import pandas
import polars
import pyarrow
import pytest
from support import cli, random_baskets, rules_of, shop_file, store

import sqlminer
from sqlminer.engines.interrupt import Worker

BASKETS = ["abc", "abc", "ab", "c"]


def settings(connection):
    # This one is worked out from the memory limit, which DuckDB tells only to a tenth of its unit.
    found = connection.sql("FROM duckdb_settings() WHERE name <> 'write_buffer_row_group_memory_limit'")
    return dict(found.select("name, value").fetchall())


def names(connection):
    found = connection.sql("SELECT table_schema, table_name FROM information_schema.tables").fetchall()
    return {".".join(name) for name in found}


@pytest.mark.parametrize("ending", ["COMMIT", "ROLLBACK"])
def test_it_joins_an_open_transaction_and_leaves_it_open(ending):
    connection = duckdb.connect()
    connection.execute("BEGIN")
    assert sqlminer.mine(store(connection, BASKETS), min_count=2).summary.rules == 12
    connection.execute(ending)
    assert ({"main.transactions", "mining.rules"} <= names(connection)) == (ending == "COMMIT")
    assert not [name for name in names(connection) if "sqlminer" in name]


@pytest.mark.parametrize(
    "mistake",
    [
        {"where": "nope > 1"},
        {"source": "nope"},
        {"max_itemsets": 2},
        {"query": "SELECT 1 AS a b"},
        {"query": "FROM nope"},
        {"value": "nope(item)"},
        {"by": "nope"},
        {"catalog": "nope"},
        {"into": "pg_catalog"},
    ],
)
def test_a_mistake_does_not_cost_the_caller_their_transaction(mistake):
    connection = duckdb.connect()
    connection.execute("BEGIN")
    with pytest.raises(sqlminer.SqlminerError):
        sqlminer.mine(store(connection, BASKETS), **mistake)
    connection.execute("COMMIT")
    assert names(connection) == {"main.transactions"}


@pytest.mark.parametrize("table", ["a_view", "referenced", "information_schema.lines"])
def test_a_table_that_cannot_be_written_does_not_cost_it_either(table):
    connection = duckdb.connect()
    connection.execute(
        """CREATE VIEW a_view AS SELECT 1; CREATE TABLE referenced (id INT PRIMARY KEY);
           CREATE TABLE referring (id INT REFERENCES referenced); BEGIN; INSERT INTO referenced VALUES (7)"""
    )
    with pytest.raises(sqlminer.InputError, match="--table"):
        sqlminer.load([["a", "b"], ["c"]], connection, table=table, replace=True)
    connection.execute("COMMIT")
    assert connection.sql("FROM referenced").fetchall() == [(7,)]


@pytest.mark.parametrize("columns", [{}, {"name": ["x"] * 5}])
def test_a_stream_is_read_once(columns):
    lines = pyarrow.table({"order_id": [1, 1, 2, 2, 3], "sku": list("ababa")} | columns)
    assert rules_of(sqlminer.mine(lines.to_reader())) == rules_of(sqlminer.mine(lines)) != {}


@pytest.mark.parametrize("start", ["SELECT 1", "BEGIN"])
def test_no_setting_of_the_instance_changes_even_for_an_instant(start, monkeypatch):
    connection = store(duckdb.connect(), BASKETS)
    other, seen, run = connection.cursor(), [], Worker.run

    def watched(worker, call):
        answer = run(worker, call)
        seen.append(settings(other))
        return answer

    before = settings(other)
    connection.execute(start).fetchall()
    monkeypatch.setattr(Worker, "run", watched)
    sqlminer.mine(connection, min_count=2)
    assert seen
    assert all(each == before for each in seen)


@pytest.mark.parametrize("own", ["SELECT 1", "SET memory_limit = '3GB'; SET threads = 3"])
def test_every_setting_is_restored_and_nothing_is_printed(own, capfd):
    connection = store(duckdb.connect(), BASKETS)
    connection.execute(own).fetchall()
    before = settings(connection)
    sqlminer.mine(connection, threads=1, memory_limit="300MB")
    with pytest.raises(sqlminer.LimitError):
        sqlminer.mine(connection, threads=1, memory_limit="300MB", max_rules=1)
    assert settings(connection) == before
    assert capfd.readouterr() == ("", "")


def test_a_file_is_not_left_locked_and_an_earlier_result_stays_its_own(tmp_path):
    db = shop_file(tmp_path / "shop.duckdb", BASKETS)
    result = sqlminer.mine(db, min_count=2)
    assert len(result.table("rule_items")) == 30
    cli("run", "--db", db, "--min-count", 3)
    assert len(result.rules) == 12
    with pytest.raises(sqlminer.SqlminerError, match="later run"):
        result.table("items")


def test_a_file_that_the_caller_has_open_too(tmp_path):
    with duckdb.connect(str(shop_file(tmp_path / "shop.duckdb", BASKETS))) as connection:
        sqlminer.mine(tmp_path / "shop.duckdb", min_count=2)
        assert (
            len(sqlminer.rules(tmp_path / "shop.duckdb", all=True))
            == len(connection.table("mining.rules"))
            == 12
        )


@pytest.mark.parametrize("frame", [pandas.DataFrame, polars.DataFrame, pyarrow.table])
def test_data_frames_as_a_source(frame):
    lines = frame({"order_id": [1, 1, 2, 2, 3], "sku": ["a", "b", "a", "b", "a"]})
    connection = duckdb.connect()
    for db in (None, connection):
        result = sqlminer.mine(db, source=lines)
        assert sorted(rules_of(result).values()) == [(2, 2, 3), (2, 3, 2)]
        assert len(result.rules.df()) == len(result.rules.pl()) == len(result.table("cross_sell")) == 2
    assert all(name.startswith("mining.") for name in names(connection))


def test_a_plain_run_imports_nothing_heavy(tmp_path):
    db = shop_file(tmp_path / "shop.duckdb", BASKETS)
    run = [sys.executable, "-X", "importtime", "-m", "sqlminer", "run", "--db", db]
    imported = {
        line.split("|")[-1].strip()
        for line in subprocess.run(run, capture_output=True, text=True).stderr.splitlines()
    }
    assert "duckdb" in imported
    assert not imported & {
        "pandas",
        "numpy",
        "pyarrow",
        "sqlglot",
        "plotly",
        "rich",
        "pydantic",
        "psycopg",
        "pyspark",
    }


@pytest.mark.parametrize("foreign", ["TABLE mining.rules", "TABLE mining.ITEMS", "VIEW mining.run"])
def test_a_table_that_is_not_ours_is_never_replaced(foreign):
    connection = store(duckdb.connect(), BASKETS)
    connection.execute(f"CREATE SCHEMA mining; CREATE {foreign} AS SELECT 42 AS answer")
    with pytest.raises(sqlminer.InputError, match="--into"):
        sqlminer.mine(connection, into="Mining")
    assert connection.sql(f"FROM {foreign.split()[1]}").fetchall() == [(42,)]


def test_other_tables_in_the_schema_and_users_views_survive():
    connection = store(duckdb.connect(), BASKETS)
    connection.execute("CREATE TABLE evaluation AS SELECT 42")
    sqlminer.mine(connection, into="main", by="basket_id % 2")
    connection.execute("CREATE VIEW mine AS SELECT count(*) FROM rules")
    sqlminer.mine(connection, into="main", min_count=3)
    assert connection.sql("FROM evaluation, mine").fetchall() == [(42, 2)]
    assert "main.segments" not in names(connection)


def test_results_are_commented_and_work_under_any_alias(tmp_path):
    db = shop_file(tmp_path / "mining.duckdb", ["ab", "ab", "c", "c", "d", "d"] * 20)
    sqlminer.mine(db, by="basket_id % 2", value="1", label="item", min_count=1)
    sqlminer.evaluate(db, where="true")
    connection = duckdb.connect()
    connection.execute(f"ATTACH '{db}' AS other (READ_ONLY)")
    for name in names(connection) - {"main.transactions"}:
        assert connection.sql(f"FROM other.{name}").fetchall(), name
    bare = "SELECT column_name FROM duckdb_columns() WHERE schema_name = 'mining' AND comment IS NULL"
    assert connection.sql(bare).fetchall() == []


def test_a_new_file_has_the_storage_format_that_older_drivers_read(tmp_path):
    sqlminer.mine(tmp_path / "new.duckdb", source=pandas.DataFrame({"basket": [1, 1], "item": ["a", "b"]}))
    with duckdb.connect(str(tmp_path / "new.duckdb")) as connection:
        tags = connection.sql("SELECT tags['storage_version'] FROM duckdb_databases() WHERE NOT internal")
        assert tags.fetchall() == [("v1.0.0+",)]


@pytest.mark.parametrize(
    "name", ['we"ird', "select", "a.b c", "{{ x }}", "{% if %}", "it's; --", "$1", "ü\n\x1b"]
)
def test_odd_names_are_only_names(name, tmp_path):
    quoted = '"' + name.replace('"', '""') + '"'
    db = tmp_path / f"{name}.duckdb"
    with duckdb.connect(str(db)) as connection:
        store(connection, [[name, "x"]] * 2, "plain")
        connection.execute(f"CREATE TABLE {quoted} AS SELECT basket_id, item AS {quoted} FROM plain")
    result = sqlminer.mine(db, source=name, item=name, into=name + "!", consequent=name)
    assert list(rules_of(result)) == [(frozenset("x"), frozenset([name]))]
    assert len(sqlminer.rules(db, into=name + "!", item=name)) == 1


@pytest.mark.parametrize(
    "own",
    [
        "default_order = 'desc'",
        "default_null_order = 'nulls_first'",
        "memory_limit = '-1'",
        "lock_configuration = true",
    ],
)
@pytest.mark.slow
def test_the_callers_settings_change_no_result(own):
    def rows(connection):
        sqlminer.mine(connection, min_count=4, by="nullif(basket_id % 2, 0)")
        statuses = sqlminer.evaluate(connection, where="true").statuses
        measured = connection.sql("FROM mining.rules JOIN mining.rule_measures USING (rule_id)")
        return statuses, measured.order("rule_id ASC").fetchall(), sqlminer.rules(connection)

    usual, odd = (store(duckdb.connect(), random_baskets(3, 60, "abcde")) for _ in range(2))
    odd.execute(f"SET {own}")
    before = settings(odd)
    assert rows(odd) == rows(usual)
    assert settings(odd) == before


@pytest.mark.slow
def test_two_threads_each_get_their_own_result(tmp_path):
    db = shop_file(tmp_path / "shop.duckdb", random_baskets(3, 60, "abcde"))
    with ThreadPoolExecutor(2) as threads:
        results = list(threads.map(lambda count: sqlminer.mine(db, min_count=count), [5, 25] * 2))
    assert [len(result.rules) for result in results] == [result.summary.rules for result in results]
