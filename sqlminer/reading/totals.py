"""Keeps the totals rows of a spreadsheet from becoming baskets."""

from dataclasses import replace

from sqlminer.names import listing
from sqlminer.reading.shapes import TOTAL, TOTAL_PHRASE
from sqlminer.reading.source import Reading, Source


def without_totals(
    reading: Reading, source: Source, column: str, item: str | None = None, number: str | None = None
) -> Source:
    """`column` is the basket id or else, where the rows have a `number`, the first column."""
    if source.is_delimited:
        session = reading.session
        found = session.table(
            "reading/totals",
            source=source.relation,
            column=column,
            item=item,
            number=number,
            word=TOTAL,
            phrase=TOTAL_PHRASE,
        )
        if found.rows:
            rows = sorted((row["name"], row["rows"]) for row in session.read(found))
            reading.totals = sum(count for _, count in rows)
            reading.warnings.append(
                f"Left out as totals or repeated headers: the rows {listing((name for name, _ in rows), 5)}."
            )
            kept = session.subquery("reading/no_totals", source=source.relation, column=column, totals=found)
            return replace(source, relation=kept)
    return source
