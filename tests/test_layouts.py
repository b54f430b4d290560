"""Every layout gives the baskets that it stands for, from files, tables and frames."""

import csv
import json
import random

import duckdb
import oracle
import pandas as pd
import polars as pl
import pytest
from support import SAMPLES, contents, itemsets_of, random_baskets

import sqlminer
from sqlminer import InputError

BASKETS = [["tea", "jam"], ["jam", "egg", "tea"], ["egg"], ["tea", "jam"]]


def mine_text(tmp_path, text, name="baskets.csv", **options):
    (tmp_path / name).write_text(text, encoding="utf-8")
    return sqlminer.mine(source=tmp_path / name, min_count=1, **options)


def items_of(result):
    return dict(result.table("items").select("item, count").fetchall())


def test_windel_in_its_three_layouts():
    names = ("windel.csv", "windel_list.csv", "windel_onehot.csv")
    results = [sqlminer.mine(source=SAMPLES / name, min_support="3/5", min_confidence=0.75) for name in names]
    assert contents(results[0]) == contents(results[1]) == contents(results[2])
    assert (results[2].summary.itemsets, results[2].summary.rules) == (8, 8)
    assert any("prefix A." in note for note in results[2].summary.notes)


FORMS = {
    "ragged": "tea,jam\njam,egg,tea\negg\ntea,jam\n",
    "padded": "tea,jam,\njam,egg,tea\negg,,\ntea,jam,\n",
    "below a title": "Sales in May\n\ntea,jam\njam,egg,tea\negg\ntea,jam\n",
    "prefix, trailing comma": "i=tea,i=jam,i=egg,\n1,1,0,\n1,1,1,\n0,0,1,\n1,1,0,\n",
    "longer than the header": "TID,Items\n1,tea,jam\n2,jam,egg,tea\n3,egg\n4,tea,jam\n",
    "ragged with ids": "T1,tea,jam\nT2,jam,egg,tea\nT3,egg\nT4,tea,jam\n",
    "numbered columns": "id,day,Item1,Item2,Item3\n1,x,tea,jam,\n2,x,jam,egg,tea\n3,y,egg\n4,y,tea,jam,\n",
    "one quoted cell": '"tea,jam"\n"jam,egg,tea"\n"egg"\n"tea,jam"\n',
    "braces alone": "{tea, jam}\n{jam, egg, tea}\n{egg}\n{tea, jam}\n",
    "unquoted braces": "order,item\n1,{tea, jam}\n2,{jam, egg, tea}\n3,{egg}\n4,{tea, jam}\n",
    "python lists": "id;bought\n1;['tea', 'jam']\n2;['jam', 'egg', 'tea']\n3;['egg']\n4;['tea', 'jam']\n",
    "plain cells": "Warenkorb;Artikel\n1;tea, jam\n2;jam, egg, tea\n3;egg\n4;tea, jam\nSumme;\n",
    "pipes in cells": "order,products\n1,tea|jam\n2,jam|egg|tea\n3,egg\n4,tea|jam\n",
    "ticks": "tea,jam,egg\nx,x,\nX,x,x\n,,x\nx,x,\n",
    "words, total": "Kunde;tea;jam;egg\nA;ja;ja;nein\nB;ja;Ja;ja\nC;nein;nein;ja\nD;ja;ja;\nSumme;3;3;2\n",
    "beside a day": "order,day,tea,jam,egg\n1,Mo,1,1,0\n2,Mo,1,1,1\n3,Tu,0,0,1\n4,Tu,1,1,0\n",
}


@pytest.mark.parametrize("form", FORMS)
def test_a_layout_is_recognised_and_read_again(tmp_path, form):
    result = mine_text(tmp_path, FORMS[form])
    assert (result.summary.baskets, itemsets_of(result)) == (4, oracle.itemsets(BASKETS))
    assert any("Recognised" in note for note in result.summary.notes)
    stored = json.loads(result.table("run").select("options").fetchall()[0][0])
    assert contents(sqlminer.mine(**stored)) == contents(result)


def test_json_lists(tmp_path):
    text = "\n".join(json.dumps({"id": number, "items": basket}) for number, basket in enumerate(BASKETS))
    assert itemsets_of(mine_text(tmp_path, text, "baskets.jsonl")) == oracle.itemsets(BASKETS)


def test_fimi(tmp_path):
    result = mine_text(tmp_path, "1 2 3 \n2 10 \n\n3 \n", "retail.dat")
    assert itemsets_of(result) == oracle.itemsets([["1", "2", "3"], ["2", "10"], ["3"]])


def test_names_with_commas_are_not_lists(tmp_path):
    result = mine_text(tmp_path, 'order,item\n1,"a,b"\n1,c\n2,a\n2,"b,c"\n')
    assert itemsets_of(result) == oracle.itemsets([["a,b", "c"], ["a", "b,c"]])
    result = mine_text(tmp_path, 'order,item\n1,"Milk, 1 l"\n2,"Juice, 1 l"\n')
    assert items_of(result) == {"Milk, 1 l": 1, "Juice, 1 l": 1}
    assert "--layout list" in result.summary.warnings[0]


def test_an_unclear_layout_names_the_choice(tmp_path):
    with pytest.raises(InputError, match="--layout list, onehot or attributes"):
        mine_text(tmp_path, "colour,size\nred,S\nblue,M\n")
    result = mine_text(tmp_path, "1,a\n1,b\n2,a\n", header="no", basket="column1", item="column2")
    assert itemsets_of(result) == oracle.itemsets(["ab", "a"])


