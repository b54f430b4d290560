"""The benchmark's data and thresholds."""

from dataclasses import dataclass
from pathlib import Path

import duckdb
from generator import generated


@dataclass(frozen=True)
class Workload:
    name: str
    kind: str
    data: str
    min_count: int
    all_consequents: bool = False

    @property
    def options(self) -> list[str]:
        return [
            "--min-count",
            str(self.min_count),
            *(() if self.all_consequents else ("--max-consequent", "1")),
        ]


def _copies(lines: str, copies: int) -> str:
    """Each basket several times under new ids, each copy with a random 85% of its lines."""
    return f"""SELECT basket * {copies} + copy AS basket, item
               FROM ({lines}), range({copies}) AS copies (copy)
               WHERE hash(basket, item, copy * 7919) % 100 < 85 ORDER BY 1"""


_RETAIL = "FROM 'baskets/retail.parquet'"
_JOURNEY = "SELECT basket_id AS basket, product_id AS item FROM 'order-lines/journey.parquet'"
_TYPES = """SELECT DISTINCT basket_id AS basket, product_type AS item
            FROM 'order-lines/journey.parquet' JOIN 'order-lines/journey_catalog.parquet' USING (product_id)
            WHERE product_type IS NOT NULL ORDER BY 1"""

# File names are relative to the folder of public data.
DATA = {
    **{
        name: f"FROM 'baskets/{name}.parquet'"
        for name in ("groceries", "retail", "T10I4D100K", "chess", "mushroom")
    },
    "journey": _JOURNEY,
    "journey-types": _TYPES,
    "journey-x20": _copies(_JOURNEY, 24),
    "journey-types-x10": _copies(_TYPES, 12),
    "online_retail": "SELECT InvoiceNo basket, StockCode item FROM 'order-lines/online_retail.parquet'",
    "retail-text": f"SELECT md5(basket::TEXT) AS basket, 'article no. ' || item AS item FROM ({_RETAIL})",
    "retail-shuffled": f"{_RETAIL} ORDER BY hash(basket, item)",
    "retail-repeats": f"{_RETAIL} UNION ALL {_RETAIL} WHERE hash(basket, item) % 3 = 0 ORDER BY basket",
    "generated-1M": generated(125_000),
    "generated-10M": generated(1_250_000),
    "generated-100M": generated(12_500_000),
}
HAS_REPEATS = {"online_retail", "retail-repeats"}

WORKLOADS = [
    Workload("groceries", "small", "groceries", 10),
    Workload("retail/89", "mid", "retail", 89),
    Workload("retail/9", "mid", "retail", 9),
    Workload("T10I4D100K", "mid", "T10I4D100K", 100),
    Workload("journey", "mid", "journey", 16),
    Workload("journey-types", "mid", "journey-types", 156),
    Workload("online_retail", "mid", "online_retail", 200),
    Workload("retail-text", "mid", "retail-text", 89),
    Workload("retail-shuffled", "mid", "retail-shuffled", 89),
    Workload("retail-repeats", "mid", "retail-repeats", 89),
    Workload("T10-all-consequents", "mid", "T10I4D100K", 100, all_consequents=True),
    Workload("generated-1M", "mid", "generated-1M", 63),
    Workload("chess", "dense", "chess", 2238),
    Workload("mushroom", "dense", "mushroom", 1625),
    Workload("generated-10M", "large", "generated-10M", 625),
    Workload("journey-types-x10", "large", "journey-types-x10", 1797),
    Workload("journey-x20", "large", "journey-x20", 1805),
    Workload("journey-x20/447", "low", "journey-x20", 447),  # over 10,000 frequent items
    Workload("journey-types/30", "low", "journey-types", 30),
    Workload("T10I4D100K/10", "low", "T10I4D100K", 10),
    Workload("journey-types-x10/400", "low", "journey-types-x10", 400),
    Workload("chess/1800", "low", "chess", 1800),
]
HUGE = Workload("generated-100M", "huge", "generated-100M", 6250)


def database(workload: Workload, cache: Path, public: Path | None) -> Path | None:
    """The workload's DuckDB file, made once. None if it needs public data and there is none."""
    path = cache / f"{workload.data}.duckdb"
    if not path.exists():
        if not public and not workload.data.startswith("generated"):
            return None
        making = path.with_suffix(".making")
        making.unlink(missing_ok=True)
        with duckdb.connect(str(making)) as connection:
            connection.execute("SET enable_progress_bar = false")
            connection.execute("SET file_search_path = $1", [str(public or "")])
            connection.execute(f"CREATE TABLE transactions AS {DATA[workload.data]}")
        making.rename(path)
    return path
