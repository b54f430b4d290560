"""--from gives what the same lines give in DuckDB, asks for no more than it needs, and keeps its password."""

import json
import sqlite3
import subprocess
from contextlib import closing
from importlib.util import find_spec
from urllib.parse import urlsplit

import duckdb
import pytest
from databases import assert_same, published, shop_tables
from servers import free_port, mariadb_server, require
from support import cli

import sqlminer
from sqlminer import InputError
from sqlminer.engines.remote.database import RemoteDatabase

PASSWORD, ENCODED = "p@ss/w0rd", "p%40ss%2Fw0rd"
LINES = """SELECT order_id::INTEGER AS order_id, day,
                  CASE WHEN order_id::INTEGER % 7 = 0 THEN upper(store) ELSE store END AS store,
                  sku, quantity::INTEGER AS quantity, price::DECIMAL(9, 2) AS price
           FROM (SELECT * REPLACE (dense_rank() OVER (ORDER BY order_id) AS order_id) FROM order_lines)"""
SCHEMA = """CREATE TABLE sales (order_id INTEGER, day DATE, store VARCHAR(20), sku CHAR(9),
                                quantity INTEGER, price DECIMAL(9, 2), unread {odd});
            CREATE TABLE articles (sku VARCHAR(9), name VARCHAR(40));"""


@pytest.fixture(scope="module")
def local():
    connection = shop_tables()
    connection.execute(
        f"CREATE TABLE sales AS {LINES}; CREATE TABLE articles AS SELECT sku, name FROM catalog"
    )
    return connection


def filling(local, odd):
    """The statements that make the ERP's tables. No driver could carry the column `unread`."""
    statements = SCHEMA.format(odd=odd)
    for table, tail in (("sales", ", NULL"), ("articles", "")):
        rows = local.sql(f"SELECT COLUMNS(*)::VARCHAR FROM {table}").fetchall()
        values = ", ".join(
            "(" + ", ".join("'" + cell.replace("'", "''") + "'" for cell in row) + f"{tail})" for row in rows
        )
        statements += f"INSERT INTO {table} VALUES {values};"
    return statements


@pytest.fixture(scope="module")
def in_sqlite(local, tmp_path_factory):
    path = tmp_path_factory.mktemp("erp") / "erp #1.db"
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(filling(local, ""))
    path.chmod(0o444)
    return str(path)


@pytest.fixture(scope="module")
def in_postgres(local, postgres):
    import psycopg

    require("ConnectorX", find_spec("connectorx"))
    postgres.sql("CREATE DATABASE erp")
    with psycopg.connect(postgres.db.removesuffix("postgres") + "erp", autocommit=True) as connection:
        connection.execute(
            f"""{filling(local, "interval")}
                CREATE TABLE keys AS SELECT md5(n::text)::uuid AS basket,
                    4006381333931::numeric(13) AS item, 1.5 AS qty FROM generate_series(1, 3) n;
                CREATE ROLE reader LOGIN PASSWORD '{PASSWORD}';
                ALTER ROLE reader SET default_transaction_read_only = on;
                GRANT SELECT ON sales, articles, keys TO reader"""
        )
    return f"postgresql://reader:{ENCODED}@127.0.0.1:{urlsplit(postgres.db).port}/erp"


@pytest.fixture(scope="module")
def in_mariadb(local):
    require("ConnectorX", find_spec("connectorx"))
    with mariadb_server() as url:
        server = urlsplit(url)
        statements = f"""CREATE DATABASE erp; USE erp; {filling(local, "GEOMETRY")}
            CREATE TABLE zeros (basket BIGINT UNSIGNED, item VARCHAR(9), day DATE);
            INSERT INTO zeros VALUES (18446744073709551615, 'Öl €', '2026-01-01'), (2, 'b', '0000-00-00');
            GRANT SELECT ON erp.* TO reader@'127.0.0.1' IDENTIFIED BY '{PASSWORD}';
            SET GLOBAL read_only = 1"""
        client = [
            "mariadb",
            "--no-defaults",
            "--default-character-set=utf8mb4",
            "-h127.0.0.1",
            f"-P{server.port}",
            "-uadmin",
            f"-p{server.password}",
        ]
        subprocess.run(client, input=statements.encode(), check=True)
        yield f"mysql://reader:{ENCODED}@127.0.0.1:{server.port}/erp"


SERVERS = [pytest.param("in_postgres", marks=pytest.mark.postgres), "in_mariadb"]


