"""--sql-out: the script makes the same tables in a plain client, or stops."""

import duckdb
import pandas as pd
import pytest
from databases import TABLES, assert_same
from support import cli, random_baskets, shop_file, store

import sqlminer
from sqlminer.mining import levels

SHOP = {"source": "order_lines", "basket": "order_id", "item": "sku", "customer": "none"}
AWKWARD = ["a'b\\", "$1 ${x}", "$publish$ $query$", "-- ;\n\n:v", "Ä", "z"]


def tables(database, schema):
    names = [name for name in (*TABLES, "levels", "run") if name != "segments"]
    return {
        name: sorted(database.sql(f"SELECT * FROM {schema}.{name}"), key=lambda row: str(row[:3]))
        for name in names
    }


def test_replay(database, tmp_path):
    script, baskets = tmp_path / "run.sql", random_baskets(7, 50, AWKWARD)
    database.put("replayed", store(duckdb.connect(), baskets).table("transactions"))
    options = {"min_count": 5, "max_length": 3, "antecedent": AWKWARD[:4]}
    sqlminer.mine(database.db, source="replayed", into="played", sql_out=script, **options)
    expected = tables(database, "played")
    assert len(expected["rules"]) > 5
    assert all(word in script.read_text() for word in ("unrolled", " JOIN. ", " PRUNE. ", " COUNT. "))

    database.sql("DROP SCHEMA played CASCADE")
    assert database.play(script) is None
    assert_same(tables(database, "played"), expected)
    assert sqlminer.rules(database.db, into="played", limit=1)

    # As many lines as before, in other baskets.
    database.put("replayed", store(duckdb.connect(), baskets[::-1]).table("transactions"))
    assert "unrolled for other data" in database.play(script)
    assert_same(tables(database, "played"), expected)


def test_replay_keeps_an_index(tmp_path):
    connection = store(duckdb.connect(), random_baskets(1, 40))
    sqlminer.mine(connection, min_count=10)
    connection.execute("CREATE INDEX by_label ON mining.items (label)")
    sqlminer.mine(connection, min_count=10, sql_out=tmp_path / "run.sql")
    connection.execute((tmp_path / "run.sql").read_text())
    assert connection.sql("SELECT index_name FROM duckdb_indexes()").fetchall() == [("by_label",)]


def test_replay_replaces_only_our_tables(database, tmp_path):
    script = tmp_path / "run.sql"
    sqlminer.mine(database.db, **SHOP, into="taken", max_length=1, min_count=50, sql_out=script)
    assert database.play(script) is None
    database.sql("DROP VIEW taken.cross_sell")
    database.sql("CREATE VIEW taken.cross_sell AS SELECT 42 AS mine")
    assert database.play(script)
    assert database.sql("SELECT * FROM taken.cross_sell") == [(42,)]


@pytest.mark.parametrize(
    "options",
    [
        {
            "top": 30,
            "by": "store",
            "catalog": "catalog",
            "group": "category",
            "label": "name",
            "quantity": "quantity",
        },
        {"min_count": 25, "strategy": "sample"},
        {"min_count": 25, "strategy": "dynamic", "parts": 3},
    ],
    ids=str,
)
def test_replay_of_searches_and_slices(duck, tmp_path, monkeypatch, options):
    monkeypatch.setattr(levels, "_CANDIDATES_PER_SLICE", 150 if "strategy" in options else 10)
    sqlminer.mine(duck.db, **SHOP, sql_out=tmp_path / "run.sql", max_length=3, **options)
    assert "(a.count + a.last_item) %" in (tmp_path / "run.sql").read_text()
    expected = tables(duck, "mining")
    duck.sql("DROP SCHEMA mining CASCADE")
    duck.sql("CREATE OR REPLACE TABLE order_lines AS FROM order_lines ORDER BY hash(order_id, name)")
    assert duck.play(tmp_path / "run.sql") is None
    assert_same(tables(duck, "mining"), expected)
    assert duck.sql("FROM duckdb_tables() WHERE temporary") == []


def test_only_what_the_result_needs_is_written(duck, tmp_path):
    store(duck.db, ["ab", "ab", "ac", "ac", "bc", "bc"])
    sqlminer.mine(duck.db, min_count=2, sql_out=tmp_path / "run.sql")
    assert "PRUNE" not in (tmp_path / "run.sql").read_text()  # its one candidate was not frequent


@pytest.mark.parametrize("target", ["missing/run.sql", "shop.duckdb", "."])
def test_a_bad_path_is_refused_before_any_work(tmp_path, target):
    db = shop_file(tmp_path / "shop.duckdb", ["ab", "ab"])
    assert "--sql-out" in cli("run", "--db", db, "--sql-out", tmp_path / target, code=2).stderr
    assert duckdb.connect(db).sql("SELECT table_name FROM duckdb_tables()").fetchall() == [("transactions",)]


@pytest.mark.parametrize("text", ["basket;item\n1;Öl\n1;b\n2;Öl\n2;b\n", "Öl,b,c\n1,1,0\n1,1,1\n0,1,0\n"])
def test_a_file_is_replayed_unless_python_has_to_read_it(duck, tmp_path, text):
    script, file = tmp_path / "run.sql", tmp_path / "lines.csv"
    file.write_text(text, encoding="cp1252")
    with pytest.raises(sqlminer.InputError, match="sqlminer load"):
        sqlminer.mine(duck.db, source=file, encoding="cp1252", sql_out=script)
    file.write_text(text, encoding="utf-8")
    assert sqlminer.mine(duck.db, source=file, sql_out=script).summary.rules
    expected = tables(duck, "mining")
    duck.sql("DROP SCHEMA mining CASCADE")
    assert duck.play(script) is None
    assert_same(tables(duck, "mining"), expected)


def test_a_frame_is_refused(tmp_path):
    with pytest.raises(sqlminer.InputError, match="not a data frame"):
        sqlminer.mine(source=pd.DataFrame({"basket": [1], "item": ["a"]}), sql_out=tmp_path / "run.sql")
    assert not list(tmp_path.iterdir())


def test_a_failed_run_keeps_the_earlier_script(duck, tmp_path):
    (script := tmp_path / "run.sql").write_text("earlier")
    with pytest.raises(sqlminer.LimitError):
        sqlminer.mine(duck.db, **SHOP, min_count=5, max_itemsets=10, sql_out=script)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier"]
