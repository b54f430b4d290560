"""Tables, queries and the order-line options, against plain Python."""

import random
import subprocess
import sys
from collections import Counter, defaultdict

import duckdb
import oracle
import pytest
from support import itemsets_of, random_baskets, shop_file, store

import sqlminer
from sqlminer import InputError


def table(rows, columns="basket_id, item", connection=None, name="transactions"):
    connection = connection or duckdb.connect()
    lists = ", ".join(f"unnest(${place})" for place in range(1, len(rows[0]) + 1))
    values = [list(column) for column in zip(*rows, strict=True)]
    connection.execute(f"CREATE TABLE {name} AS FROM (SELECT {lists}) given({columns})", values)
    return connection


def test_nulls_are_accounted_for():
    result = sqlminer.mine(
        table([(1, "a"), (1, "b"), (1, None), (2, "a"), (None, "b"), (3, "")]), min_count=1
    )
    assert (result.summary.baskets, itemsets_of(result)) == (3, oracle.itemsets(["ab", "a"]))
    assert result.summary.audit == {"used": 3, "no_item": 2, "no_basket": 1}


def test_composite_keys_never_collide():
    rows = [("1", "23", "a"), ("12", "3", "a"), ("x|", "y", "a"), ("x", "|y", "a"), ("x^", "|y", "a")]
    connection = table(rows, "store, receipt, item")
    assert sqlminer.mine(connection, basket=["store", "receipt"]).summary.baskets == 5
    assert (
        len(itemsets_of(sqlminer.mine(connection, basket="item", item=["store", "receipt"], min_count=1)))
        == 31
    )


@pytest.mark.parametrize("seed", range(5))
def test_filters_and_netting(seed):
    rng = random.Random(seed)
    rows = [
        (
            rng.choice([*range(20), None]),
            rng.choice([*"abcde", None]),
            rng.choice([1, 1, 2, 0, -1, None]),
            kind,
        )
        for kind in rng.choices(["sale", "sale", "sale", "quote", "web", None], k=200)
    ]
    chosen, net = {basket for basket, _, _, kind in rows if kind == "web"}, Counter()
    for basket, item, quantity, kind in rows:
        net[basket, item] += (quantity or 0) if kind not in ("quote", None) else 0
    audit, baskets = Counter(), defaultdict(set)
    for basket, item, quantity, kind in rows:
        reasons = {
            "no_basket": basket is None,
            "filtered": kind in ("quote", None),
            "basket_filtered": basket not in chosen,
            "excluded": item == "e",
            "netted_out": (net[basket, item] if item else quantity or 0) <= 0,
            "no_item": item is None,
            "used": True,
        }
        reason = next(reason for reason, holds in reasons.items() if holds)
        audit[reason] += 1
        if reason in ("used", "no_item"):
            baskets[basket] |= {item} - {None}
    result = sqlminer.mine(
        table(rows, "basket_id, item, qty, kind"),
        **{"where": "kind <> 'quote'", "basket_where": "kind = 'web'", "quantity": "QTY", "exclude": "e"},
        min_count=1,
    )
    assert (result.summary.audit, result.summary.baskets) == (audit, len(baskets))
    assert itemsets_of(result) == oracle.itemsets(baskets.values())


def test_quantities_are_netted_exactly_and_else_pointed_out():
    connection = table(
        [(1, "a", 0.1), (1, "a", 0.2), (1, "a", -0.3), (1, "b", 1.0)], "basket_id, item, menge"
    )
    assert itemsets_of(sqlminer.mine(connection, quantity="menge", min_count=1)) == oracle.itemsets(["b"])
    assert "--quantity menge" in sqlminer.mine(connection).summary.warnings[0]


def test_a_catalog_never_multiplies_or_drops_lines():
    connection = table([(1, "a", 5), (1, "b", 7)], "basket_id, item, price")
    table([("a", "Tee"), ("a", "Tea"), ("a", "Tea"), ("z", "Zest")], "code, name", connection, "articles")
    result = sqlminer.mine(connection, catalog="articles", label="name", value="price", min_count=1)
    assert dict(result.table("items").select("item, label").fetchall()) == {"a": "Tea", "b": "b"}
    assert result.table("rule_measures").select("value").fetchall() == [(12,)] * 2
    assert result.summary.audit == {"used": 2}
    assert "lacks 1 of the 2" in result.summary.warnings[0]


def test_roll_up_case():
    connection = table(
        [("a", "G"), ("b", "G"), ("c", "H")], "item, kind", store(duckdb.connect(), ["ab", "ac", "c"]), "c"
    )
    result = sqlminer.mine(connection, catalog="c", roll_up="kind", min_count=1)
    assert itemsets_of(result) == {frozenset("G"): 2, frozenset("H"): 2, frozenset("GH"): 1}


