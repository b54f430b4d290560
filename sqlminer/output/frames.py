"""A result for Python's data tools: a table in a notebook, and the frames of mlxtend."""

from html import escape
from typing import Any

from duckdb import DuckDBPyRelation

from sqlminer.errors import SqlminerError
from sqlminer.results.summary import Summary

_SHOWN = 10
_FINDING_COLUMNS = {"segment": "", "rank": "d", "finding": ""}
_RULE_COLUMNS = {
    "segment": "",
    "rule": "",
    "count": ",d",
    "support": ".2%",
    "confidence": ".0%",
    "lift": ",.2f",
}
# mlxtend's columns in its order. It has 0 where Zhang's measure or certainty is undefined.
_MLXTEND_RULES = """
    antecedent AS antecedents, consequent AS consequents, coverage AS "antecedent support",
    support * consequent_count / count AS "consequent support", support, confidence, lift,
    CAST(1 AS DOUBLE) AS representativity, leverage, conviction, COALESCE(zhang, 0) AS zhangs_metric, jaccard,
    COALESCE(certainty, 0) AS certainty, kulczynski"""


def notebook_table(summary: Summary, findings: DuckDBPyRelation, rules: DuckDBPyRelation) -> str:
    """HTML for the first findings. Without any, it shows the rules with the highest lift."""
    caption = f"{summary.findings:,} findings and {summary.rules:,} rules from {summary.baskets:,} baskets"
    caption += f" in {summary.source}."
    if summary.approximate:
        caption = f"Approximate, from a sample: {caption}"
    if summary.findings:
        order = "rank, count DESC" + (", segment" if summary.segments else "")
        return _html_table(f"{caption} .findings has them all.", findings.order(order), _FINDING_COLUMNS)
    if not summary.rules:
        return f"<p>{escape(f'{caption} {summary.hint}')}</p>"
    caption += " Nothing stands out. These rules have the highest lift, but may be chance."
    return _html_table(caption, rules.order("lift DESC, count DESC, rule_id"), _RULE_COLUMNS)


def _html_table(caption: str, ordered: DuckDBPyRelation, columns: dict[str, str]) -> str:
    formats = {name: spec for name, spec in columns.items() if name in ordered.columns}
    best = ordered.limit(_SHOWN).select(", ".join(formats)).fetchall()
    rows = ["".join(f"<th>{name}</th>" for name in formats)]
    for row in best:
        cells = (escape(format(cell, spec)) for cell, spec in zip(row, formats.values(), strict=True))
        rows.append("".join(f"<td>{cell}</td>" for cell in cells))
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    # Without these classes, Jupyter would typeset what stands between two dollar signs in names.
    return f'<table class="tex2jax_ignore mathjax_ignore"><caption>{escape(caption)}</caption>{body}</table>'


def mlxtend_rules(rules: DuckDBPyRelation, measures: DuckDBPyRelation) -> Any:
    measures = measures.select("rule_id, coverage, zhang, jaccard, certainty, kulczynski").set_alias(
        "measures"
    )
    joined = rules.set_alias("rules").join(measures, "rule_id").order("rule_id")
    return _frame(joined, _MLXTEND_RULES, ("antecedents", "consequents"))


def mlxtend_itemsets(itemsets: DuckDBPyRelation) -> Any:
    return _frame(itemsets.order("itemset_id"), "support, items AS itemsets", ("itemsets",))


def _frame(relation: DuckDBPyRelation, columns: str, sets: tuple[str, ...]) -> Any:
    try:
        import pandas
    except ImportError as error:
        raise SqlminerError("mlxtend's frames need pandas. Install it with: pip install pandas") from error
    chosen = relation.select(columns + (", segment" if "segment" in relation.columns else ""))
    frame = pandas.DataFrame(chosen.fetchall(), columns=chosen.columns)
    for name in sets:
        frame[name] = frame[name].map(frozenset)
    return frame
