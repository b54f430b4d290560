"""Files whose first look misleads are read rightly, or refused with the cause."""

import random
from collections import Counter

import duckdb
import openpyxl
import pandas as pd
import polars as pl
import pytest
from support import cli, store
from test_layouts import items_of, mine_text

import sqlminer
from sqlminer import InputError

LIST = {"layout": "list"}
ABC = ["abc", "ab", "c", "bc", "a"]
NUMBERS = [["4", "5", "6"], ["4", "5"], ["6"], ["5", "6"]]
SHOP = "Name,Lineitem name,Receipt Number\n#7,a,{}\n#7,b,\n#8,a,{}\n#8,c,\n#9,b,\n#9,c,\n"

# The text, its options, and the baskets that it holds.
READ = {
    "a header's word among the items": (
        "a,b\na,c,b\nc\nd,products\na,b\n",
        LIST,
        ["ab", "acb", "c", ["d", "products"], "ab"],
    ),
    "that word in the first basket": (
        "d,baskets\na,c,b\nc\na,b\n",
        LIST,
        [["d", "baskets"], "acb", "c", "ab"],
    ),
    "two keys' names as items": ("a,b\nb,c,a\nticket,item\nc\n", {}, ["ab", "bca", ["ticket", "item"], "c"]),
    "a count named like an id": ("Order,Item1,Item2,Item3\n3,a,b,c\n2,a,b,\n1,c,,\n2,b,c,\n1,a,,\n", {}, ABC),
    "such a count, padded by R": (
        "TID,Item1,Item2,Item3\n3,a,b,c\n2,a,b,NA\n1,c,NA,NA\n2,b,c,NA\n1,a,NA,NA\n",
        {},
        ABC,
    ),
    "such a count before one cell": ("basket,item\n3,a|b|c\n2,a|b\n1,c\n2,b|c\n1,a\n", {}, ABC),
    "such a count before marks": ("basket,a,b,c\n3,1,1,1\n2,1,1,0\n1,0,0,1\n2,0,1,1\n1,1,0,0\n", {}, ABC),
    "a count before numbers": ("3,4,5,6\n2,4,5\n1,6\n2,5,6\n" * 2, LIST, NUMBERS * 2),
    "a count that is given as the id": (
        "Order,Item1,Item2\n2,a,b\n1,c,\n2,b,d\n",
        {"basket": "Order"},
        ["abd", "c"],
    ),
    "an id that is given up": (
        "Order,Item1,Item2\nx,a,b\nx,c,\nx,b,d\n",
        {"basket": "none"},
        ["ab", "c", "bd"],
    ),
    "floats from pandas": ("Item1,Item2,Item3\n4,5.0,6.0\n4,5.0,\n6,,\n5,6.0,\n", {}, NUMBERS),
    "floats as the keys of lines": ("order,item\n1.0,4.0\n1.0,5.0\n2.0,\n", {}, [["4", "5"], []]),
    "keys with a point": ("Item1,Item2\n1.10,1.1\n1.0,\n", {}, [["1.10", "1.1"], ["1.0"]]),
    "NA as padding": ('"V1","V2","V3"\n"a","b","c"\n"a","b",NA\n"c",NA,NA\n"b","c",NA\n"a",NA,NA\n', {}, ABC),
    "NA as an item": ("NA,a\nb\na,b,NA\n", LIST, [["NA", "a"], "b", ["a", "b", "NA"]]),
    "pandas' index": (",0,1,2\n0,a,b,c\n1,a,b,\n2,c,,\n3,b,c,\n4,a,,\n", LIST, ABC),
    "an index that starts again": (",0,1,2\n0,a,b,c\n1,a,b,\n2,c,,\n0,b,c,\n1,a,,\n", {}, ABC),
    "two indexes": (",Unnamed: 0,0,1\n0,7,a,b\n1,8,c,\n", LIST | {"header": "yes"}, ["ab", "c"]),
    "pandas' header alone": ("0,1,2\na,b,c\na,b,\nc,,\nb,c,\na,,\n", {}, ABC),
    "a basket of 0, 1 and 2": ("0,1,2\n1,2\n0\n", LIST, ["012", "12", "0"]),
    "NA among marks": ("a,b,c\n1,1,1\n1,1,NA\nNA,0,1\n0,1,1\n1,NA,NA\n", {}, ABC),
    "errors among items": ("a,b,#N/A\nc,#REF!\n", LIST, ["ab", "c"]),
    "an error as a line's item": ("order,item\n1,a\n1,#N/A\n", {}, ["a"]),
    "full-width digits": ("order,item\n1,a\n\uff11,b\n2,a\n", {}, ["ab", "a"]),
    "no-break spaces": ("order,item\n1,a b\n2,a\u00a0b\n", {}, [["a b"]] * 2),
    "an empty column named like the basket": (
        SHOP.format("", ""),
        {"item": "Lineitem name"},
        ["ab", "ac", "bc"],
    ),
    "a nearly empty one": (SHOP.format("1-7", "1-8"), {"item": "Lineitem name"}, ["ab", "ac", "bc"]),
    "one of two that is empty": ("order,invoice,item\n1,,a\n1,,b\n2,9,a\n", {}, ["ab", "a"]),
}


