"""Files as people save them give the result of a clean one, or an error that names the cause."""

import csv
import gzip
import json
import random
import unicodedata

import duckdb
import openpyxl
import oracle
import pytest
from support import SAMPLES, itemsets_of

import sqlminer
from sqlminer import InputError

CLEAN = "order,item,qty\n1,Müsli,2\n1,Öl 5€,1\n2,Müsli,1\n2,Öl 5€,1\n3,Müsli,1\n"
EXPECTED = oracle.itemsets([["Müsli", "Öl 5€"]] * 2 + [["Müsli"]])


@pytest.fixture
def read(tmp_path):
    def mine(content, name="lines.csv", **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return sqlminer.mine(source=path, **{"min_count": 1} | options)

    return mine


SAVED = {
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "BOM and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "mixed line ends": CLEAN.replace("\n", "\r\n", 2),
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "titles": 'Sales, "May",\n\nExported:,today,\n' + CLEAN,
    "a rule below the header": CLEAN.replace("qty\n", "qty\n-----,----,---\n"),
    "a repeated header": CLEAN.replace("\n2", "\norder,item,qty\n2", 1),
    "blank rows": CLEAN.replace("\n2", "\n\n,,\n2") + ",,\n\n",
    "upper-case header": CLEAN.replace("order,item", "ORDER,Item"),
    "padding": CLEAN.replace(",", " , "),
    "decomposed": CLEAN.replace("Müsli", unicodedata.normalize("NFD", "Müsli"), 1),
    "hash in front": CLEAN.replace("\n1", "\n#1").replace("\n2", "\n#2"),
    "subtotals": CLEAN.replace("\n2", "\n1 Total,,3\n2", 1) + "Grand Total,,6\n",
}


@pytest.mark.parametrize("form", SAVED)
def test_a_file_as_it_was_saved(read, form):
    result = read(SAVED[form])
    assert (result.summary.baskets, itemsets_of(result)) == (3, EXPECTED)


def test_a_totals_row_is_named_and_audited(read):
    summary = read(CLEAN + "Summe,2,6\n").summary
    assert (summary.baskets, summary.audit) == (3, {"used": 5, "totals": 1})
    assert "Summe" in summary.warnings[0]
    assert read("order,item\nTotal,a\nTotal,b\nTotal Energies,a\n").summary.baskets == 2


def test_ids_on_first_lines_only_are_pointed_out(read):
    assert "2 of 4 lines have no basket id" in read("order,item\n1,a\n,b\n2,a\n,c\n").summary.warnings[0]


def test_other_formats(read, tmp_path):
    rows = list(csv.DictReader(CLEAN.splitlines()))
    assert itemsets_of(read(gzip.compress(CLEAN.encode()), "lines.csv.gz")) == EXPECTED
    assert itemsets_of(read("\n".join(map(json.dumps, rows)), "lines.jsonl")) == EXPECTED
    with pytest.raises(InputError, match="no JSON objects"):
        read('["a", "b"]\n', "bare.jsonl")
    duckdb.read_json(str(tmp_path / "lines.jsonl")).write_parquet(str(tmp_path / "lines.parquet"))
    assert itemsets_of(sqlminer.mine(source=tmp_path / "lines.parquet", min_count=1)) == EXPECTED


def test_a_workbook(tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "sales.xlsx"
    book.active.append(["Read me first"])
    sheet = book.create_sheet("Lines")
    for row in [
        ["Sales"],
        [],
        ["Order", "SKU"],
        [1, "007"],
        [1, 7],
        [2, "007"],
        [2, 4006381333931],
        ["Total"],
    ]:
        sheet.append(row)
    book.save(path)
    expected = oracle.itemsets([["007", "7"], ["007", "4006381333931"]])
    for sheet in (None, "lines"):
        result = sqlminer.mine(source=path, sheet=sheet, min_count=1)
        assert (result.summary.baskets, itemsets_of(result)) == (2, expected)
    with pytest.raises(InputError, match=r"no sheet Line\b.*Lines"):
        sqlminer.mine(source=path, sheet="Line")


def test_a_glob_of_daily_files(tmp_path):
    (tmp_path / "day1.csv").write_text("order,item\n1,a\n1,b\n")
    (tmp_path / "day2.csv").write_text("Item;Order\na;2\n")
    assert itemsets_of(sqlminer.mine(source=tmp_path / "day*.csv", min_count=1)) == oracle.itemsets(
        ["ab", "a"]
    )
    (tmp_path / "day3.csv").write_text("order,sku\n3,a\n")
    with pytest.raises(InputError, match=r"day3\.csv"):
        sqlminer.mine(source=tmp_path / "day*.csv")


def test_keys_stay_text_even_after_many_plain_rows(read):
    plain = "".join(f"{number},1\n" for number in range(30_000))
    found = itemsets_of(read(f'order,item\n{plain}a,007\na,7\nb,007\nc,1.10\nd,1.1\ne,NA\nf,"x,y"\n'))
    assert found == oracle.itemsets(
        [["007", "7"], ["007"], ["1.10"], ["1.1"], ["NA"], ["x,y"], *"1" * 30_000]
    )


def test_encodings(read):
    assert itemsets_of(read(CLEAN.encode("cp1252"), encoding="cp1252")) == EXPECTED
    assert itemsets_of(read(CLEAN.encode("utf-16"), encoding="utf-16")) == EXPECTED
    late = "order,item\n" + "1,a\n" * 9000 + "2,Müsli\n"
    for content in (CLEAN.encode("cp1252"), CLEAN.encode("utf-16"), late.encode("cp1252")):
        with pytest.raises(InputError, match="--encoding"):
            read(content)


@pytest.mark.parametrize("bad", ["9,a,1,extra", "9", '9,"a,1', '9,"a"b,1'])
@pytest.mark.parametrize("before", [0, 3000])
def test_a_malformed_row_is_an_error_with_its_line(read, bad, before):
    with pytest.raises(InputError, match=f"line {7 + before}"):
        read(CLEAN + "4,a,1\n" * before + bad + "\n5,b,1\n")


@pytest.mark.parametrize(
    "amounts",
    [
        ("1234.5", "-2"),
        ("1.234,50", "2,00-"),
        ("1,234.50", "(2.00)"),
        ("1 234,5 €", "-2 €"),
        ("1'234.50", "2-"),
    ],
)
def test_numbers_as_people_write_them(read, amounts):
    content = "order;item;amount\n1;a;{}\n1;b;1\n1;b;{}\n1;c;1\n".format(*amounts)
    result = read(content, quantity="amount", value="amount")
    assert itemsets_of(result) == oracle.itemsets(["ac"])
    assert result.table("rule_measures").select("value").fetchall() == [(1235.5,)] * 2


def test_an_ambiguous_number_asks_for_the_mark(read):
    content = "order;item;qty\n1;a;1.234\n1;a;-2\n"
    with pytest.raises(InputError, match="--decimal"):
        read(content, quantity="qty")
    assert read(content, quantity="qty", decimal=",").summary.audit == {"used": 2}
    assert read(content + "2;a;1\n", quantity="qty", decimal=".").summary.audit["netted_out"] == 2
    with pytest.raises(InputError, match="'two'"):
        read(content + "2;a;two\n", quantity="qty")


def test_items_that_differ_in_case_stay_apart_and_are_named(read):
    result = read("order,item\n1,Milk\n2,milk\n")
    assert len(itemsets_of(result)) == 2
    assert "Milk / milk" in result.summary.warnings[0]


ODD = [
    "a'b",
    'q"q',
    "x,y",
    "s;t",
    "$1",
    "{{ x }}",
    "--",
    "100%",
    "a\\b",
    "é",
    "日本",
    "a b",
    "[z]",
    "*",
    "#h",
    "a\nb",
]


@pytest.mark.parametrize("seed", range(6))
def test_odd_names_of_files_columns_and_items(tmp_path, seed):
    rng = random.Random(seed)
    baskets = [rng.sample(ODD, rng.randint(1, 4)) for _ in range(12)]
    basket, item, label = rng.sample(ODD, 3)
    path = tmp_path / f"{rng.choice(['s[1]', 'it' + chr(39) + 's', 'a b', 'ü=1', '{x}', '$1'])}.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        lines = [(name, number, name) for number, names in enumerate(baskets) for name in names]
        csv.writer(file, delimiter=rng.choice(",;\t")).writerows([(item, basket, label), *lines])
    result = sqlminer.mine(source=path, basket=basket, item=item, label=label, min_count=1, max_length=2)
    assert itemsets_of(result) == oracle.itemsets(baskets, max_length=2)


@pytest.mark.parametrize("seed", range(8))
def test_damaged_files_are_read_or_refused_as_bad_input(tmp_path, seed):
    rng, outcomes = random.Random(seed), []
    originals = [path.read_bytes() for path in sorted(SAMPLES.glob("windel*.csv"))]
    for _ in range(8):
        content = bytearray(rng.choice([*originals, b'{"order": 1, "items": ["a"]}\n' * 3]))
        for _ in range(rng.randint(1, 6)):
            place = rng.randrange(len(content) + 1)
            content[place : place + rng.choice([0, 1, 30])] = bytes([rng.choice(b"\",;\n\r\0{}[' \xff1")])
        path = tmp_path / rng.choice(["f.csv"] * 6 + ["f.dat", "f.jsonl", "f.xlsx", "f.parquet", "f.csv.gz"])
        path.write_bytes(content)
        layout = rng.choice([None, None, "list", "onehot", "attributes"])
        try:
            outcomes.append(sqlminer.profile(source=path, layout=layout).baskets <= len(content.splitlines()))
        except InputError as error:
            outcomes.append(path.name in str(error) or "--" in str(error))
    assert all(outcomes)


@pytest.mark.parametrize(
    ("name", "support", "confidence", "expected"),
    [
        ("Market_Basket_Optimisation.csv", 0.01, 0.3, (7501, 257, 63)),
        ("Market_Basket_Optimisation_padded.csv", 0.01, 0.3, (7501, 257, 63)),
        ("basket_analysis_truefalse.csv", 0.1, 0.5, (999, 169, 97)),
        ("pycaret_germany.csv", 0.05, 0.5, (603, 52, 24)),
        ("groceries_count_header_padded.csv", 0.001, 0.5, (9835, 13492, 5829)),
    ],
)
def test_public_files(public_data, name, support, confidence, expected):
    found = sqlminer.mine(source=public_data / "files" / name, min_support=support, min_confidence=confidence)
    assert (found.summary.baskets, found.summary.itemsets, found.summary.rules) == expected
