"""Says how the results came about, without the ids of orders or customers."""

import os

from sqlminer.reading.columns import named_column
from sqlminer.results.stored import Stored

# Free SQL, which may single out an order or a customer.
_CONDITIONS = ("where", "basket_where", "query")
_PLACES = ("source", "catalog")


def source_name(stored: Stored) -> str:
    return "A query" if stored.options.reading.query else _file_name(stored.run["source"])


def origin_of(stored: Stored) -> list[tuple[str, list[tuple[str, str]]]]:
    """Tables of names and values, each with its heading."""
    run, audit = stored.run, stored.session.read(stored.table("audit"))
    return [
        (
            "The count",
            [
                ("Source", source_name(stored)),
                ("Worked out", f"{run['started_at']:%Y-%m-%d %H:%M} UTC, in {run['seconds']:.2f} s"),
                ("Baskets", f"{run['baskets']:,}"),
                (
                    "A rule needs",
                    f"{run['min_count']:,} baskets and {100 * run['min_confidence']:.4g}% confidence",
                ),
                ("Program", f"sqlminer {run['sqlminer_version']}"),
            ],
        ),
        (
            "What became of the order lines",
            [
                (row["reason"].replace("_", " "), f"{row['lines']:,}")
                for row in sorted(audit, key=lambda row: (-row["lines"], row["reason"]))
            ],
        ),
        ("Columns and settings", _settings(stored)),
    ]


def _settings(stored: Stored) -> list[tuple[str, str]]:
    reading = stored.options.reading
    id_columns = [name.casefold() for name in (*reading.basket, *named_column(reading.customer))]
    settings = []
    for name, value in (reading.as_dict() | stored.options.mining.as_dict()).items():
        text = ", ".join(value) if isinstance(value, tuple) else str(value)
        if name in _CONDITIONS and any(column in text.casefold() for column in id_columns):
            text = "not shown, since it may name orders or customers"
        settings.append((name.replace("_", " ").strip(), _file_name(text) if name in _PLACES else text))
    return settings


def _file_name(path: str) -> str:
    return path.rpartition(os.sep)[2]
