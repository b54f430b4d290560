"""A run every night: a bad night replaces nothing, and what depends on the results keeps working."""

import json
import random
import subprocess
import threading
from datetime import datetime, timedelta

import duckdb
import pytest
from support import cli, command, random_baskets, shop_file, store

import sqlminer
from sqlminer import InputError


@pytest.fixture
def db():
    connection = store(duckdb.connect(), random_baskets(1, 100))
    sqlminer.mine(connection, min_count=10)
    return connection


def published(db):
    return [db.sql(f"FROM mining.{name} ORDER BY ALL").fetchall() for name in ("runs", "rules", "items")]


@pytest.mark.parametrize(
    ("damage", "figures"),
    [
        ("DELETE FROM transactions WHERE basket_id >= 8", "from 100 to 8 baskets"),
        ("UPDATE transactions SET item = NULL", "to 0 usable lines"),
        ("UPDATE transactions SET basket_id = NULL WHERE basket_id >= 49", "from 100 to 49 baskets"),
        ("UPDATE transactions SET basket_id = 0", "from 100 to 1 baskets"),
    ],
)
def test_a_collapsed_source_is_refused_unless_forced(db, damage, figures):
    before = published(db)
    db.execute(damage)
    with pytest.raises(InputError, match=f"{figures}.*--force"):
        sqlminer.mine(db, min_count=10, threads=1, cross_sell=3)
    assert published(db) == before
    assert sqlminer.mine(db, min_count=10, force=True).summary.rules < len(before[1])


@pytest.mark.slow
def test_half_the_baskets_or_another_job_is_no_collapse(db):
    db.execute("CREATE TABLE few AS FROM transactions WHERE basket_id < 8")
    for options in ({"source": "few"}, {"where": "basket_id < 8"}):
        sqlminer.mine(db, min_count=10)
        assert sqlminer.mine(db, min_count=10, **options).baskets == 8
    store(db, ["ab"] * 10)
    sqlminer.mine(db)
    assert sqlminer.mine(store(db, ["ab"] * 5)).baskets == 5
    with pytest.raises(InputError, match="--force"):
        sqlminer.mine(store(db, ["ab"] * 2))


@pytest.mark.parametrize("options", [{"min_count": 10}, {"force": True}, {"query": "FROM transactions"}])
def test_an_empty_source_never_replaces_results(db, options):
    before = published(db)
    db.execute("DELETE FROM transactions")
    with pytest.raises(InputError, match="empty"):
        sqlminer.mine(db, **options)
    assert published(db) == before
    assert sqlminer.mine(db, into="new", **options).baskets == 0


@pytest.mark.slow
def test_a_file_that_was_cut_short_exits_with_2(tmp_path):
    lines = ["order,item", *(f"{order},{item}" for order in range(40) for item in "ab")]
    run = ["run", "--db", tmp_path / "shop.duckdb", "--source", tmp_path / "lines.csv"]
    for kept, flags, code in ((81, [], 0), (17, [], 2), (1, ["--force"], 2), (17, ["--force"], 0)):
        (tmp_path / "lines.csv").write_text("\n".join(lines[:kept]))
        cli(*run, *flags, code=code)
    with duckdb.connect(str(tmp_path / "shop.duckdb")) as connection:
        assert connection.sql("SELECT baskets FROM mining.runs ORDER BY started_at").fetchall() == [
            (40,),
            (8,),
        ]
        assert connection.sql("FROM mining.run EXCEPT FROM mining.runs").fetchall() == []


def test_keys_outlive_new_orders_and_the_type_of_the_items():
    def keys(baskets, item_type):
        connection = store(duckdb.connect(), baskets, item_type=item_type)
        result = sqlminer.mine(connection, min_count=5, by="basket_id % 2")
        rows = result.rules.select("segment, antecedent::INT[], consequent::INT[], rule_key").fetchall()
        assert len({row[3] for row in rows}) == len(rows)
        return {(segment, frozenset(left), frozenset(right)): key for segment, left, right, key in rows}

    baskets = random_baskets(2, 80, [2, 10, 33, 4, 100])
    before, after = keys(baskets[:60], "INTEGER"), keys(baskets, "VARCHAR")
    assert len(shared := before.keys() & after.keys()) > 20
    assert all(before[rule] == after[rule] for rule in shared)