def counts(baskets):
    return len(baskets), Counter(item for basket in baskets for item in set(basket))


@pytest.mark.parametrize("case", READ)
def test_it_is_read_as_it_was_meant(tmp_path, case):
    text, options, baskets = READ[case]
    result = mine_text(tmp_path, text, **options)
    assert (result.baskets, items_of(result)) == counts(baskets)


@pytest.mark.parametrize(
    ("name", "text", "baskets", "audit"),
    [
        ("f.dat", "# a, b\n% c\n\na  b c\na b\n# later\nc\n", ["abc", "ab", "c"], {"used": 6, "comments": 3}),
        (
            "f.dat",
            "@CONVERTED_FROM_TEXT\n" + "@ITEM=1=a b\n" * 600 + "#x\n1 2\n2\n",
            ["12", "2"],
            {"used": 3, "comments": 602},
        ),
        ("f.csv", "#a,b\n# note\nb\n#a\n", [["#a", "b"], "b", ["#a"]], {"used": 4, "comments": 1}),
        ("f.csv", "Sales\nMay\n\norder,item\n1,a\nTotal,\n", ["a"], {"used": 1, "titles": 2, "totals": 1}),
    ],
)
def test_titles_and_comments_are_in_the_audit(tmp_path, name, text, baskets, audit):
    result = mine_text(tmp_path, text, name)
    assert ((result.baskets, items_of(result)), result.summary.audit) == (counts(baskets), audit)


@pytest.mark.parametrize(
    ("name", "text", "options", "message"),
    [
        ("f.arff", "% shop\n@RELATION shop\n@attribute a {t}\n@data\nt\n", {}, "ARFF"),
        ("f.tab", "a\tb\nd\td\n\tclass\n1\t1\n", {}, "Orange"),
        ("f.csv", "D#a,D#b,cD#c\n1,1,1\n", {}, "Orange"),
        ("f.basket", "a=2,b\nb=1\n", {}, "Orange's basket"),
        ("f.txt", "@ITEM=1=a\n1 2 -1 3 -1 -2\n", {"item_separator": "space"}, "SPMF's sequence"),
        ("f.dat", "1 2:8:5 3\n3:4:4\n", {}, "SPMF's utility"),
        ("f.csv", "Order,Item1,Item2\nx,a,b\nx,c,\nx,b,d\n", {}, "--basket Order.*--basket none"),
        ("f.csv", "7,a,b\n7,c\n9,b,d\n", LIST, "--basket column1.*--basket none"),
        ("f.csv", "order,item\n1,a\n,b\n,c\n", {}, "empty in 2 of 3 lines.*--basket order"),
        (
            "f.csv",
            ",".join([*"abcdefghijklmn", "Sales doc", "sku"]) + "\n" + "p," * 15 + "y\n",
            {},
            "one of: Sales doc.*Repeat --basket",
        ),
    ],
)
def test_what_cannot_be_read_rightly_is_refused(tmp_path, name, text, options, message):
    with pytest.raises(InputError, match=message):
        mine_text(tmp_path, text, name, **options)


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
@pytest.mark.parametrize("first", [[4, 4, 6, 5], [4.0, 4.0, 6.0, 5.0]])
def test_a_frame_padded_with_nan(frame, first):
    nan = float("nan")
    result = sqlminer.mine(
        frame({"Item1": first, "Item2": [5.0, 5.0, nan, 6.0], "Item3": [6.0, nan, nan, nan]})
    )
    assert (result.baskets, items_of(result)) == counts(NUMBERS)


@pytest.mark.parametrize(
    ("options", "cell"),
    [({"quantity": "qty"}, "#VALUE! in the cell D4"), ({"value": "price"}, "#N/A in the cell E5")],
)
def test_an_error_cell_among_numbers_is_refused_with_its_place(tmp_path, options, cell):
    book = openpyxl.Workbook()
    for row in (
        [],
        ["order", "item", "qty", "price"],
        [1, "a", 1, 2],
        [1, "b", "#VALUE!", 2],
        [1, "#REF!", 1, "#N/A"],
    ):
        book.active.append([None, *row])
    book.save(tmp_path / "f.xlsx")
    assert sqlminer.mine(source=tmp_path / "f.xlsx").summary.audit == {"used": 2, "no_item": 1}
    with pytest.raises(InputError, match=cell):
        sqlminer.mine(source=tmp_path / "f.xlsx", **options)


