"""Detection needs no database, its stored options give the same plan again, and some hold for other data."""

import json
import subprocess
import sys

import duckdb
import pytest
from support import shop_file
from test_layouts import CASES, FORMS

import sqlminer
from sqlminer.engines import open_engine
from sqlminer.options import ReadingOptions
from sqlminer.reading import Plan, read_lines
from sqlminer.reading.detect import detect, may_be_lists, with_unique_ids
from sqlminer.reading.header import detect_head
from sqlminer.reading.plan import Attributes, Lists, OneHot, OrderLines
from sqlminer.reading.source import Preview
from sqlminer.session import Session


def preview(**columns):
    return Preview("rows", dict.fromkeys(columns, "VARCHAR"), columns)


def test_the_header_is_found_below_titles():
    head = detect_head(["Sales, May\n", "\n", "order;sku\n", "1;a\n"], ReadingOptions())
    assert (head.separator, head.names, head.skip, head.rows) == (";", ["order", "sku"], 3, [["1", "a"]])


@pytest.mark.parametrize(
    ("source", "given", "layout"),
    [
        (preview(day=[], Order=[], SKU=[]), {}, OrderLines(("Order",), ("SKU",))),
        (
            preview(id=["1", "2"], items=["a;b", "b"]),
            {},
            Lists(("id",), ("items",), separator=";", item_column="items"),
        ),
        (
            preview(**{"i=a": ["x", "", "x"], "i=b": ["x", "x", ""]}),
            {},
            OneHot((), ("i=a", "i=b"), item_names=("a", "b"), keeps_blank_rows=False),
        ),
        (preview(case_id=["1", "2"], age=["7", "7"]), {"bins": 2}, Attributes(("case_id",), ("age",))),
    ],
)
def test_a_layout_is_detected_from_first_rows_alone(source, given, layout):
    assert detect(source, ReadingOptions.checked(given)).layout == layout


def test_order_lines_become_lists_only_if_no_id_repeats():
    source, options = preview(order=["1", "2"], item=["a,b", "b,a"]), ReadingOptions()
    plan = detect(source, options)
    assert (plan.options.layout, may_be_lists(source, plan)) == ("transaction", True)
    assert with_unique_ids(source, options, plan).options.layout == "list"


FILES = {name: ("f.csv", text, {}) for name, text in FORMS.items()} | {
    "order lines": ("f.csv", "Sales\n\nOrder;SKU\n1;a\n1;b\n", {}),
    "composite key": ("f.csv", "shop,no,sku\n1,1,a\n", {"basket": ["SHOP", "no"]}),
    "a customer": ("f.csv", "order,sku,user_id\n1,a,7\n", {}),
    "FIMI": ("f.dat", "1 2 3\n2 3\n", {}),
    "JSON lists": ("f.jsonl", '{"id": 1, "items": ["a", "b"]}\n', {}),
    "attributes": ("f.csv", CASES, {"layout": "attributes"}),
    "attributes at edges": ("f.csv", CASES, {"bins": 0, "edges": "age=20"}),
}


def plan_of(options):
    with open_engine(duckdb.connect(), "read") as engine, Session(engine) as session:
        return read_lines(session, ReadingOptions.checked(options), "mining").plan


@pytest.mark.parametrize("form", FILES)
def test_the_stored_options_give_the_same_plan(tmp_path, form):
    name, text, options = FILES[form]
    (tmp_path / name).write_text(text, encoding="utf-8")
    plan = plan_of({"source": tmp_path / name, **options})
    again = plan_of(json.loads(json.dumps(plan.options.as_dict())))
    assert plan.layout.items
    assert (again.layout, again.options.as_dict()) == (plan.layout, plan.options.as_dict())


def test_what_carries_over_to_other_data():
    always = {"catalog": "articles", "by": "store", "exclude": ("Freight",)}
    columns = {"basket": ("order",), "item": ("sku",), "quantity": "qty", "label": "name", "customer": "qty"}
    of_the_file = {"source": "a.csv", "layout": "transaction", "separator": ";", "time": "qty"}
    plan = Plan(ReadingOptions(**always, **columns, **of_the_file, where="qty > 0"))
    assert plan.carried_over(["ORDER", "sku", "qty", "name"], False) == always | columns
    assert plan.carried_over(["cart", "item"], True) == always | {"where": "qty > 0"}
    assert plan.carried_over(["cart", "item"], False, catalog_columns=["name"]) == always | {"label": "name"}


