"""What is promised on PostgreSQL beyond the same rows."""

import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from databases import Postgres, mine_both
from postgres_tools import leftovers, role, wait_for
from support import cli, command, random_baskets, store

import sqlminer

psycopg = pytest.importorskip("psycopg")
pytestmark = pytest.mark.postgres
SETTINGS = "SELECT name, setting FROM pg_settings WHERE name NOT LIKE 'plpgsql.%'"


@pytest.mark.parametrize(
    ("kind", "duckdb_kind", "items"),
    [
        ("uuid", "UUID", [f"{n}0000000-0000-0000-0000-000000000000" for n in "f08a"]),
        ("numeric(6,2)", "DECIMAL(6,2)", ["10.50", "9.00", "-1.25", "100.00"]),
        ("numeric", "DECIMAL(38,0)", ["4006381333931", "9", "10", "12345678901234567890123"]),
        ("date", "DATE", ["2026-01-02", "1999-12-31", "2026-10-01", "2026-02-01"]),
        ("character(5)", "VARCHAR", ["b", "B", "ä", "a a"]),
        ("character varying(5)", "VARCHAR", ["b", "B", "ä", "a a"]),
        ("size", "VARCHAR", ["L", "M", "S", "XL"]),
    ],
)
def test_items_keep_their_type(own_database, reference, kind, duckdb_kind, items):
    store(reference.db, random_baskets(1, 30, items))
    own_database.put("transactions", reference.db.table("transactions"))
    reference.sql(f"ALTER TABLE transactions ALTER item TYPE {duckdb_kind}")
    own_database.sql("CREATE TYPE size AS ENUM ('L', 'M', 'S', 'XL')")
    own_database.sql(f"ALTER TABLE transactions ALTER item TYPE {kind} USING item::{kind}")
    assert mine_both(own_database, reference, min_count=3).summary.rules
    joined = "SELECT DISTINCT pg_typeof(i.item)::text FROM mining.items i JOIN transactions USING (item)"
    assert own_database.sql(joined) in ([(kind.partition("(")[0],)], [("text",)] * (duckdb_kind == "VARCHAR"))


def test_select_and_create_are_enough(own_database):
    own_database.sql("CREATE SCHEMA mining")
    _, miner = role(own_database, "SELECT ON transactions", "USAGE, CREATE ON SCHEMA mining")
    for _ in range(2):
        assert sqlminer.mine(miner, min_count=2).summary.rules == 2
    assert not leftovers(own_database)
    with pytest.raises(sqlminer.InputError, match="may not create the schema other"):
        sqlminer.mine(miner, into="other")


def test_reading_needs_only_select(own_database, tmp_path):
    sqlminer.mine(own_database.db, min_count=1)
    _, reader = role(own_database, "USAGE ON SCHEMA mining", "SELECT ON ALL TABLES IN SCHEMA mining")
    assert sqlminer.rules(reader, item="c") == sqlminer.rules(own_database.db, item="c") != []
    assert sqlminer.recommend(reader, "a") == sqlminer.recommend(own_database.db, "a") != []
    assert sqlminer.bundles(reader) == sqlminer.bundles(own_database.db)
    sqlminer.report(reader, tmp_path / "report.html")
    sqlminer.export(reader, tmp_path / "rules.csv")


def test_grants_and_views_outlive_runs(own_database):
    sqlminer.mine(own_database.db, min_count=1)
    sqlminer.recommend_carts(own_database.db, "transactions")
    _, reader = role(own_database, "USAGE ON SCHEMA mining", "SELECT ON ALL TABLES IN SCHEMA mining")
    own_database.sql("CREATE VIEW mine AS SELECT rule FROM mining.rules")
    own_database.sql("CREATE VIEW offers AS TABLE mining.recommendations")
    own_database.sql("GRANT SELECT ON mine TO PUBLIC")
    with psycopg.connect(reader, autocommit=True) as reading:
        sqlminer.mine(own_database.db, min_count=2)
        assert sorted(reading.execute("TABLE mine")) == [("{a} => {b}",), ("{b} => {a}",)]
        assert own_database.sql("TABLE offers") == []
        # Another type of item, so that the tables are made anew.
        sqlminer.mine(
            own_database.db, query="SELECT basket_id, ascii(item) AS item FROM transactions", min_count=2
        )
        assert sorted(reading.execute("TABLE mine")) == [("{97} => {98}",), ("{98} => {97}",)]
        assert len(reading.execute("TABLE mining.itemsets").fetchall()) == 4
    assert not leftovers(own_database)