def test_a_key_is_taken_for_an_id():
    result = sqlminer.mine(store(duckdb.connect(), ["ab", "c", "d", "ce"] * 30), min_count=5)
    ((rule_id, rule_key),) = result.rules.filter("rule = '{a} => {b}'").select("rule_id, rule_key").fetchall()
    ((finding_key,),) = result.findings.filter("items = ['a', 'b']").select("finding_key").fetchall()
    for wanted in (rule_id, rule_key, finding_key):
        assert [row["basket"] for row in sqlminer.rule_baskets(result, wanted).baskets] == list(
            range(0, 120, 4)
        )
    with pytest.raises(InputError, match="no rule or finding with the key"):
        sqlminer.rule_baskets(result, "0123456789012345")


def test_indexes_and_views_outlive_a_run(db):
    sqlminer.evaluate(db, where="true")
    db.execute("CREATE VIEW held AS FROM mining.evaluation WHERE status = 'held'")
    db.execute('CREATE INDEX "by (item)" ON mining.items (lower(item), count)')
    sqlminer.mine(db, min_count=12, by="basket_id % 2")
    assert db.sql("SELECT index_name, table_name FROM duckdb_indexes()").fetchall() == [
        ("by (item)", "items")
    ]
    assert db.sql("FROM held").fetchall() == []
    with pytest.raises(InputError, match="no table evaluation"):
        sqlminer.export(db, "unwritten.csv", table="evaluation")
    sqlminer.evaluate(db, where="true")
    assert db.sql("FROM held").fetchall()

    db.execute("CREATE INDEX by_segment ON mining.items (segment)")
    before = published(db)
    with pytest.raises(InputError, match="index by_segment"):
        sqlminer.mine(db, min_count=12)
    assert published(db) == before


