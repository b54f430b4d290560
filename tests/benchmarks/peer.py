"""Another miner doing the whole job: from the table `transactions` to a table of rules in the same file.

    peer.py NAME DB MIN_COUNT [--repeats] [--all-consequents]

It gets every advantage: DuckDB drops the rare items and codes the rest, the lists arrive through Arrow,
the garbage collector is off, and it stores only codes, without labels or further measures.
"""

import gc
import sys

CONFIDENCE = 0.5
SLACK = 1e-12  # they compare floats


class WithoutPandas:
    """pyarrow would import pandas, which two of the peers have no use for."""

    def find_spec(self, name, *_):
        if name == "pandas":
            raise ModuleNotFoundError(name)


def as_lists(baskets):
    items, bounds = baskets.values.to_numpy().tolist(), baskets.offsets.to_numpy().tolist()
    return [items[bounds[index] : bounds[index + 1]] for index in range(len(baskets))]


def of_frame(frame, longest):
    frame = frame[frame["consequents"].map(len) <= longest]
    sides = {
        side: [list(map(int, items)) for items in frame[side]] for side in ("antecedents", "consequents")
    }
    return sides | {"confidence": frame["confidence"].to_numpy()}


def pyfim(baskets, min_count, algorithm):
    import fim

    mine = getattr(fim, algorithm)
    rules = mine(
        as_lists(baskets), target="r", supp=-min_count, conf=100 * CONFIDENCE, zmin=2, report="ac", mode="o"
    )
    return dict(
        zip(("consequent", "antecedent", "count", "confidence"), zip(*rules, strict=True), strict=False)
    )


def rusket(baskets, support, longest):
    import numpy
    import rusket

    items, lengths = baskets.values.to_numpy(), numpy.diff(baskets.offsets.to_numpy())
    miner = rusket.FPMiner(n_items=int(items.max()) + 1)
    miner.add_chunk(numpy.arange(len(baskets), dtype="int64").repeat(lengths), items.copy())
    rules = rusket.association_rules(miner.mine(support), len(baskets), min_threshold=CONFIDENCE - SLACK)
    return of_frame(rules, longest)


def mlxtend(baskets, support, longest):
    import numpy
    import pandas
    from mlxtend import frequent_patterns
    from scipy import sparse

    items = baskets.values.to_numpy()
    one_hot = sparse.csr_matrix((numpy.full(len(items), True), items, baskets.offsets.to_numpy()))
    itemsets = frequent_patterns.fpgrowth(pandas.DataFrame.sparse.from_spmatrix(one_hot), support)
    return of_frame(frequent_patterns.association_rules(itemsets, min_threshold=CONFIDENCE - SLACK), longest)


def efficient_apriori(baskets, support, longest):
    import efficient_apriori

    _, rules = efficient_apriori.apriori(as_lists(baskets), support, CONFIDENCE, max_length=100)
    rows = [(rule.lhs, rule.rhs, rule.confidence) for rule in rules if len(rule.rhs) <= longest]
    return dict(zip(("antecedent", "consequent", "confidence"), zip(*rows, strict=True), strict=False))


def main(name, db, min_count, *flags):
    gc.disable()
    if name not in ("rusket", "mlxtend"):
        sys.meta_path.insert(0, WithoutPandas())
    import duckdb
    import pyarrow

    min_count, connection = int(min_count), duckdb.connect(db)
    connection.execute("SET enable_progress_bar = false")
    ((total,),) = connection.execute("SELECT count(DISTINCT basket) FROM transactions").fetchall()
    connection.execute(
        f"""CREATE TEMP TABLE codes AS SELECT item, (row_number() OVER () - 1)::INTEGER AS code
            FROM transactions GROUP BY item HAVING count(*) >= {min_count}"""
    )
    # pyfim and efficient-apriori ignore repeats by themselves.
    gathered = (
        "list_distinct(list(code))"
        if "--repeats" in flags and name in ("rusket", "mlxtend")
        else "list(code)"
    )
    query = f"SELECT {gathered} FROM transactions JOIN codes USING (item) GROUP BY basket"
    baskets = pyarrow.table(connection.sql(query)).column(0).combine_chunks()
    if name.startswith("pyfim-"):
        columns = pyfim(baskets, min_count, name.removeprefix("pyfim-"))
    else:
        mine = {"rusket": rusket, "mlxtend": mlxtend, "efficient-apriori": efficient_apriori}[name]
        columns = mine(baskets, (min_count - 0.5) / len(baskets), 100 if "--all-consequents" in flags else 1)
    rules = pyarrow.table(columns or {"confidence": pyarrow.array([], "double")})
    connection.execute(f"CREATE OR REPLACE TABLE peer_rules AS SELECT *, {total} AS baskets FROM rules")
    connection.close()
    print(f'{{"rules": {len(rules)}}}')


if __name__ == "__main__":
    main(*sys.argv[1:])
