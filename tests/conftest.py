import logging
import os
import shutil
from pathlib import Path

import duckdb
import pytest
from support import SAMPLES

# A run takes Spark half a minute, however small. The other engines always run these.
EXHAUSTIVE = (
    "test_several_executor_processes",
    "test_replay_replaces_only_our_tables[spark",
    "test_the_plain_forms[spark",
    "test_nothing_frequent[spark",
    "test_orders_that_were_loaded_again[spark",
    "test_top_with_a_composite_key_and_a_roll_up[spark",
    "test_strategies[spark-{'strategy': 'sample'",
    "test_strategies[spark-{'strategy': 'partition'",
)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """The quick tier is the first case of each test that is not slow and not one of the engines'."""
    first_cases = {}
    for item in items:
        if item.name.startswith(EXHAUSTIVE):
            item.add_marker("exhaustive")
        if not item.get_closest_marker("slow") and item.path.parent.name != "engines":
            first_cases.setdefault(item.function, item)
    for item in first_cases.values():
        item.add_marker("quick")


class Ran:
    """What the session has logged: the name and the SQL of each step."""

    def __init__(self, caplog):
        self._caplog = caplog

    @property
    def steps(self):
        return [record.args[0] for record in self._caplog.records if record.levelno == logging.DEBUG]

    def count(self, text):
        """The statements that hold this text."""
        return sum(
            text in record.args[1] for record in self._caplog.records if record.levelno == logging.DEBUG
        )

    def clear(self):
        self._caplog.clear()


@pytest.fixture
def ran(caplog):
    caplog.set_level(logging.DEBUG, "sqlminer")
    return Ran(caplog)


@pytest.fixture(scope="session")
def public_data():
    folder = os.environ.get("SQLMINER_TEST_DATA")
    if not folder:
        pytest.skip("SQLMINER_TEST_DATA does not name the folder of public data sets")
    return Path(folder)


@pytest.fixture(scope="session")
def _shop_once(tmp_path_factory):
    path = tmp_path_factory.mktemp("shop") / "shop.duckdb"
    with duckdb.connect(str(path)) as connection:
        for table, file in (("order_lines", "shop.csv"), ("catalog", "shop_catalog.csv")):
            connection.execute(
                f"CREATE TABLE {table} AS FROM read_csv($1, types = {{sku: 'VARCHAR'}})",
                [str(SAMPLES / file)],
            )
    return path


@pytest.fixture
def shop(_shop_once, tmp_path):
    """A DuckDB file with the sample shop's tables order_lines and catalog."""
    return Path(shutil.copy(_shop_once, tmp_path))
