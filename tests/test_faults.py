"""Whatever goes wrong, the old results or the new ones stand whole, with one clear message."""

import os
import random
import resource
import signal
import sqlite3
import subprocess
import time

import duckdb
import pytest
from support import cli, command, shop_file

import sqlminer

pytestmark = pytest.mark.slow
KILLS = int(os.environ.get("SQLMINER_TEST_KILLS", 6))


def state(db):
    """The number of rules, having checked that all tables are of one run and nothing else is left."""
    with duckdb.connect(str(db), read_only=True) as connection:
        (counts,) = connection.sql(
            """SELECT rules, (SELECT count(*) FROM mining.rules), (SELECT count(*) FROM mining.rule_measures),
                      itemsets, (SELECT count(*) FROM mining.itemsets),
                      (SELECT sum(frequent) FROM mining.levels)
               FROM mining.run"""
        ).fetchall()
        assert not connection.sql("FROM duckdb_tables() WHERE table_name LIKE 'sqlminer%'").fetchall()
    assert counts == (counts[0],) * 3 + (counts[3],) * 3
    return counts[0]


@pytest.fixture
def earlier(shop):
    """The number of rules of an earlier run in the shop."""
    return sqlminer.mine(shop, min_count=100).summary.rules


def failed(db, *options, code, **process):
    errors = cli("run", "--db", db, *options, code=code, **process).stderr
    assert errors.count("Error: ") >= 1
    return errors


def test_kill_at_random_moments(shop, earlier):
    run = command("run", "--db", shop, "--min-count", 4, "--json")
    before, started = shop.read_bytes(), time.perf_counter()
    subprocess.run(run, capture_output=True, check=True)
    duration, later, rng = time.perf_counter() - started, state(shop), random.Random(0)
    for _ in range(KILLS):
        shop.with_name(shop.name + ".wal").unlink(missing_ok=True)
        shop.write_bytes(before)
        with subprocess.Popen(run, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
            time.sleep(duration * rng.random() ** 0.3)  # mostly late, where the writing is
            process.kill()
        assert state(shop) in (earlier, later)


def test_ctrl_c_stops_a_long_statement(shop, earlier):
    endless = "SELECT 1 AS basket, max(hash(n)) AS item FROM range(1000000000000) t (n)"
    with subprocess.Popen(
        command("run", "--db", shop, "--query", endless), stderr=subprocess.PIPE
    ) as process:
        time.sleep(2)
        process.send_signal(signal.SIGINT)
        try:
            assert process.wait(10) == 130
        finally:
            process.kill()
        assert process.stderr.read().strip() == b"Interrupted."
    assert state(shop) == earlier


@pytest.mark.parametrize("room", [0, 300_000])
def test_a_full_disk(shop, earlier, room):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (shop.stat().st_size * bool(room) + room,) * 2)

    assert "disk is full" in failed(shop, "--min-count", 2, code=3, preexec_fn=limit_file_size)
    assert state(shop) == earlier


def test_too_little_memory(shop, earlier):
    assert "--memory-limit" in failed(shop, "--min-count", 2, "--memory-limit", "1MB", code=3)
    assert state(shop) == earlier


def test_a_locked_file(shop, earlier):
    with duckdb.connect(str(shop)):
        assert "in use by another program" in failed(shop, "--wait", 0.3, code=1)
    assert state(shop) == earlier


def test_a_read_only_connection(shop, earlier):
    with duckdb.connect(str(shop), read_only=True) as connection:
        with pytest.raises(sqlminer.InputError, match="read-only"):
            sqlminer.mine(connection)
        assert sqlminer.rules(connection)


@pytest.mark.parametrize("name", ["notes.txt", "empty.duckdb", "lines.csv", "lite.db", "folder"])
def test_a_file_that_is_no_database(name, tmp_path):
    path = tmp_path / name
    if name == "lite.db":
        sqlite3.connect(path).executescript("CREATE TABLE t (a)").connection.close()
    elif name == "folder":
        path.mkdir()
    else:
        path.write_text("" if "empty" in name else "basket,item\n1,a\n")
    before = path.is_dir() or path.read_bytes()
    assert "not a DuckDB database" in failed(path, code=2)
    assert (path.is_dir() or path.read_bytes()) == before


def test_an_output_pipe_closed_early(shop, earlier):
    with subprocess.Popen(
        command("run", "--db", shop), stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdout.close()
        assert process.wait() == 0
        assert b"Error" not in process.stderr.read()
    assert state(shop) > earlier


def test_a_terminal_that_cannot_print_utf8(tmp_path):
    db = shop_file(tmp_path / "shop.duckdb", [["Müsli", "Öl 5€"]] * 2)
    assert "M\\xfcsli" in cli("run", "--db", db, env=os.environ | {"PYTHONIOENCODING": "ascii"}).stdout
