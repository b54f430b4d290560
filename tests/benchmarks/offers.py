"""How often ten offers hold the article that was bought, for sqlminer and its peers. See docs/offers.md.

python tests/benchmarks/offers.py --data FOLDER
"""

import argparse
from pathlib import Path

import duckdb
import numpy as np
from implicit.als import AlternatingLeastSquares
from run import header, row
from scipy import sparse
from threadpoolctl import threadpool_limits

import sqlminer

OFFERS, TRIALS, NEIGHBOURS, EASE_ITEMS = 10, 6000, 100, 5000
# Each gives basket, item, day, customer. Where there are no days, the basket's number stands in.
SHOPS = {
    "online_retail": """SELECT InvoiceNo, StockCode, min(InvoiceDate), min(CustomerID)
                        FROM 'order-lines/online_retail.parquet' WHERE StockCode NOT IN ('POST', 'DOT')
                        GROUP BY ALL HAVING sum(Quantity) > 0""",
    "journey": """SELECT basket_id, product_id, transaction_timestamp, household_id
                  FROM 'order-lines/journey.parquet'""",
    "journey-types": """SELECT basket_id, product_type, transaction_timestamp, household_id
                        FROM 'order-lines/journey.parquet'
                        JOIN 'order-lines/journey_catalog.parquet' USING (product_id)
                        WHERE product_type IS NOT NULL""",
    **{
        name: f"SELECT basket, item, to_timestamp(basket), NULL FROM 'baskets/{name}.parquet'"
        for name in ("retail", "groceries", "T10I4D100K")
    },
}
SPLIT = f"""
    CREATE TABLE baskets AS
    SELECT basket, min(day) AS day, min(customer) AS customer, count(DISTINCT item) AS size,
           percent_rank() OVER (ORDER BY min(day)) > 0.85 AS is_held_out
    FROM lines GROUP BY basket;
    CREATE TABLE numbered AS
    SELECT DISTINCT basket, dense_rank() OVER (ORDER BY item) - 1 AS item FROM lines;
    CREATE TABLE earlier AS
    SELECT basket, item, day, customer FROM numbered JOIN baskets USING (basket) WHERE NOT is_held_out;
    -- The item at place 1 is hidden, and the one at place 2 is the single article.
    CREATE TABLE trials AS
    SELECT dense_rank() OVER (ORDER BY basket) - 1 AS basket, item, customer,
           row_number() OVER (PARTITION BY basket ORDER BY md5(concat(item, ' of ', basket))) AS place
    FROM numbered
    JOIN (FROM baskets WHERE is_held_out AND size > 1 ORDER BY md5(concat('trial ', basket)) LIMIT {TRIALS})
        USING (basket)"""
SHOWN = {"cart": "place > 1", "article": "place = 2"}


def our_hits(db, shown, customer):
    db.execute(f"CREATE OR REPLACE TABLE carts AS FROM trials WHERE {shown}")
    sqlminer.recommend_carts(db, "carts", customer=customer, limit=OFFERS)
    return db.sql(
        """SELECT count(rank) / count(*) FROM trials LEFT JOIN mining.recommendations USING (basket, item)
           WHERE place = 1"""
    ).fetchall()[0][0]


def matrix(db, select, items):
    rows, columns = db.sql(select).fetchnumpy().values()
    return sparse.csr_matrix((np.ones(len(rows), "float32"), (rows, columns)), (rows.max() + 1, items))


def nearest(weights, neighbours=NEIGHBOURS):
    """The highest few of each row."""
    entries = sparse.coo_matrix(weights)
    order = np.lexsort((-entries.data, entries.row))
    rows = entries.row[order]
    kept = order[np.arange(len(rows)) - np.searchsorted(rows, rows) < neighbours]
    return sparse.csr_matrix((entries.data[kept], (entries.row[kept], entries.col[kept])), entries.shape)


def peers(baskets):
    """Each maps a matrix of carts to the scores of all items."""
    counts = baskets.sum(axis=0).A1
    gram = (baskets.T @ baskets).tocsr()
    pairs = gram - sparse.diags(gram.diagonal())
    scale = sparse.diags(1 / np.sqrt(counts.clip(1)))
    cosine = nearest(scale @ pairs @ scale)
    confidence = nearest(sparse.diags(1 / (counts + 20)) @ pairs)

    common = np.argsort(-counts)[:EASE_ITEMS]
    precision = np.linalg.inv(gram[common][:, common].toarray() + 300 * np.identity(len(common), "float32"))
    ease_weights = -precision / precision.diagonal()

    def ease(carts):
        scores = np.zeros(carts.shape, "float32")
        scores[:, common] = carts[:, common] @ ease_weights
        return scores

    def als(factors, alpha):
        with threadpool_limits(1, "blas"):
            model = AlternatingLeastSquares(
                factors, regularization=10, alpha=alpha, iterations=10, random_state=0
            )
            model.fit(baskets, show_progress=False)

        def score(carts):
            with threadpool_limits(1, "blas"):
                return model.recalculate_user(np.arange(carts.shape[0]), carts) @ model.item_factors.T

        return score

    def summed(*variants):
        return [lambda carts, weights=weights: (carts @ weights).toarray() for weights in variants]

    return {
        "best sellers": [lambda carts: np.zeros(carts.shape)],
        "cosine": summed(cosine, cosine.power(4)),
        "confidence": summed(confidence, confidence.power(4)),
        "EASE": [ease],
        "ALS": [als(128, 10), als(8, 3)],
    }, counts


def their_hits(score, counts, carts, hidden):
    hits = 0
    for first in range(0, len(hidden), 500):
        some, wanted = carts[first : first + 500], hidden[first : first + 500]
        scores = score(some) + 1e-18 * counts  # best sellers break ties
        scores[some.nonzero()] = -np.inf
        hits += ((scores >= scores[np.arange(len(wanted)), wanted, None]).sum(axis=1) <= OFFERS).sum()
    return hits / len(hidden)


def measure(name, data):
    db = duckdb.connect()
    db.execute("SET enable_progress_bar = false")
    db.execute("SET file_search_path = $1", [str(data)])
    db.execute(f"CREATE TABLE lines AS FROM ({SHOPS[name]}) AS shop (basket, item, day, customer); {SPLIT}")
    ((items, has_customers),) = db.sql(
        "SELECT count(DISTINCT item), count(customer) > 0 FROM lines"
    ).fetchall()
    sqlminer.mine(db, source="earlier")
    known = f"{100 * our_hits(db, SHOWN['cart'], 'customer'):.1f}" if has_customers else ""
    results = [[our_hits(db, shown, "none") for shown in SHOWN.values()]]

    scorers, counts = peers(
        matrix(db, "SELECT dense_rank() OVER (ORDER BY basket) - 1, item FROM earlier", items)
    )
    hidden = db.sql("SELECT item FROM trials WHERE place = 1 ORDER BY basket").fetchnumpy()["item"]
    tasks = [matrix(db, f"SELECT basket, item FROM trials WHERE {shown}", items) for shown in SHOWN.values()]
    for variants in scorers.values():
        results.append([max(their_hits(each, counts, carts, hidden) for each in variants) for carts in tasks])
    row(name, known, *(" / ".join(f"{100 * share:.1f}" for share in shares) for shares in results))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of public data")
    parser.add_argument("--only", nargs="+", choices=SHOPS, default=SHOPS)
    given = parser.parse_args()
    header("shop", "knowing the customer", "sqlminer", "best sellers", "cosine", "confidence", "EASE", "ALS")
    for shop in given.only:
        measure(shop, given.data)
