"""Runs in a PostgreSQL database that other people use."""

import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from postgres_tools import leftovers, role, wait_for
from servers import pooler
from support import command

import sqlminer

psycopg = pytest.importorskip("psycopg")
pytestmark = pytest.mark.postgres
BY_STORE = {"by": "basket_id % 2", "min_count": 1}


@pytest.fixture
def manager(own_database):
    """A connection whose role may see the rules of store 0 only."""
    sqlminer.mine(own_database.db, **BY_STORE)
    name, url = role(own_database, "USAGE ON SCHEMA mining", "SELECT ON ALL TABLES IN SCHEMA mining")
    own_database.sql(
        f"""ALTER TABLE mining.stored_rules ENABLE ROW LEVEL SECURITY;
            CREATE POLICY own_store ON mining.stored_rules TO {name}
                USING (EXISTS (SELECT WHERE stored_rules.segment = 0));
            ALTER VIEW mining.rules SET (security_invoker = true);
            CREATE INDEX by_count ON mining.stored_rules (count);
            ALTER DEFAULT PRIVILEGES IN SCHEMA mining GRANT SELECT ON TABLES TO {name}"""
    )
    with psycopg.connect(url, autocommit=True) as connection:
        yield connection


@pytest.mark.parametrize("change", [{}, {"value": "1", "label": "item"}, {"cross_sell": 3}])
def test_policies_options_and_indexes_outlive_a_run(own_database, manager, change):
    sqlminer.mine(own_database.db, **BY_STORE, **change)
    assert own_database.sql("SELECT count(DISTINCT segment) FROM mining.rules") == [(2,)]
    for name in ("rules", "stored_rules"):
        assert manager.execute(f"SELECT DISTINCT segment FROM mining.{name}").fetchall() == [(0,)]
    assert own_database.sql("SELECT indexname FROM pg_indexes WHERE schemaname = 'mining'") == [("by_count",)]


def test_a_result_that_is_new_is_guarded_like_the_rules(own_database, manager):
    own_database.sql("DROP TABLE mining.stored_partners, mining.stored_articles CASCADE")
    sqlminer.mine(own_database.db, **BY_STORE, customer="basket_id")
    for name in ("cross_sell", "stored_partners", "stored_purchases"):
        assert manager.execute(f"SELECT DISTINCT segment FROM mining.{name}").fetchall() == [(0,)]


def refused_before_any_work(db, message, **options):
    stages = []
    with pytest.raises(sqlminer.InputError, match=message):
        sqlminer.mine(db, progress=stages.append, **options)
    return not stages


def test_a_policy_that_cannot_follow_is_refused(own_database, manager):
    assert refused_before_any_work(own_database.db, "policy own_store", min_count=1)


def test_a_role_that_cannot_replace_the_results_is_refused(own_database):
    own_database.sql("CREATE SCHEMA mining")
    rights = ("SELECT ON transactions", "USAGE, CREATE ON SCHEMA mining")
    (owner, first), (_, second) = role(own_database, *rights), role(own_database, *rights)
    sqlminer.mine(first)
    assert refused_before_any_work(second, f"belongs to the role {owner}")
    own_database.sql("ALTER TABLE mining.items ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY")
    assert refused_before_any_work(first, "NO FORCE")


def test_a_reader_in_a_transaction_neither_holds_up_a_run_nor_sees_it(own_database):
    sqlminer.mine(own_database.db, min_count=1)
    sqlminer.evaluate(own_database.db, where="true")
    names = ("rules", "cross_sell", "findings", "items", "evaluation")
    with psycopg.connect(own_database.db) as reader:
        reader.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        before = [reader.execute(f"TABLE mining.{name}").fetchall() for name in names]
        sqlminer.mine(own_database.db, min_count=2, cross_sell=1, wait=0)
        assert [reader.execute(f"TABLE mining.{name}").fetchall() for name in names] == before
    assert own_database.sql("SELECT count(*) FROM mining.rules") == [(2,)]
    assert own_database.sql("TABLE mining.evaluation") == []