@pytest.mark.parametrize("write", [json.dumps, repr])
@pytest.mark.parametrize("seed", range(2))
def test_odd_items_in_written_lists(tmp_path, seed, write):
    rng, odd = random.Random(seed), ["a,b", "it's", 'say "x"', "[1]", "{", "ä", "a\\b", "x;y", "'\"", "007"]
    baskets = [rng.sample(odd, rng.randint(0, 4)) for _ in range(20)]
    with (tmp_path / "f.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("order", "items"), *enumerate(map(write, baskets))])
    result = sqlminer.mine(source=tmp_path / "f.csv", min_count=1, max_length=2)
    assert (result.summary.baskets, itemsets_of(result)) == (20, oracle.itemsets(baskets, max_length=2))


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.slow
def test_frames_in_each_layout(seed):
    baskets = random_baskets(seed, 40, items=["a'", 'b"', "c d", "$1", "é"])
    names = sorted({item for basket in baskets for item in basket})
    frames = [
        pl.DataFrame({"bought": baskets}),
        pd.DataFrame({name: [name in basket for basket in baskets] for name in names}),
        pl.DataFrame({name: [float(name in basket) for basket in baskets] for name in names}).to_arrow(),
    ]
    for frame in frames:
        result = sqlminer.mine(source=frame, min_count=2)
        assert (result.summary.baskets, itemsets_of(result)) == (40, oracle.itemsets(baskets, 2))


def test_a_list_column_keeps_its_type_and_takes_line_options():
    connection = duckdb.connect()
    connection.execute(
        "CREATE TABLE t AS FROM (VALUES (1, [9, 10], 'N'), (2, [], 'N'), (3, [9], 'S')) v(bon, skus, store)"
    )
    result = sqlminer.mine(connection, where="store = 'N'", min_count=1)
    assert (result.summary.baskets, itemsets_of(result)) == (2, oracle.itemsets([[9, 10]]))


def test_onehot_with_thousands_of_columns(tmp_path):
    rng, names = random.Random(0), [f"p{number}" for number in range(2000)]
    baskets = [rng.sample(names, 3) for _ in range(30)]
    rows = [names, *([str(int(name in basket)) for name in names] for basket in baskets)]
    assert itemsets_of(mine_text(tmp_path, "\n".join(map(",".join, rows)))) == oracle.itemsets(baskets)


@pytest.mark.parametrize("encoding", [None, "cp1252"])
def test_a_row_without_ticks_is_an_empty_basket(tmp_path, encoding):
    assert mine_text(tmp_path, "a,b,c\nx,,x\n,,\n\nx,x,\n", encoding=encoding).summary.baskets == 3
    assert mine_text(tmp_path, "a,b,c\n1,0,1\n,,\n0,0,0\n", encoding=encoding).summary.baskets == 2


def test_attributes_without_a_header(tmp_path):
    result = mine_text(tmp_path, "a,x\nb,x\n", layout="attributes", header="no")
    assert items_of(result) == {"column1=a": 1, "column1=b": 1, "column2=x": 2}


def test_a_cell_that_is_no_mark_is_an_error(tmp_path):
    with pytest.raises(InputError, match="b holds 'maybe' in data row 2"):
        mine_text(tmp_path, "a,b\n1,0\n1,maybe\n0,1\n", layout="onehot")


CASES = "patient_id;sex;age;dose\n" + "".join(f"{n};{'fm'[n % 2]};{10 * n};{n % 2},5\n" for n in range(1, 10))


def test_attributes_are_cut_by_quantile_or_at_edges(tmp_path):
    plain = {"sex=f": 4, "sex=m": 5, "dose=0.5": 4, "dose=1.5": 5}
    thirds = {"age=[-inf,40)": 3, "age=[40,70)": 3, "age=[70,inf)": 3}
    assert items_of(mine_text(tmp_path, CASES + "10;;NA;\n", layout="attributes")) == plain | thirds
    assert items_of(mine_text(tmp_path, CASES, edges="age=20")) == plain | {
        "age=[-inf,20)": 1,
        "age=[20,inf)": 8,
    }
    assert len(items_of(mine_text(tmp_path, CASES, bins=0))) == 4 + 9
    with pytest.raises(InputError, match=r"'old'.*--bins age=0"):
        mine_text(tmp_path, CASES + "10;f;old;\n", layout="attributes")
    for wrong in ({"bins": "1"}, {"bins": "sex=2"}, {"edges": "age=x"}, {"edges": "old=3"}):
        with pytest.raises(InputError, match=f"--{next(iter(wrong))}"):
            mine_text(tmp_path, CASES, **wrong)


def test_evaluate_cuts_other_data_at_the_runs_edges():
    connection = duckdb.connect()
    connection.execute("CREATE TABLE a AS SELECT range AS age, range >= 6 AS ill FROM range(9)")
    connection.execute("CREATE TABLE b AS SELECT range + 50 AS age, range > 0 AS ill FROM range(9)")
    sqlminer.mine(connection, source="a", layout="attributes", min_count=3)
    sqlminer.evaluate(connection, "b")
    found = connection.execute(
        """SELECT e.count, e.antecedent_count FROM mining.evaluation e JOIN mining.rules USING (rule_id)
           WHERE antecedent = ['age=[6,inf)']"""
    )
    assert found.fetchall() == [(8, 9)]