@pytest.mark.parametrize("kind", ["VIEW", "MATERIALIZED VIEW"])
def test_a_view_that_cannot_follow_stops_the_run(own_database, kind):
    sqlminer.mine(own_database.db, min_count=2)
    own_database.sql(f"CREATE {kind} sides AS SELECT antecedent FROM mining.rules")
    with pytest.raises(sqlminer.InputError, match="view sides"):
        sqlminer.mine(own_database.db, query="SELECT basket_id, ascii(item) AS item FROM transactions")
    assert own_database.sql("SELECT min(rule) FROM mining.rules") == [("{a} => {b}",)]


@pytest.mark.parametrize("in_transaction", [False, True])
def test_orders_that_arrive_meanwhile_are_not_seen(own_database, in_transaction):
    def order(_):
        own_database.sql("INSERT INTO transactions SELECT max(basket_id) + 1, 'a' FROM transactions")

    with psycopg.connect(own_database.db) as connection:
        if in_transaction:
            connection.execute("SELECT 1")
        summary = sqlminer.mine(connection, min_count=1, progress=order).summary
    assert (summary.baskets, summary.audit) == (4, {"used": 8})


def test_two_runs_at_once(own_database):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: sqlminer.mine(own_database.db, min_count=1 + n % 2), range(8)))
    assert own_database.sql("SELECT rules, itemsets FROM mining.run") == own_database.sql(
        "SELECT (SELECT count(*) FROM mining.rules), (SELECT count(*) FROM mining.itemsets)"
    )


def test_the_callers_transaction_is_joined(own_database):
    with psycopg.connect(own_database.db, row_factory=psycopg.rows.dict_row) as connection:
        connection.execute("SET work_mem = '5MB'; INSERT INTO transactions VALUES (9, 'a')")
        settings = connection.execute(SETTINGS).fetchall()
        with pytest.raises(sqlminer.InputError):
            sqlminer.mine(connection, query="SELECT 1 / (basket_id - 9) AS basket, item FROM transactions")
        assert sqlminer.mine(connection, min_count=2, threads=1, memory_limit="1GB").baskets == 5
        assert connection.execute(SETTINGS).fetchall() == settings
        assert not leftovers(Postgres(None, connection))
        connection.rollback()
        assert own_database.sql("SELECT to_regnamespace('mining')") == [(None,)]

        settings = connection.execute(SETTINGS).fetchall()
        connection.rollback()
        assert len(sqlminer.mine(connection, min_count=2).rules) == 2
        assert own_database.sql("SELECT count(*) FROM mining.rules") == [(2,)]
        assert connection.execute(SETTINGS).fetchall() == settings


def test_a_query_is_in_the_servers_dialect(own_database):
    query = "SELECT basket_id, ('{\"k\": \"%\"}'::jsonb ->> 'k') || item || 7 / 2 AS item FROM transactions"
    assert sqlminer.mine(own_database.db, query=query, min_count=3).itemsets.select("items[1]").min(
        "#1"
    ).fetchall() == [("%a3",)]


def test_ctrl_c_cancels_on_the_server(own_database):
    sleeping = "SELECT pid FROM pg_stat_activity WHERE wait_event = 'PgSleep'"
    query = "SELECT basket_id, item FROM transactions, pg_sleep(60)"
    with subprocess.Popen(
        command("run", "--db", own_database.db, "--query", query), stderr=subprocess.PIPE
    ) as run:
        wait_for(lambda: own_database.sql(sleeping))
        run.send_signal(signal.SIGINT)
        assert run.wait(10) == 130
        assert run.stderr.read() in (b"", b"Interrupted.\n")
    assert not own_database.sql(sleeping)


def test_a_lost_connection_gets_one_message(own_database, capfd):
    def cut(_):
        own_database.sql(
            "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE application_name = 'sqlminer'"
        )

    with pytest.raises(sqlminer.SqlminerError, match="connection to PostgreSQL was lost"):
        sqlminer.mine(own_database.db, progress=cut)
    assert capfd.readouterr().err == ""


def test_a_full_disk_is_a_limit(own_database):
    query = "SELECT n AS basket, n AS item FROM generate_series(1, 100000) AS n"
    url = f"{own_database.db}?options=-c%20temp_file_limit%3D64"
    assert "disk is full" in cli("run", "--db", url, "--query", query, "--memory-limit", "1MB", code=3).stderr


def test_the_password_appears_nowhere(own_database, tmp_path):
    shown = cli("run", "--db", own_database.db, "--json", "--sql-out", tmp_path / "run.sql")
    cli("report", "--db", own_database.db, "--out", tmp_path / "report.html")
    wrong = cli("rules", "--db", own_database.db.replace("@", "x@"), code=2).stderr
    texts = [shown.stdout, shown.stderr, wrong, str(own_database.sql("TABLE mining.run"))]
    assert own_database.connection.info.password not in "".join(
        texts + [f.read_text() for f in tmp_path.iterdir()]
    )
