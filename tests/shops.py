"""Generated shops with a known truth, for the tests and the benchmark of the findings."""

import random
from itertools import accumulate

import duckdb
from support import SAMPLES


def independent_baskets(seed, count=20_000, items=500, mean_size=5):
    """Nothing goes together. A few items sell a lot, and a few baskets are large."""
    rng = random.Random(seed)
    names = [f"i{number}" for number in range(items)]
    popularity = list(accumulate(1 / (rank + 5) for rank in range(items)))
    sizes = (1 + int(rng.expovariate(1 / (mean_size - 0.5))) for _ in range(count))
    return [rng.choices(names, cum_weights=popularity, k=size) for size in sizes]


def plant(baskets, sets, times, seed):
    """Add each set to that many random baskets."""
    rng = random.Random(seed)
    for items in sets:
        for basket in rng.sample(baskets, times):
            basket += items
    return baskets


def shop_with_pairs_and_triples(seed, times=30):
    """20 pairs and 10 triples of ordinary items, each added to `times` of 20,000 baskets. Returns both."""
    items = [f"i{number}" for number in random.Random(seed).sample(range(20, 500), 70)]
    sets = [items[first : first + 2] for first in range(0, 40, 2)]
    sets += [items[first : first + 3] for first in range(40, 70, 3)]
    return plant(independent_baskets(seed), sets, times, seed), [frozenset(each) for each in sets]


def lines_of(connection, shop, public_data=None):
    """Store a shop's distinct lines as the table `original`."""
    if shop == "generated":
        baskets = independent_baskets(0, 4000, 300, 15)
        lines = [(number, item) for number, basket in enumerate(baskets) for item in basket]
        select, values = (
            "SELECT unnest($1) AS basket, unnest($2) AS item",
            list(map(list, zip(*lines, strict=True))),
        )
    elif shop == "sample shop":
        select, values = (
            "SELECT order_id AS basket, name AS item FROM read_csv($1)",
            [str(SAMPLES / "shop.csv")],
        )
    else:
        file, select = {
            "groceries": ("baskets/groceries.parquet", "basket, item"),
            "retail": ("baskets/retail.parquet", "basket, item"),
            "online_retail": ("order-lines/online_retail.parquet", "InvoiceNo AS basket, StockCode AS item"),
        }[shop]
        select, values = f"SELECT {select} FROM read_parquet($1)", [str(public_data / file)]
    connection.execute(f"CREATE TABLE original AS SELECT DISTINCT * FROM ({select})", values)
    return connection


def shuffles(shop, public_data=None, count=20):
    """Yields one connection, each time with the items dealt anew over the lines as `transactions`."""
    connection = lines_of(duckdb.connect(), shop, public_data)
    for seed in range(count):
        connection.execute(
            """CREATE OR REPLACE TABLE transactions AS
               SELECT basket, item
               FROM (SELECT basket, row_number() OVER (ORDER BY basket, item) AS place FROM original)
               JOIN (SELECT item, row_number() OVER (ORDER BY md5(concat($1, basket, '|', item))) AS place
                     FROM original) USING (place)""",
            [f"{seed}|"],
        )
        yield connection