@pytest.mark.parametrize(("catalog", "baskets"), [(None, 3), ("articles", 2)])
def test_other_data_needs_no_label_column(catalog, baskets):
    connection = duckdb.connect()
    connection.execute(
        """CREATE TABLE articles AS FROM (VALUES ('a', 'Tea'), ('b', 'Jam'), ('f', 'Freight')) v(sku, name);
           CREATE TABLE may AS SELECT 1 AS order_id, * FROM articles;
           CREATE TABLE june AS FROM (VALUES (1, 'a'), (1, 'b'), (2, 'a'), (3, 'f')) v(order_id, sku)"""
    )
    sqlminer.mine(connection, source="may", catalog=catalog, label="name", exclude="Freight", min_count=1)
    evaluation = sqlminer.evaluate(connection, "june")
    assert (evaluation.baskets, evaluation.warnings) == (baskets, [])


@pytest.mark.parametrize(
    ("columns", "given", "customer"),
    [
        *(
            (f"order sku {name}", {}, name)
            for name in ("CustomerID", "household_id", "Kundennummer", "KUNNR")
        ),
        ("order sku customer_id user_id", {}, None),
        ("order sku customer_name", {}, None),
        ("user_id sku", {"basket": "user_id"}, None),
        ("order client", {"item": "client"}, None),
        ("Member_number day sku", {"basket": ["Member_number", "day"]}, "Member_number"),
        ("order sku customer", {"customer": "none"}, "none"),
        ("order sku customer Payer", {"customer": "payer"}, "Payer"),
    ],
)
def test_the_customer_is_recognised_if_one_column_fits(columns, given, customer):
    plan = detect(preview(**dict.fromkeys(columns.split(), ())), ReadingOptions.checked(given))
    assert plan.options.customer == customer
    assert plan.notes == ((f"The customer is {customer}.",) if customer and "customer" not in given else ())


def lines_of(connection=None, **options):
    with open_engine(connection or duckdb.connect(), "read") as engine, Session(engine) as session:
        lines = read_lines(session, ReadingOptions.checked(options), "mining")
        rows = session.read(lines.relation)
        assert lines.has_customers == ("customer" in rows[0])
        return {(row["item"], row.get("customer")) for row in rows}


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("order,sku,Kunde\n1,a,Ann\n1,b,Ann\n2,b,\n", {}),
        ("order,sku,Kunde,qty\n1,a,Ann,1\n1,b,Ann,1\n2,b,,1\n2,a,,0\n", {"quantity": "qty", "by": "qty"}),
        ("order,item,Kunde\n1,a|b,Ann\n2,b,\n", {"customer": "kunde"}),
        ("Kunde,order,a,b\nAnn,1,1,1\n,2,0,1\n", {"customer": "Kunde"}),
        ("order,Kunde,a,b\n1,Ann,1,1\n2,,0,1\n", {"customer": "Kunde"}),
    ],
)
def test_lines_name_their_customer(tmp_path, text, options):
    (tmp_path / "f.csv").write_text(text)
    assert lines_of(source=tmp_path / "f.csv", **options) == {("a", "Ann"), ("b", "Ann"), ("b", None)}


def test_a_customer_among_attributes_is_an_item_unless_given():
    connection = duckdb.connect()
    connection.execute(
        "CREATE TABLE t AS FROM (VALUES ('Ann', 'N'), ('', 'N'), ('Ann', 'N')) v(customer, store)"
    )
    assert lines_of(connection, layout="attributes") == {("customer=Ann", None), ("store=N", None)}
    assert lines_of(connection, layout="attributes", customer="customer") == {
        ("store=N", "Ann"),
        ("store=N", None),
    }
    for wrong in ({"customer": "payer"}, {"customer": "store", "item": "store"}):
        with pytest.raises(sqlminer.InputError, match="--customer"):
            lines_of(connection, layout="attributes", **wrong)


def test_reading_again_needs_no_customer_column():
    connection = duckdb.connect()
    connection.execute(
        """CREATE TABLE may AS FROM (VALUES (1, 'a', 7), (1, 'b', 7)) v(order_id, sku, household_id);
           CREATE TABLE june AS SELECT order_id, sku FROM may"""
    )
    assert sqlminer.mine(connection, source="may", min_count=1).summary.notes == [
        "The customer is household_id."
    ]
    assert sqlminer.evaluate(connection, "june").baskets == 1
    connection.execute("ALTER TABLE may DROP household_id")
    assert sqlminer.evaluate(connection, where="true").baskets == 1


def test_a_plain_run_does_not_load_the_readers_of_files(tmp_path):
    readers = {f"sqlminer.reading.{name}" for name in ("header", "text_files", "workbooks")}
    script = f"import sqlminer, sys; sqlminer.mine(sys.argv[1]); print({readers} & set(sys.modules))"
    command = [sys.executable, "-c", script, shop_file(tmp_path / "shop.duckdb", ["ab"])]
    assert subprocess.run(command, capture_output=True, text=True).stdout == "set()\n"
