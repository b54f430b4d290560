"""Puts the report together: one HTML file with its data, styles and scripts inside."""

import base64
import gzip
import json
import math
import os
from dataclasses import dataclass
from decimal import Decimal
from importlib.resources import files
from typing import Any

from minijinja import Environment
from plotly.offline import get_plotlyjs

from sqlminer.files import whole_file
from sqlminer.options import flag
from sqlminer.output.findings import advice, findings
from sqlminer.output.inputs import inputs_of
from sqlminer.output.report_data import read_parts
from sqlminer.results.stored import Record, Stored

_PAGE = files("sqlminer.output") / "page"
_SCRIPTS = ("elements.js", "selection.js", "charts.js", "network.js", "findings.js", "explorer.js")
_NOT_ABOUT_THE_RESULT = ("threads", "memory_limit", "max_itemsets", "max_rules", "cross_sell", "sql_out")


@dataclass(frozen=True)
class Reported:
    """`rules` are those in the page, of `stored_rules` in the results."""

    out: str
    rules: int
    stored_rules: int
    bytes: int


def write_report(stored: Stored, out: str, title: str) -> Reported:
    with whole_file(out, inputs_of(stored)) as draft:
        parts, segments = read_parts(stored)
        options = stored.options
        told = [vars(part) | {"findings": findings(part), "advice": advice(part, options)} for part in parts]
        first = max(range(len(parts)), key=lambda number: (bool(parts[number].rules), parts[number].baskets))
        page = Environment(templates={"report.html": _read("report.html")}).render_template(
            "report.html",
            title=title,
            style=_read("report.css"),
            script="\n".join(map(_read, _SCRIPTS)),
            # Packed, the library takes 1.9 MB of the mail and not 4.7.
            plotly=base64.b64encode(gzip.compress(get_plotlyjs().encode(), 6, mtime=0)).decode(),
            data=_script_safe({"parts": told, "first": first}),
            first={name: told[first][name] for name in ("name", "findings", "advice")},
            segment_names=[part.name for part in parts] if segments else [],
            segments=segments,
            approximate=stored.run["approximate"],
            **_provenance(stored),
        )
        size = draft.write_bytes(page.encode())
    return Reported(out, sum(len(part.rules) for part in parts), stored.run["rules"], size)


def _read(name: str) -> str:
    return (_PAGE / name).read_text(encoding="utf-8")


def _provenance(stored: Stored) -> Record:
    run = stored.run
    audit, levels = (stored.session.read(stored.table(t)) for t in ("audit", "levels"))
    options = {name: value for name, value in stored.options.items() if name not in _NOT_ABOUT_THE_RESULT}
    return {
        "source": run["source"].rpartition(os.sep)[2],
        "day": f"{run['started_at']:%Y-%m-%d}",
        "facts": [
            ("Source", run["source"]),
            ("Mined", f"{run['started_at']:%Y-%m-%d %H:%M} UTC, in {run['seconds']:.2f} s"),
            ("Orders", f"{run['baskets']:,}"),
            ("Minimum", f"{run['min_count']:,} orders, {100 * run['min_confidence']:.4g}% confidence"),
            ("Found", f"{run['itemsets']:,} itemsets, {run['rules']:,} rules"),
            ("Program", f"sqlminer {run['sqlminer_version']}, {run['strategy']}"),
        ],
        "options": [
            (flag(name), ", ".join(value) if isinstance(value, list) else str(value))
            for name, value in options.items()
        ],
        "audit": [
            (row["reason"].replace("_", " "), f"{row['lines']:,}")
            for row in sorted(audit, key=lambda row: (-row["lines"], row["reason"]))
        ],
        "levels": [
            [f"{row[name] or 0:,}" for name in ("size", "candidates", "pruned", "frequent")]
            for row in sorted(levels, key=lambda row: row["size"])
        ],
    }


def _script_safe(data: Record) -> str:
    """JSON that cannot end its script element, whatever the names hold."""
    text = json.dumps(_plain(data), separators=(",", ":"), ensure_ascii=False, default=str)
    return text.replace("<", "\\u003c")


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _plain(member) for key, member in value.items()}
    if isinstance(value, list):
        return [_plain(member) for member in value]
    if isinstance(value, float | Decimal):
        return float(f"{value:.12g}") if math.isfinite(value) else None
    return value