@pytest.mark.parametrize("holding", ["TABLE mining.rules", "TRUNCATE transactions"])
def test_a_run_waits_for_a_lock_and_says_so(own_database, holding):
    sqlminer.mine(own_database.db, min_count=1)
    run = command("run", "--db", own_database.db, "--by", "1")
    with psycopg.connect(own_database.db) as holder:
        holder.execute(holding)
        holder.execute("INSERT INTO transactions VALUES (7, 'a'), (7, 'b')")
        with pytest.raises(sqlminer.SqlminerError, match="raise --wait"):
            sqlminer.mine(own_database.db, by="1", wait=0)
        with subprocess.Popen(run, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
            assert process.stderr.readline().startswith(b"Waiting up to 60 s. Another transaction")
            holder.execute("TABLE mining.itemsets")
            holder.commit()
            assert process.wait(30) == 0
    assert own_database.sql("SELECT baskets FROM mining.segments") in ([(4,)], [(1,)])


@pytest.mark.parametrize("earlier", [False, True])
def test_a_run_that_is_overtaken_starts_again(own_database, earlier):
    if earlier:
        sqlminer.mine(own_database.db, min_count=3)
    others = [1]

    def overtake(progress):
        if progress.stage == "publishing" and others:
            sqlminer.mine(own_database.db, min_count=others.pop())

    sqlminer.mine(own_database.db, min_count=2, progress=overtake)
    assert own_database.sql("SELECT min_count, (SELECT count(*) FROM mining.rules) FROM mining.run") == [
        (2, 2)
    ]
    assert own_database.sql("SELECT count(*) FROM mining.runs") == [(2 + earlier,)]


def test_a_reader_at_read_committed_sees_one_run(own_database, monkeypatch):
    from sqlminer.commands import rules

    sqlminer.mine(own_database.db, min_count=1)
    list_rules, runs = rules.list_rules, [2]

    def overtaken(*arguments):
        if runs:
            sqlminer.mine(own_database.db, min_count=runs.pop())
        return list_rules(*arguments)

    monkeypatch.setattr(rules, "list_rules", overtaken)
    with psycopg.connect(own_database.db) as connection:
        connection.execute("SELECT 1")
        assert list(sqlminer.rules(connection).display())[-1] == "2 rules shown."


@pytest.mark.parametrize("first", ["publication", "run"])
def test_runs_under_a_publication_of_all_tables(own_database, first):
    if first == "run":
        sqlminer.mine(own_database.db)
        own_database.sql("ALTER TABLE mining.items REPLICA IDENTITY DEFAULT")  # as format 1 has it
    own_database.sql("CREATE PUBLICATION everything FOR ALL TABLES")
    assert [sqlminer.mine(own_database.db, min_count=2).summary.rules for _ in range(2)] == [2, 2]


def test_behind_a_pooler_in_transaction_mode(own_database):
    settings = "SELECT name, setting FROM pg_settings WHERE name !~ '^(application_name|plpgsql)'"
    with pooler(own_database.db) as url, psycopg.connect(url, autocommit=True) as other:
        before = other.execute(settings, prepare=False).fetchall()
        with ThreadPoolExecutor(1) as pool:
            runs = pool.submit(lambda: [sqlminer.mine(url, min_count=2, threads=1) for _ in range(2)])
            wait_for(lambda: other.execute(settings, prepare=False).fetchall() != before or runs.done())
            assert [result.summary.rules for result in runs.result()] == [2, 2]
        assert other.execute(settings, prepare=False).fetchall() == before
        assert len(sqlminer.rules(url)) == 2
        assert not leftovers(own_database)


def test_a_run_takes_few_subtransactions(postgres):
    def next_id():
        return postgres.sql("SELECT txid_current()")[0][0]

    before = next_id()
    sqlminer.mine(postgres.db, source="order_lines", label="name", quantity="quantity", into="counted")
    assert next_id() - before < 32  # a backend caches 64
