"""Puts the page together."""

import base64
import gzip
import json
import math
import os
from decimal import Decimal
from importlib.resources import files
from typing import Any

from minijinja import Environment
from plotly.offline import get_plotlyjs

from sqlminer.options import Options, flag
from sqlminer.output.report.data import SegmentData
from sqlminer.results.advice import why_no_findings, why_no_rules
from sqlminer.results.stored import Stored
from sqlminer.session import Row

_ASSETS = files("sqlminer.output.report") / "assets"
_SCRIPTS = ("elements.js", "selection.js", "charts.js", "network.js", "findings.js", "explorer.js")


def render_page(stored: Stored, segments: list[SegmentData], segment_count: int, title: str) -> str:
    data = [vars(segment) | {"advice": _advice(segment, stored.options)} for segment in segments]
    first = max(
        range(len(segments)), key=lambda place: (bool(segments[place].findings), segments[place].baskets)
    )
    return Environment(templates={"report.html": _read("report.html")}).render_template(
        "report.html",
        title=title,
        style=_read("report.css"),
        script="\n".join(map(_read, _SCRIPTS)),
        # Packed, the library takes 1.9 MB of the mail and not 4.7.
        plotly=base64.b64encode(gzip.compress(get_plotlyjs().encode(), 6, mtime=0)).decode(),
        data=_script_safe({"segments": data, "first": first}),
        first={name: data[first][name] for name in ("name", "findings", "advice")},
        segment_names=[segment.name for segment in segments] if segment_count else [],
        segments=segment_count,
        approximate=stored.run["approximate"],
        **_provenance(stored),
    )


def _advice(segment: SegmentData, options: Options) -> str:
    """What stands in place of findings."""
    cause = why_no_findings(options, segment.baskets)
    if segment.rules:
        return f"{cause} The rules below may be chance."
    without_rules = why_no_rules(
        options.mining, segment.baskets, segment.min_count, has_pairs=bool(segment.pairs)
    )
    return cause if without_rules == cause else f"{cause} There are no rules either. {without_rules}"


def _read(name: str) -> str:
    return (_ASSETS / name).read_text(encoding="utf-8")


def _provenance(stored: Stored) -> Row:
    run = stored.run
    audit, levels = (stored.session.read(stored.table(t)) for t in ("audit", "levels"))
    options = stored.options.reading.as_dict() | stored.options.mining.as_dict()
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
            (flag(name), ", ".join(value) if isinstance(value, tuple) else str(value))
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


def _script_safe(data: Row) -> str:
    """JSON that cannot end its script element, whatever the names hold."""
    text = json.dumps(_rounded(data), separators=(",", ":"), ensure_ascii=False, default=str)
    return text.replace("<", "\\u003c")


def _rounded(value: Any) -> Any:
    """With floats of twelve digits, and null for infinity."""
    if isinstance(value, dict):
        return {key: _rounded(member) for key, member in value.items()}
    if isinstance(value, list):
        return [_rounded(member) for member in value]
    if isinstance(value, float | Decimal):
        return float(f"{value:.12g}") if math.isfinite(value) else None
    return value
