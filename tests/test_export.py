import csv
import json
import math
import re
import resource
import stat
from functools import partial
from xml.etree import ElementTree

import duckdb
import oracle
import pytest
from openpyxl import load_workbook
from support import cli, mined, random_baskets, shop_file, store

import sqlminer
from sqlminer.output.files import whole_file

FORMULAS = ["=1+1", "@SUM(A1)", "+cmd|x", "-2+A1"]
NAMES = [*FORMULAS, "a,b", "c;d", 'say "hi"', "it's", "[x]", "two\nlines", "back\\", "Öl 5€", "007", "NULL"]
NAMES += [" padded ", "4006381333931000001", "<r><t>x</t></r>", "-5", "{=A1}", "http://example.org"]
BASKETS = [[name, "base"] for name in NAMES] + [["other"]]


@pytest.fixture(scope="module")
def db():
    connection = store(duckdb.connect(), BASKETS)
    sqlminer.mine(connection, min_count=1)
    return connection


def read_csv(path, **dialect):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, **dialect))


def read_back(path):
    if path.suffix == ".csv":
        return read_csv(path)
    if path.suffix == ".json":
        return json.loads(path.read_text("utf-8"), parse_constant=pytest.fail)
    if path.suffix == ".xlsx":
        heading, *rows = load_workbook(path).active.values
    else:
        table = duckdb.connect().read_parquet(str(path))
        heading, rows = table.columns, table.fetchall()
    return [dict(zip(heading, row, strict=True)) for row in rows]


def listed(cell):
    return cell if isinstance(cell, list) else json.loads(cell)


@pytest.mark.parametrize("ending", ["csv", "parquet", "json", "xlsx"])
def test_lists_and_infinity_survive_the_round_trip(db, tmp_path, ending):
    out = tmp_path / f"it's [new].{ending}"
    assert sqlminer.export(db, out).rows == len(NAMES)
    rows = read_back(out)
    assert [int(row["rule_id"]) for row in rows] == list(range(1, len(NAMES) + 1))
    assert sorted(listed(row["antecedent"]) for row in rows) == sorted([name] for name in NAMES)
    assert {float(row["conviction"]) for row in rows} == {math.inf}
    assert [float(row["lift"]) for row in rows] == pytest.approx([len(BASKETS) / len(NAMES)] * len(NAMES))
    assert list(tmp_path.iterdir()) == [out]


@pytest.mark.parametrize("ending", ["csv", "parquet", "json", "xlsx"])
@pytest.mark.parametrize("min_count", [1, 9])
@pytest.mark.slow
def test_every_table_is_written_whole_even_when_empty(tmp_path, ending, min_count):
    connection = store(duckdb.connect(), ["ab", "abc", "c"])
    sqlminer.mine(connection, min_count=min_count)
    for (table,) in connection.sql("SHOW TABLES FROM mining").fetchall():
        sqlminer.export(connection, out := tmp_path / f"{table}.{ending}", table=table)
        assert len(read_back(out)) == len(connection.sql(f"FROM mining.{table}").fetchall())


@pytest.mark.parametrize("item_type", ["BIGINT", "HUGEINT", "DECIMAL(20, 0)"])
def test_long_article_numbers_keep_their_digits(tmp_path, item_type):
    numbers = [4006381333931, 400638133393100001]
    connection = store(duckdb.connect(), [numbers], item_type=item_type)
    sqlminer.mine(connection, min_count=1)
    for ending in ("csv", "parquet", "json", "xlsx"):
        sqlminer.export(connection, out := tmp_path / f"out.{ending}", table="items")
        assert [int(row["item"]) for row in read_back(out)] == numbers
        sqlminer.export(connection, out, table="itemsets")
        assert list(map(int, listed(read_back(out)[-1]["items"]))) == numbers
    sqlminer.export(connection, out := tmp_path / "out.csv", table="items", excel="en")
    assert [row["item"] for row in read_csv(out)] == [f'="{number}"' for number in numbers]


def test_a_workbook_holds_names_as_text(db, tmp_path):
    sqlminer.export(db, out := tmp_path / "items.xlsx", table="items")
    cells = load_workbook(out).active["A"][1:]
    assert {cell.value for cell in cells} == {*NAMES, "base", "other"}
    assert {(cell.data_type, cell.hyperlink) for cell in cells} == {("s", None)}


def test_csv_guards_formulas_and_says_so_unless_exact(db, tmp_path):
    out = tmp_path / "items.csv"
    assert "--exact" in sqlminer.export(db, out, table="items").warnings[0]
    guarded = {f"'{name}" if name in FORMULAS else name for name in NAMES}
    assert {row["label"] for row in read_csv(out)} == {*guarded, "base", "other"}
    assert not sqlminer.export(db, out, table="items", exact=True).warnings
    assert {row["item"] for row in read_csv(out)} == {*NAMES, "base", "other"}


