"""`load` stores a file so that a plain run finds the same baskets, and loses nothing."""

import json

import duckdb
import pytest
from support import SAMPLES, cli, contents

import sqlminer
from sqlminer import InputError


def rows(db, select):
    with duckdb.connect(str(db)) as connection:
        return connection.execute(select).fetchall()


@pytest.mark.parametrize("name", ["windel.csv", "windel_list.csv", "windel_onehot.csv"])
def test_a_loaded_file_mines_like_the_file(tmp_path, name):
    assert sqlminer.load(SAMPLES / name, tmp_path / "shop.duckdb").lines == 18
    direct = sqlminer.mine(source=SAMPLES / "windel.csv", min_count=3)
    assert contents(sqlminer.mine(tmp_path / "shop.duckdb", min_count=3)) == contents(direct)


def test_keys_stay_text_and_other_columns_get_types(tmp_path):
    (tmp_path / "f.csv").write_text(
        "shop;doc;what;item;zip;amount;day;note\n"
        "1;23;1.10;x;01067; 1.234,5- ; 31.01.2026 ; a \n12;3;1.1;y;99084;2;01.02.2026;\n"
    )
    db = tmp_path / "shop.duckdb"
    sqlminer.load(tmp_path / "f.csv", db, basket=["shop", "doc"], item="what")
    assert rows(db, "SELECT basket, item, item_2, zip, amount + 1, month(day), note FROM transactions") == [
        ("1|23", "1.10", "x", "01067", -1233.5, 1, "a"),
        ("12|3", "1.1", "y", "99084", 3, 2, None),
    ]
    assert sqlminer.mine(db).summary.baskets == 2


@pytest.mark.slow
def test_a_table_is_replaced_only_when_asked_and_only_by_a_whole_file(tmp_path):
    db, broken = tmp_path / "shop.duckdb", tmp_path / "broken.csv"
    broken.write_text("order,item\n1,a\n2,b,c\n")
    cli("load", broken, "--db", db, code=2)
    assert list(tmp_path.iterdir()) == [broken]
    assert json.loads(cli("load", SAMPLES / "windel.csv", "--db", db, "--json").stdout)["lines"] == 18
    with pytest.raises(InputError, match="--replace"):
        sqlminer.load(SAMPLES / "schokolade.csv", db, table="Transactions")
    with pytest.raises(InputError, match="line 3"):
        sqlminer.load(broken, db, replace=True)
    assert rows(db, "SELECT count(*) FROM transactions") == [(18,)]
    sqlminer.load(SAMPLES / "schokolade.csv", db, replace=True)
    assert sqlminer.mine(db).summary.baskets == 6
    with pytest.raises(InputError, match="result tables"):
        sqlminer.load(SAMPLES / "windel.csv", db, table="mining.items", replace=True, into="other")


def test_a_catalog_is_stored_as_it_is_inside_the_callers_transaction():
    connection = duckdb.connect()
    connection.execute("BEGIN")
    sqlminer.load(SAMPLES / "shop_catalog.csv", connection, table='erp.the "catalog"')
    assert connection.execute('FROM erp."the ""catalog"""').fetchall()[0] == ("01001", "Spaghetti", "Pasta")
    connection.execute("ROLLBACK")
    assert connection.execute("FROM duckdb_tables()").fetchall() == []
