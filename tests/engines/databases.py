"""One face for the three engines, so that a test is written once."""

import re
import subprocess

import duckdb
import pytest
from servers import postgres_programs
from support import SAMPLES

import sqlminer

TABLES = ["rules", "rule_measures", "rule_items", "itemsets", "items", "cross_sell", "audit", "segments"]
TABLES += ["findings"]


def shop_tables():
    """The sample shop, in a DuckDB database in memory."""
    local = duckdb.connect()
    for table, file in (("order_lines", "shop.csv"), ("catalog", "shop_catalog.csv")):
        local.execute(
            f"CREATE TABLE {table} AS FROM read_csv($1, types = {{sku: 'VARCHAR'}})", [str(SAMPLES / file)]
        )
    return local


class DuckDB:
    """`db` is what sqlminer is given. `put` stores a DuckDB relation as a table."""

    def __init__(self):
        self.db = duckdb.connect()

    def sql(self, statement):
        return self.db.execute(statement).fetchall()

    def put(self, name, relation):
        self.db.register("arriving", arrow(relation))
        self.sql(f"CREATE OR REPLACE TABLE {name} AS FROM arriving")
        self.db.unregister("arriving")

    def play(self, script):
        try:
            for statement in self.db.extract_statements(script.read_text()):
                self.db.execute(statement).fetchall()
        except duckdb.Error as error:
            self.sql("ROLLBACK")
            return str(error)
        return None


class Postgres:
    def __init__(self, url, connection):
        self.db, self.connection = url, connection

    def sql(self, statement):
        cursor = self.connection.execute(statement)
        return cursor.fetchall() if cursor.description else []

    def put(self, name, relation):
        types = [str(kind).replace("DOUBLE", "FLOAT8") for kind in relation.types]
        columns = ", ".join(
            f'"{column}" {kind}' for column, kind in zip(relation.columns, types, strict=True)
        )
        self.sql(f"DROP TABLE IF EXISTS {name}; CREATE TABLE {name} ({columns})")
        with self.connection.cursor().copy(f"COPY {name} FROM STDIN") as copy:
            for row in relation.fetchall():
                copy.write_row(row)

    def play(self, script):
        """Without ON_ERROR_STOP, so that an error has to protect the results by itself."""
        command = [postgres_programs() / "psql", "--no-psqlrc", "--quiet", "--file", script, self.db]
        return subprocess.run(command, capture_output=True, text=True, timeout=120, check=True).stderr or None


class Spark:
    def __init__(self, session, url):
        self.db, self.url = session, url

    def sql(self, statement):
        return [tuple(row) for row in self.db.sql(statement).collect()]

    def put(self, name, relation):
        folder = f"{self.db.conf.get('spark.local.dir')}/{name}.parquet"
        relation.write_parquet(folder)
        self.db.read.parquet(folder).write.saveAsTable(name, mode="overwrite")

    def play(self, script):
        from pyspark.errors import PySparkException

        try:
            for statement in re.split(r";\n(?:\n|\Z)", script.read_text())[:-1]:
                self.sql(statement)
        except PySparkException as error:
            return str(error)
        return None


def arrow(relation):
    import pyarrow

    return pyarrow.table(relation)


def published(result, tables=TABLES):
    """Each table's column names and rows."""
    wanted = [name for name in tables if name != "segments" or result.summary.segments]
    relations = {name: result.table(name) for name in wanted}
    return {name: [table.columns, *table.order("ALL").fetchall()] for name, table in relations.items()}


def assert_same(found, expected, where="the result"):
    """Equal, but for the last digits of floats, which depend on the order of sums and on the logarithm."""
    if isinstance(expected, dict):
        assert list(found) == list(expected), where
        for key in expected:
            assert_same(found[key], expected[key], f"{where}, {key}")
    elif isinstance(expected, list | tuple):
        assert len(found) == len(expected), where
        for place, pair in enumerate(zip(found, expected, strict=True)):
            assert_same(*pair, f"{where}, {place}")
    else:
        close = pytest.approx(expected, rel=1e-8, abs=1e-300) if isinstance(expected, float) else expected
        assert type(found) is type(expected), where
        assert found == close, where


def mine_both(database, reference, **options):
    """Mine on an engine and on DuckDB, and require identical tables."""
    found, expected = (sqlminer.mine(side.db, **options) for side in (database, reference))
    assert_same(published(found), published(expected))
    return found