def test_csv_for_excel_in_german(db, tmp_path):
    sqlminer.export(db, out := tmp_path / "items.csv", table="items", excel="de")
    assert out.read_bytes().startswith(b"\xef\xbb\xbfitem;label;")
    rows = {row["item"]: row for row in read_csv(out, delimiter=";")}
    assert len(rows) == len(NAMES) + 2
    assert {'="007"', "'=1+1", "c;d", "Öl 5€"} < rows.keys()
    assert rows["other"]["support"] == str(1 / len(BASKETS)).replace(".", ",")


def test_what_excel_cannot_hold_is_refused(tmp_path):
    connection = store(duckdb.connect(), [["x" * 40_000]])
    sqlminer.mine(connection, min_count=1)
    with pytest.raises(sqlminer.InputError, match="40,000 characters"):
        sqlminer.export(connection, tmp_path / "out.xlsx", table="items")
    connection.execute("INSERT INTO mining.audit SELECT 'used', range FROM range(1048575)")
    for name, excel in (("out.xlsx", None), ("out.csv", "de")):
        with pytest.raises(sqlminer.InputError, match="1,048,576 rows"):
            sqlminer.export(connection, tmp_path / name, table="audit", excel=excel)
    assert not list(tmp_path.iterdir())


def read_model(path):
    model = ElementTree.parse(path).find("{http://www.dmg.org/PMML-4_4}AssociationModel")
    items = {item.get("id"): item.get("value") for item in model.findall("{*}Item")}
    sets = {
        s.get("id"): frozenset(items[ref.get("itemRef")] for ref in s) for s in model.findall("{*}Itemset")
    }
    rules = {
        (sets[r.get("antecedent")], sets[r.get("consequent")]): r for r in model.findall("{*}AssociationRule")
    }
    counts = [int(model.get(f"numberOf{name}")) for name in ("Items", "Itemsets", "Rules")]
    assert counts == [len(items), len(sets), len(rules)]
    kinds = [child.tag.partition("}")[2] for child in model]
    assert kinds == sorted(kinds, key=["MiningSchema", "Item", "Itemset", "AssociationRule"].index)
    return model, rules


@pytest.mark.parametrize("baskets", [BASKETS, random_baskets(3, 30, "abcdef"), ["a", "b"]])
def test_pmml_holds_the_rules_of_plain_enumeration(tmp_path, baskets):
    connection = store(duckdb.connect(), baskets)
    sqlminer.mine(connection, min_count=1)
    sqlminer.export(connection, out := tmp_path / "model.pmml")
    model, rules = read_model(out)
    assert int(model.get("numberOfTransactions")) == len(baskets)
    assert {rule: (float(r.get("support")), float(r.get("confidence"))) for rule, r in rules.items()} == {
        rule: (count / len(baskets), count / left)
        for rule, (count, left, _) in oracle.rules(oracle.itemsets(baskets), len(baskets)).items()
    }


def test_a_failed_export_leaves_the_earlier_file(tmp_path):
    connection = store(duckdb.connect(), [["bell\a", "b"]])
    sqlminer.mine(connection, min_count=1)
    (out := tmp_path / "model.pmml").write_text("earlier")
    with pytest.raises(sqlminer.InputError, match="control character"):
        sqlminer.export(connection, out)
    assert (list(tmp_path.iterdir()), out.read_text()) == ([out], "earlier")


def test_the_database_and_a_views_file_are_never_overwritten(tmp_path):
    (lines := tmp_path / "lines.csv").write_text("basket,item\n1,a\n1,b\n")
    with duckdb.connect(str(db := tmp_path / "shop.pmml")) as connection:
        connection.execute(f"CREATE VIEW transactions AS FROM read_csv('{tmp_path}/lin*.csv')")
    sqlminer.mine(db, min_count=1)
    (tmp_path / "soft.csv").symlink_to(db)
    (tmp_path / "hard.csv").hardlink_to(db)
    (tmp_path / "log.csv").symlink_to(f"{db}.wal")
    before = db.read_bytes(), lines.read_bytes()
    for name in ("shop.pmml", "soft.csv", "hard.csv", "log.csv", "lines.csv"):
        with pytest.raises(sqlminer.InputError, match="another name"):
            sqlminer.export(db, tmp_path / name)
    assert (db.read_bytes(), lines.read_bytes()) == before


