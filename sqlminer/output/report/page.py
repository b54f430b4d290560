"""Puts the page together."""

import base64
import gzip
import json
import math
from decimal import Decimal
from importlib.resources import files
from typing import Any

from minijinja import Environment
from plotly.offline import get_plotlyjs

from sqlminer.output.report.data import LINKS_EACH, Contents
from sqlminer.output.report.origin import origin_of, source_name
from sqlminer.results.advice import FEW_BASKETS, ONLY_CHANCE, TOO_FEW_BASKETS
from sqlminer.results.stored import Stored
from sqlminer.session import Row

_ASSETS = files("sqlminer.output.report") / "assets"
_SCRIPTS = ("elements", "state", "lists", "findings", "articles", "rules", "charts", "page")
_FINDINGS_WITHOUT_SCRIPTS = 12


def render_page(stored: Stored, contents: Contents, title: str) -> str:
    segments = [segment | {"advice": _advice(segment)} for segment in contents.segments]
    first = max(segments, key=lambda segment: (bool(segment["findings"]), segment["baskets"]))
    has_money = stored.extras.has_money
    data = {"segments": segments, "first": segments.index(first), "has_money": has_money}
    return Environment(templates={"report.html": _read("report.html")}).render_template(
        "report.html",
        title=title,
        style=_read("report.css"),
        script="\n".join(_read(f"{name}.js") for name in _SCRIPTS),
        plotly=_packed(get_plotlyjs()),
        data=_packed(json.dumps(_rounded(data), separators=(",", ":"), ensure_ascii=False)),
        first={
            "name": first["name"],
            "advice": first["advice"],
            "findings": first["findings"][:_FINDINGS_WITHOUT_SCRIPTS],
        },
        segment_column=stored.options.reading.by,
        segment_names=[segment["name"] for segment in segments],
        segments=contents.stored_segments,
        links_each=contents.links_each,
        links_left_out=contents.links_each < LINKS_EACH,
        has_money=has_money,
        has_changes="comparison" in stored.names,
        approximate=stored.run["approximate"],
        source=source_name(stored),
        day=f"{stored.run['started_at']:%Y-%m-%d}",
        origin=origin_of(stored),
    )


def _advice(segment: Row) -> str:
    """What stands in place of findings. The reader has no command line, so it names no option."""
    cause = f"{ONLY_CHANCE} {TOO_FEW_BASKETS}" if segment["baskets"] < FEW_BASKETS else ONLY_CHANCE
    doubt = " The rules on this page may be chance." if segment["rules"] else ""
    return f"{cause}{doubt} A longer period, or groups of articles, may show more."


def _read(name: str) -> str:
    return (_ASSETS / name).read_text(encoding="utf-8")


def _packed(text: str) -> str:
    """Small enough to mail, and unable to end its script element, whatever the names hold."""
    return base64.b64encode(gzip.compress(text.encode(), 5, mtime=0)).decode()


def _rounded(value: Any) -> Any:
    """With floats of twelve digits, and null for infinity."""
    if isinstance(value, dict):
        return {key: _rounded(member) for key, member in value.items()}
    if isinstance(value, list):
        return [_rounded(member) for member in value]
    if isinstance(value, float | Decimal):
        return float(f"{value:.12g}") if math.isfinite(value) else None
    return value
