"""`sqlminer profile`."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from sqlminer.api import profile as api
from sqlminer.cli.parameters import Json, OptionalDb, require_data, with_options
from sqlminer.cli.terminal import Column, audit_text, show, show_facts, show_json, show_table, warn
from sqlminer.names import listing
from sqlminer.options import Options

_COLUMNS: Sequence[Column] = (
    ("support %", "percent", ".4g"),
    ("min count", "min_count", ",d"),
    ("frequent items", "items", ",d"),
    ("frequent pairs", "pairs", ",d"),
)


@with_options(names=api.PROFILE_OPTIONS)
def profile(db: OptionalDb = None, json: Json = False, **given: Any) -> None:
    """Size a job before running it.

    \b
    Examples:
      sqlminer profile --db shop.duckdb
      sqlminer profile --source orders.csv --min-support 0.01%
    """
    require_data(db, Options.read(given))
    found = api.profile(db, **given)
    warn(found.warnings)
    if json:
        show_json(asdict(found))
        return
    everywhere = [f"{label} ({share:.0%})" for label, share in found.near_universal.items()]
    show_facts(
        ("Source", found.source),
        *(("", note) for note in found.notes),
        ("Lines", audit_text(found.audit)),
        ("Baskets", f"{found.baskets:,}"),
        ("Items", f"{found.items:,}"),
        (
            "Per basket",
            ", ".join(f"{name} {round(n, 1):,}" for name, n in found.basket_lengths.items()) or "none",
        ),
        ("Nearly everywhere", listing(everywhere) or "no item"),
    )
    if found.thresholds:
        show("")
        show_table([row | {"percent": 100 * row["support"]} for row in found.thresholds], _COLUMNS)