def test_a_run_waits_for_a_reader_and_says_so(tmp_path):
    path = shop_file(tmp_path / "shop.duckdb", ["ab"] * 3)
    reader = duckdb.connect(str(path), read_only=True)
    with subprocess.Popen(
        command("run", "--db", path), stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as run:
        said = run.stderr.readline().decode()
        reader.close()
        assert run.wait(30) == 0
    assert said.startswith(f"Waiting up to 60 s. {path} is in use by another program")


@pytest.mark.parametrize(
    ("window", "start"),
    [
        ("10d", "2026-03-21"),
        ("2w", "2026-03-17"),
        ("1m", "2026-02-28"),
        ("1y", "2025-03-31"),
        ("9999y", "1900-01-01"),
    ],
)
def test_a_window_keeps_whole_baskets_after_its_start(window, start):
    rng, newest = random.Random(window), datetime(2026, 3, 31)
    times = [newest, datetime.fromisoformat(start), None, datetime(9999, 12, 31)]
    times += [newest - timedelta(hours=rng.randrange(400 * 24)) for _ in range(300)]
    connection = duckdb.connect()
    # As in Shopify's export, only an order's first line has its time.
    connection.execute(
        """CREATE TABLE lines AS SELECT basket, item, CASE WHEN item = 'a' THEN $1[basket] END AS day
           FROM range(1, 305) AS baskets (basket), (VALUES ('a'), ('b')) AS items (item)""",
        [times],
    )
    inside = sum(bool(time) and datetime.fromisoformat(start) < time <= newest for time in times)
    summary = sqlminer.mine(connection, window=window, min_count=1).summary
    assert summary.audit == {"used": 2 * inside, "outside_window": 2 * (304 - inside)}
    assert sqlminer.rule_baskets(connection, 1).count == summary.baskets == inside


@pytest.mark.parametrize(
    ("window", "message"), [("30", "such as 90d"), ("0d", "such as 90d"), ("1y", "--time")]
)
def test_a_wrong_window_is_refused(db, window, message):
    with pytest.raises(InputError, match=message):
        sqlminer.mine(db, window=window)


@pytest.mark.slow
def test_every_command_takes_a_job(tmp_path):
    lines = [
        f"{order},{item},2026-01-{1 + order % 28:02}"
        for order in range(80)
        for item in ("ab", "c")[order % 2]
    ]
    (tmp_path / "lines.csv").write_text("\n".join(["nr,art,day", *lines]))
    job = tmp_path / "job.toml"
    job.write_text(
        'db = "shop.duckdb"\ninto = "night"\nsource = "lines.csv"\nbasket = "nr"\nitem = "art"\nwait = 1'
    )
    source, out = tmp_path / "lines.csv", ["--out", tmp_path / "rules.csv"]
    for name, *more in (
        ["run"], ["profile"], ["load", source], ["findings"], ["rules"], ["bundles"], ["evaluate"],
        ["rules", "--baskets", 1], ["recommend", "--cart", "a"], ["recommend", "--carts", source],
        ["export", *out], ["report", "--out", tmp_path / "report.html"],
        ["substitutes", "--customer", "day"], ["next", "--customer", "day", "--within", "5d"],
        ["compare", "--before", "nr < 40", "--after", "nr >= 40"],
    ):  # fmt: skip
        answer = json.loads(cli(name, *more, "--config", job, "--json").stdout)
        assert answer or name in ("substitutes", "next", "compare"), name
    assert "--db" in cli("rules", code=2).stderr


def test_no_other_connection_notices_a_run(db):
    other, seen = db.cursor(), []

    def look(_=None):
        seen.append(other.sql("SELECT name, value FROM duckdb_settings() ORDER BY 1").fetchall())

    look()
    db.execute("SET SESSION default_order = 'desc'")
    sqlminer.mine(db, progress=look)
    assert len(seen) > 5
    assert all(settings == seen[0] for settings in seen)


def test_a_tuning_setting_may_be_missing(db, monkeypatch):
    from sqlminer.engines.duckdb.engine import DuckDBEngine

    tuned = DuckDBEngine._tuned
    monkeypatch.setattr(DuckDBEngine, "_tuned", lambda self, name, value: tuned(self, f"{name}_gone", value))
    before = published(db)[1:]
    sqlminer.mine(db, min_count=10)
    assert published(db)[1:] == before


@pytest.mark.slow
def test_a_reader_sees_one_run_while_another_thread_publishes(tmp_path):
    with duckdb.connect(str(tmp_path / "shop.duckdb")) as connection:
        store(connection, ["ab", "cd", "e", "f"] * 40, "one")
        store(connection, ["ae", "bcf", "d", "g", "h"] * 50, "other")
        answers = [sqlminer.bundles(sqlminer.mine(connection, source=name)) for name in ("one", "other")]
        runs = threading.Thread(
            target=lambda: [sqlminer.mine(connection.cursor(), source=name) for name in ("one", "other") * 3]
        )
        runs.start()
        seen = []
        while runs.is_alive():
            seen.append(sqlminer.bundles(connection))
    assert {answers.index(answer) for answer in seen} == {0, 1}


@pytest.mark.parametrize("kind", ["TABLE", "VIEW"])
def test_a_temporary_namesake_gives_no_wrong_answer(db, kind):
    before = sqlminer.rules(db)
    db.execute(f"CREATE TEMP {kind} stored_rules AS FROM mining.stored_rules LIMIT 1")
    with pytest.raises(duckdb.Error, match="hides the result table"):
        db.sql("SELECT count(*) FROM mining.rules").fetchall()
    with pytest.raises(InputError, match=r"^A temporary table or view named stored_rules"):
        sqlminer.rules(db)
    db.execute(f"DROP {kind} temp.stored_rules")
    assert sqlminer.rules(db) == before


@pytest.mark.parametrize(
    "options", [{"source": "outer_view"}, {"query": "FROM outer_view"}, {"catalog": "names"}]
)
def test_a_source_that_reads_the_results_is_refused(db, options):
    db.execute("CREATE VIEW sides AS SELECT rule_id AS basket, item FROM mining.rule_items")
    db.execute(
        "CREATE VIEW outer_view AS FROM sides; CREATE VIEW names AS SELECT item, label FROM mining.items"
    )
    with pytest.raises(InputError, match=r"reads mining\.\w+, a result table"):
        sqlminer.mine(db, **options)
    assert sqlminer.mine(db, into="other", max_length=1, **options).baskets