def test_a_replaced_file_keeps_its_link_and_its_rights(tmp_path):
    (real := tmp_path / "real.csv").touch(0o600)
    (link := tmp_path / "link.csv").symlink_to(real)
    with whole_file(link, []) as draft:
        draft.write_text("new")
    assert (link.is_symlink(), real.read_text(), stat.S_IMODE(real.stat().st_mode)) == (True, "new", 0o600)


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("out.txt", {}, ".parquet"),
        ("missing/out.csv", {}, "does not exist"),
        ("folder.csv", {}, "not a plain file"),
        ("out.csv", {"table": "rule"}, "Did you mean rules"),
        ("out.pmml", {"table": "items"}, "PMML holds rules"),
        ("out.json", {"excel": "de"}, "no meaning"),
        ("out.csv", {"excel": "fr"}, "en, de"),
    ],
)
def test_bad_usage_names_the_next_step(db, tmp_path, name, options, message):
    (tmp_path / "folder.csv").mkdir()
    with pytest.raises(sqlminer.InputError, match=message):
        sqlminer.export(db, tmp_path / name, **options)
    assert list(tmp_path.iterdir()) == [tmp_path / "folder.csv"]


def test_the_command(tmp_path):
    sqlminer.mine(db := shop_file(tmp_path / "shop.duckdb", ["ab", "ab", "c"]), min_count=1, into="spring")
    done = cli("export", "--db", db, "--into", "spring", "--out", "Rules.CSV", "--json", cwd=tmp_path)
    assert json.loads(done.stdout)["rows"] == len(read_csv(tmp_path / "Rules.CSV")) == 2


def test_a_notebook_shows_names_as_text():
    page = mined([["<b>x</b>", "y"]], min_count=1)._repr_html_()
    cells = [cell.text for cell in ElementTree.fromstring(page).iter("td")]
    assert {"{<b>x</b>} => {y}", "100%"} < set(cells)
    assert "--basket" in mined(["a", "b"], min_count=1)._repr_html_()


@pytest.mark.filterwarnings("ignore:invalid value:RuntimeWarning:mlxtend")
def test_the_frames_equal_those_of_mlxtend(tmp_path):
    import pandas
    from mlxtend.frequent_patterns import apriori, association_rules

    baskets = [[*basket, "z"] for basket in random_baskets(5, 64, "abcde")]
    result = sqlminer.mine(shop_file(tmp_path / "shop.duckdb", baskets), min_count=8)
    itemsets = apriori(pandas.DataFrame({i: [i in b for b in baskets] for i in "abcdez"}), 8 / 64, True)
    theirs = association_rules(itemsets, len(baskets), min_threshold=0.5)

    def ordered(frame):
        keys = frame.select_dtypes(object).map(lambda items: "".join(sorted(items))).agg(">".join, axis=1)
        return frame.set_index(keys).sort_index()

    pandas.testing.assert_frame_equal(ordered(result.to_mlxtend()), ordered(theirs))
    pandas.testing.assert_frame_equal(ordered(result.to_mlxtend("itemsets")), ordered(itemsets))


def test_the_source_and_catalog_files_are_kept_from_any_folder(tmp_path, monkeypatch):
    (tmp_path / "lines.csv").write_text("basket,item\n1,a\n1,b\n")
    (tmp_path / "master.csv").write_text("item,name\na,Apple\nb,Pear\n")
    monkeypatch.chdir(tmp_path)
    sqlminer.mine("shop.duckdb", source="lines.csv", catalog="master.csv", label="name", min_count=1)
    monkeypatch.chdir(tmp_path.parent)
    for name in ("lines.csv", "master.csv"):
        with pytest.raises(sqlminer.InputError, match="would overwrite"):
            sqlminer.export(tmp_path / "shop.duckdb", tmp_path / name)


def test_a_cell_that_a_spreadsheet_might_split_into_a_formula_is_quoted(tmp_path):
    sqlminer.export(mined([["x;=1+1", "y"]]), tmp_path / "items.csv", table="items")
    assert (tmp_path / "items.csv").read_text().splitlines()[1] == '"x;=1+1","x;=1+1",1,1.0'


def test_pmml_items_all_have_a_label_if_one_has(tmp_path):
    result = mined(
        ["ab"],
        query="SELECT *, nullif(upper(item), 'B') AS name FROM transactions",
        label="name",
        min_count=1,
    )
    sqlminer.export(result, tmp_path / "rules.pmml")
    assert re.findall('mappedValue="(.)"', (tmp_path / "rules.pmml").read_text()) == ["A", "b"]


@pytest.mark.parametrize("ending", ["xlsx", "pmml", "csv"])
def test_a_full_disk_is_a_limit(tmp_path, ending):
    db = shop_file(tmp_path / "shop.duckdb", ["abcdefg"])
    sqlminer.mine(db, min_count=1)
    full = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (5000, 5000))
    assert cli("export", "--db", db, "--out", tmp_path / f"rules.{ending}", code=3, preexec_fn=full).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["shop.duckdb"]