@pytest.fixture(params=["in_sqlite", *SERVERS])
def erp(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def fetched(monkeypatch):
    """Each query that was sent, with the number of its rows."""
    sent, fetch = {}, RemoteDatabase.fetch

    def recording(self, query, path):
        sent[query] = fetch(self, query, path)
        return sent[query]

    monkeypatch.setattr(RemoteDatabase, "fetch", recording)
    return sent


@pytest.mark.parametrize(
    "options",
    [
        {"quantity": "quantity", "value": "quantity * price", "catalog": "articles", "label": "name"},
        {
            "where": "store <> 'Online' AND (quantity > 1 OR sku IS NULL) AND day >= '2026-03-01'",
            "window": "3m",
        },
        {"where": "store IN ('Online', 'Harbour') AND month(day) = 3 AND price > 1.5", "window": "2w"},
        {"where": "quantity > 1", "basket_where": "quantity = 1"},
    ],
)
def test_it_gives_what_the_same_table_gives(erp, local, options):
    options = options | {"source": "sales", "min_count": 3, "max_length": 2}
    found, expected = sqlminer.mine(from_=erp, **options), sqlminer.mine(local, **options)
    assert found.summary.itemsets > 20
    assert_same(published(found), published(expected))


def test_only_what_is_needed_is_streamed(erp, fetched):
    summary = sqlminer.mine(
        **{"from": erp}, source="sales", where="store = 'Online'", window="1m", max_length=1
    ).summary
    query, rows = max(fetched.items(), key=lambda sent: sent[1])
    assert "price" not in query
    is_windowed_there = "://" in erp  # SQLite has no dates
    assert rows < (1.3 * summary.audit["used"] if is_windowed_there else sum(summary.audit.values()) / 2)


def test_a_query_keeps_its_types(erp):
    result = sqlminer.mine(
        from_=erp,
        query="SELECT sku AS basket, quantity AS item, price FROM sales",
        value="price",
        max_length=1,
    )
    assert result.table("items").types[0] in ("INTEGER", "BIGINT")


@pytest.mark.postgres
def test_keys_keep_their_types(in_postgres):
    result = sqlminer.mine(from_=in_postgres, source="keys", quantity="qty", min_count=1)
    assert result.table("items").types[0] == "DECIMAL(13,0)"
    swapped = sqlminer.mine(
        from_=in_postgres, source="public.keys", basket="item", item="basket", max_length=1
    )
    assert swapped.table("items").types[0] == "UUID"
    with pytest.raises(InputError, match="Cast that column"):
        sqlminer.mine(from_=in_postgres, query="SELECT * FROM sales")
    with pytest.raises(InputError, match="division by zero"):
        sqlminer.mine(
            from_=in_postgres,
            query="SELECT n AS basket, 1 / (n - 150000) AS item FROM generate_series(1, 200000) n",
        )


def test_a_date_of_zeros_is_missing(in_mariadb):
    result = sqlminer.mine(from_=in_mariadb, source="zeros", window="1y")
    assert result.table("items").select("item").fetchall() == [("Öl €",)]


@pytest.mark.parametrize("server", SERVERS)
def test_the_password_appears_nowhere_and_later_commands_get_it_again(server, request, tmp_path, monkeypatch):
    url, db = request.getfixturevalue(server), tmp_path / "shop.duckdb"
    shown = [cli("run", "--db", db, "--from", url, "--source", "sales", "--min-count", 50, "--json")]
    shown.append(cli("rules", "--db", db, "--baskets", 1, code=2))
    assert "SQLMINER_FROM_PASSWORD" in shown[-1].stderr
    for wrong in (
        url.replace(ENCODED, ENCODED + "x"),
        url.replace(ENCODED, PASSWORD),
        url.replace("://", ":/"),
    ):
        shown.append(cli("run", "--db", db, "--from", wrong, code=2))
    shown.append(cli("run", "--from", url.replace(str(urlsplit(url).port), str(free_port())), code=1))
    assert "w0rd" not in "".join(done.stdout + done.stderr for done in shown)
    assert b"w0rd" not in db.read_bytes()
    assert sqlminer.evaluate(db, from_=url, where="store = 'Online'").baskets
    monkeypatch.setenv("SQLMINER_FROM_PASSWORD", PASSWORD)
    assert sqlminer.rule_baskets(db, 1).warnings == []


def test_a_sqlite_file_gets_the_right_command(in_sqlite, tmp_path):
    for option in ("--db", "--source"):
        assert f"sqlminer run --from {in_sqlite}" in cli("run", option, in_sqlite, code=2).stderr
    (tmp_path / "job.toml").write_text(f"from = '{in_sqlite}'\ndb = 'new.duckdb'\nmax_length = 1")
    assert json.loads(cli("run", "--config", tmp_path / "job.toml", "--json").stdout)["source"] == "sales"
    with duckdb.connect(str(tmp_path / "new.duckdb")) as connection:
        connection.execute("CREATE TABLE carts AS SELECT 1 AS cart, '01001' AS item")
        assert sqlminer.recommend_carts(connection, "carts").served == 1


def test_words_among_sqlites_integers(tmp_path):
    with closing(sqlite3.connect(tmp_path / "erp.db")) as connection:
        connection.executescript(
            "CREATE TABLE t (basket INT, item INT); INSERT INTO t VALUES (1, 7), (1, 'A7')"
        )
    assert sorted(sqlminer.mine(from_=tmp_path / "erp.db").table("items").select("item").fetchall()) == [
        ("7",),
        ("A7",),
    ]