@pytest.mark.parametrize("seed", range(3))
def test_groups(seed):
    rng, baskets = random.Random(seed), [*random_baskets(seed, 30, "abcdef"), *"abcdef"]
    kinds = dict(zip(rng.sample("abcdef", 5), "GGHHI", strict=True))
    aisles = {"G": "X", "H": "X", "I": "Y"}
    catalog = [(item, kind, aisles[kind]) for item, kind in kinds.items()] * 2
    connection = table(catalog, "item, kind, aisle", store(duckdb.connect(), baskets), "catalog")
    rolled = sqlminer.mine(connection, catalog="catalog", roll_up="kind", min_count=2)
    assert itemsets_of(rolled) == oracle.itemsets(
        [[kinds.get(i, i) for i in basket] for basket in baskets], 2
    )
    chains = {item: {item, f"kind={kind}", f"aisle={aisle}"} for item, kind, aisle in catalog}
    widened = [{name for item in basket for name in chains.get(item, item)} for basket in baskets]
    expected = {
        itemset: count
        for itemset, count in oracle.itemsets(widened, 2).items()
        if all(len(itemset & chain) < 2 for chain in chains.values())
    }
    grouped = sqlminer.mine(connection, catalog="catalog", group=["kind", "aisle"], min_count=2)
    assert itemsets_of(grouped) == expected


def test_one_line_cannot_fill_two_places():
    catalog = [("a", "tea", "Acme"), ("b", "tea", "Best"), ("c", "jam", "Acme"), ("d", "egg", "Best")]
    options = {"catalog": "catalog", "group": ["kind", "brand"], "min_count": 1, "min_confidence": 0}
    connection = table(catalog, "item, kind, brand", store(duckdb.connect(), "abcdabcd"), "catalog")
    assert sqlminer.mine(connection, **options).summary.rules == 0
    store(connection, ["cd", "a", "b"])
    pairs = {
        itemset
        for itemset in itemsets_of(sqlminer.mine(connection, **options, force=True))
        if len(itemset) > 1
    }
    assert pairs == {
        frozenset((one, other))
        for one in ("c", "kind=jam", "brand=Acme")
        for other in ("d", "kind=egg", "brand=Best")
    }


@pytest.mark.parametrize(
    "item",
    ["DATE '2026-01-01' + item", "item / 4", "item::DECIMAL(9, 2)", "item = 1", "md5(item::TEXT)::UUID"],
)
def test_items_of_any_scalar_type(item):
    connection = store(duckdb.connect(), [[1, 2], [1]], item_type="INTEGER")
    connection.execute(f"CREATE VIEW v AS SELECT basket_id, {item} AS item FROM transactions")
    baskets = [
        items for (items,) in connection.execute("SELECT list(item) FROM v GROUP BY basket_id").fetchall()
    ]
    assert itemsets_of(sqlminer.mine(connection, source="v", min_count=1)) == oracle.itemsets(baskets)


def test_a_query_is_read_once():
    connection = duckdb.connect()
    connection.execute("CREATE SEQUENCE s")
    query = "SELECT nextval('s') AS basket, 'a' AS item FROM range(5); -- five lines"
    assert sqlminer.mine(connection, query=query, where="basket <= 5").summary.baskets == 5


@pytest.mark.parametrize(
    "options",
    [
        {"query": "SELECT 1 AS basket, 2 AS item; DROP TABLE transactions"},
        {"query": "DELETE FROM transactions RETURNING *"},
        {"query": "SELECT count AS basket, item FROM mining.items"},
        {"source": "mining.rule_items", "basket": "rule_id"},
        {"catalog": "mining.items"},
        {"where": "true; DROP TABLE transactions"},
        {"where": "true) OR (true"},
        {"where": "item"},
        {"where": "colour = 1"},
        {"by": "basket_id, item"},
        {"by": "count(*)"},
        {"value": "item"},
        {"quantity": "item"},
        {"label": "colour"},
        {"basket": "item", "item": "item"},
    ],
    ids=str,
)
def test_bad_options_are_refused_and_nothing_is_lost(options):
    connection = store(duckdb.connect(), ["ab"])
    sqlminer.mine(connection, min_count=1)
    with pytest.raises(InputError, match=f"--{next(iter(options))}"):
        sqlminer.mine(connection, **options)
    counts = "SELECT (SELECT count(*) FROM transactions), count(*) FROM mining.rules"
    assert connection.execute(counts).fetchall() == [(2, 2)]


@pytest.mark.slow
def test_any_expression_works_or_is_refused_as_bad_input():
    rng, connection = random.Random(0), store(duckdb.connect(), ["ab"])
    parts = [
        "item",
        "basket_id",
        "(",
        ")",
        ";",
        "--",
        "/*",
        "'",
        "=",
        "1",
        "'a'",
        ",",
        "SELECT",
        "$1",
        "?",
        "*",
        "IS NULL",
    ]
    for _ in range(150):
        try:
            where = " ".join(rng.choices(parts, k=rng.randint(1, 5)))
            assert sum(sqlminer.profile(connection, where=where).audit.values()) == 2
        except InputError as error:
            assert "--where" in str(error)


def test_a_plain_run_imports_no_parser(tmp_path):
    script = (
        "import sqlminer, sys; sqlminer.mine(sys.argv[1]); print({'sqlglot', 'fastexcel'} & set(sys.modules))"
    )
    command = [sys.executable, "-c", script, shop_file(tmp_path / "shop.duckdb", ["ab"])]
    assert subprocess.run(command, capture_output=True, text=True).stdout == "set()\n"


@pytest.mark.slow
def test_online_retail(public_data):
    summary = sqlminer.mine(
        source=public_data / "order-lines" / "online_retail.parquet",
        quantity="Quantity",
        exclude=["POST", "DOT"],
        min_support=0.01,
    ).summary
    assert (summary.baskets, summary.itemsets, summary.rules) == (20647, 1785, 779)
    assert sum(summary.audit.values()) == 541909
