"""What people type first in a notebook, and a dbt model."""

import os
import subprocess
from pathlib import Path

import duckdb
import numpy as np
import oracle
import pandas as pd
import pytest
from mlxtend.preprocessing import TransactionEncoder
from scipy import sparse
from support import SAMPLES, itemsets_of, random_baskets, rules_of, store

import sqlminer
from sqlminer import InputError

BASKETS = random_baskets(4, 30, ["a'", "b c", "ü", "d"])
NAMES = sorted({item for basket in BASKETS for item in basket})


def sparse_frame(baskets):
    encoder = TransactionEncoder().fit(baskets)
    marks = encoder.transform(baskets, sparse=True)
    return pd.DataFrame.sparse.from_spmatrix(marks, columns=encoder.columns_)


GIVEN = {
    "lists": BASKETS,
    "tuples": tuple(map(tuple, BASKETS)),
    "sets": list(map(set, BASKETS)),
    "arrays with gaps": [np.array([*basket, np.nan, None], object) for basket in BASKETS],
    "a series": pd.Series(BASKETS),
    "a sparse frame": sparse_frame(BASKETS),
    "a sparse frame with an id": sparse_frame(BASKETS).assign(order_id=range(100, 130)),
    "a relation": store(duckdb.connect(), BASKETS).table("transactions"),
}


@pytest.mark.parametrize("form", GIVEN)
def test_the_data_alone_is_enough(form):
    result = sqlminer.mine(GIVEN[form], min_count=2)
    assert (result.baskets, itemsets_of(result)) == (30, oracle.itemsets(BASKETS, 2))
    assert sqlminer.profile(GIVEN[form]).baskets == 30


def test_numbers_stay_numbers():
    matrix = sparse.csr_matrix([[1, 0, 2], [0, 0, 1]])
    for given in ([[0, 2.0], [np.int64(2)]], matrix):
        assert itemsets_of(sqlminer.mine(given, min_count=1)) == oracle.itemsets([[0, 2], [2]])


def test_pairs_may_be_lines_or_baskets():
    lines = [(1, "a"), (1, "b"), (2, "a")]
    assert sqlminer.mine(lines).baskets == 2
    assert sqlminer.mine([("tea", "jam"), ("tea", "bun")]).baskets == 2
    unclear = [(f"T{basket}", item) for basket, item in lines]
    with pytest.raises(InputError, match="layout='list' or layout='transaction'"):
        sqlminer.mine(unclear)
    assert [sqlminer.mine(unclear, layout=layout).baskets for layout in ("list", "transaction")] == [3, 2]


@pytest.mark.parametrize("given", [["a,b", "c"], [{"order": 1}], [1, 2]])
def test_a_list_of_other_things_is_refused(given):
    with pytest.raises(InputError, match="Each basket must be a list"):
        sqlminer.mine(given)


def test_a_result_stands_for_its_database(tmp_path):
    baskets = [["a", "b"], ["c"], ["d"]] * 30
    result = sqlminer.mine(baskets, into="other")
    assert sqlminer.findings(result)[0]["items"] == sqlminer.bundles(result)[0]["items"] == ["a", "b"]
    assert sqlminer.recommend(result, "a")[0]["item"] == "b"
    assert sqlminer.recommend_carts(result, [["a"], ["b"]]).served == 2
    assert sqlminer.evaluate(result, baskets).statuses["held"] == len(sqlminer.rules(result)) == 2
    assert sqlminer.export(result, tmp_path / "rules.csv").rows == 2
    assert sqlminer.report(result, tmp_path / "report.html").bytes


def test_any_value_of_an_attribute():
    cases = pd.DataFrame({"plan": list("aabb") * 5, "churn": ["yes", "yes", "no", "no"] * 5, "churned": "x"})
    found = rules_of(
        sqlminer.mine(cases, layout="attributes", consequent="churn=*", min_count=2, max_length=2)
    )
    assert {item for _, (item,) in found} == {"churn=yes", "churn=no"}
    with pytest.raises(InputError, match="which no basket holds"):
        sqlminer.mine(cases, layout="attributes", consequent="chur=*")


def test_a_wrapper_whose_cursor_is_a_connection():
    class Wrapper:
        def cursor(self):
            return connection.cursor()

    connection = store(duckdb.connect(), BASKETS)
    assert sqlminer.mine(Wrapper(), source=connection.table("transactions")).baskets == 30
    assert connection.sql("SELECT baskets FROM mining.run").fetchall() == [(30,)]


@pytest.mark.slow
def test_the_dbt_recipe(tmp_path):
    dbt = os.environ.get("SQLMINER_TEST_DBT")
    if not dbt:
        pytest.skip("SQLMINER_TEST_DBT does not name a dbt program that has dbt-duckdb and sqlminer")
    (tmp_path / "models").mkdir()
    (tmp_path / "models/findings.py").write_text((SAMPLES / "dbt_findings.py").read_text())
    (tmp_path / "models/order_lines.sql").write_text(f"FROM '{SAMPLES / 'shop.csv'}'")
    (tmp_path / "dbt_project.yml").write_text(
        "name: shop\nprofile: shop\nflags: {send_anonymous_usage_stats: false}"
    )
    (tmp_path / "profiles.yml").write_text(
        "shop: {target: dev, outputs: {dev: {type: duckdb, path: shop.duckdb}}}"
    )
    for _ in range(2):
        done = subprocess.run([Path(dbt).absolute(), "run"], cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout
    with duckdb.connect(str(tmp_path / "shop.duckdb")) as connection:
        assert connection.sql("SELECT labels FROM findings WHERE rank = 1").fetchall() == [
            (["Spaghetti", "Pesto"],)
        ]
        assert len(connection.table("mining.runs")) == 2