def test_a_nan_quantity_is_a_missing_one():
    lines = pl.DataFrame({"order": [1, 1, 1], "item": list("abc"), "qty": [1.0, float("nan"), None]})
    assert sqlminer.mine(lines, quantity="qty").summary.audit == {"used": 1, "netted_out": 2}


def test_7_and_7_point_0_among_lines_are_named(tmp_path):
    assert "7 / 7.0" in mine_text(tmp_path, "order,item\n1,7\n2,7.0\n").warnings[0]


def test_a_table_that_is_named_like_a_file():
    connection = duckdb.connect()
    connection.execute("CREATE SCHEMA shop")
    assert sqlminer.mine(store(connection, ABC, "shop.basket"), source="shop.basket").baskets == 5


def test_rolling_up_to_two_columns(tmp_path):
    (tmp_path / "f.csv").write_text("order,item,kind,brand\n1,a,tea,X\n1,b,tea,Y\n2,c,tea,X\n2,d,,\n")
    run = ["--db", tmp_path / "shop.duckdb", "--source", tmp_path / "f.csv"]
    cli("run", *run, "--roll-up", "kind", "--roll-up", "brand")
    with duckdb.connect(str(run[1])) as connection:
        assert dict(connection.sql("SELECT item, count FROM mining.items").fetchall()) == {
            "tea|X": 2,
            "tea|Y": 1,
            "d": 1,
        }


@pytest.mark.parametrize(
    "days",
    [
        ("20251231", "20260301", "00000000"),
        ("31-Dec-2025", "01-Mar-2026", "NA"),
        ("12/31/25 8:26", "3/1/26 14:00", ""),
        ("2026-03-01 00:30:00 +0200", "2026-03-01T23:00:00Z", "0000-00-00 00:00:00"),
    ],
)
def test_times_as_people_write_them(tmp_path, days):
    text = "order,item,day\n1,a,{}\n2,b,{}\n3,c,{}\n".format(*days)
    assert items_of(mine_text(tmp_path, text, window="1d")) == {"b": 1}


def test_a_time_that_is_an_integer():
    lines = pl.DataFrame({"order": [1, 2, 3], "item": list("abc"), "date_key": [20251231, 20260301, 0]})
    assert items_of(sqlminer.mine(lines, time="date_key", window="1m")) == {"b": 1}


@pytest.mark.parametrize("layout", ["list", "onehot", "attributes"])
@pytest.mark.parametrize("as_frame", [False, True])
def test_a_wide_source_gives_what_its_lines_give(tmp_path, layout, as_frame):
    rng, names = random.Random(layout), [f"p{number}" for number in range(700)]
    baskets = [names, *(rng.sample(names, 3) for _ in range(9))]
    if layout == "list":
        frame = pd.DataFrame(baskets)
    elif layout == "onehot":
        frame = pd.DataFrame([[int(name in basket) for name in names] for basket in baskets], columns=names)
    else:
        frame = pd.DataFrame(
            [["v" if name in basket else None for name in names] for basket in baskets], columns=names
        )
        baskets = [[f"{name}=v" for name in basket] for basket in baskets]
    frame.to_csv(tmp_path / "f.csv")
    result = sqlminer.mine(
        source=frame if as_frame else tmp_path / "f.csv", layout=layout, min_count=1, max_length=1
    )
    assert (result.baskets, items_of(result)) == counts(baskets)


@pytest.mark.parametrize("seed", range(4))
def test_quantile_edges_are_those_of_a_sorted_list(seed):
    rng = random.Random(seed)
    values, bins = (
        sorted(rng.choice([0, rng.randrange(30)]) for _ in range(rng.randint(40, 90))),
        rng.randint(2, 6),
    )
    edges = sorted({values[len(values) * k // bins] for k in range(1, bins)} - {values[0]})
    edges = edges or [sorted(set(values))[1]]
    result = sqlminer.mine(pl.DataFrame({"x": values}), bins=bins, min_count=1)
    assert result.notes[-1] == f"Cut into bins: x at {' and '.join(map(str, edges))}."


def test_a_row_past_the_limit_is_refused(tmp_path):
    with pytest.raises(InputError, match="over 100,000 cells"):
        mine_text(tmp_path, "a,b\n" * 600 + "a," * 100_000 + "a\n", **LIST)
