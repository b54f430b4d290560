"""`sqlminer export`."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Any, Unpack

from sqlminer import checks
from sqlminer.commands.answers import Answer, Block, counted
from sqlminer.commands.declaration import Db, Into, Parameter, Segment, Shared, command, unchecked
from sqlminer.errors import InputError
from sqlminer.options import DEFAULT_SCHEMA
from sqlminer.output.files import inputs_of, whole_file
from sqlminer.output.pmml import write_pmml
from sqlminer.output.tables import EXCEL_LANGUAGES, FileFormat, write_table
from sqlminer.results.rule_list import RuleChoice, list_rules
from sqlminer.results.stored import Stored, open_results
from sqlminer.results.tested import tested_tables
from sqlminer.steps.relations import Relation, Table

EXAMPLES = """
sqlminer export --db shop.duckdb --out shortlist.xlsx --limit 50
sqlminer export --db shop.duckdb --table cross_sell --out cross_sell.csv --exact
sqlminer export --db shop.duckdb --out regeln.csv --excel de
"""


@dataclass(frozen=True, kw_only=True)
class Exported(Answer):
    out: str
    table: str
    format: str
    rows: int
    warnings: list[str]

    def display(self) -> Iterator[Block]:
        yield f"Wrote {counted(self.rows, 'row')} of {self.table} to {self.out}."


@command()
def export(
    db: Db,
    out: Annotated[Any, Parameter("FILE", ".csv, .parquet, .json, .xlsx or .pmml.")],
    *,
    table: Annotated[str, Parameter("NAME", "Any result table.")] = "rules",
    segment: Segment = None,
    limit: Annotated[
        int | None, Parameter("N", "A shortlist: the first N of sqlminer rules.", checks.limit)
    ] = None,
    excel: Annotated[
        str | None,
        Parameter(
            "en|de",
            "CSV for Excel: a BOM; in German, semicolon and decimal comma.",
            checks.one_of(EXCEL_LANGUAGES),
        ),
    ] = None,
    exact: Annotated[
        bool, Parameter("", "CSV with no guard on texts that look like formulas.", unchecked)
    ] = False,
    into: Into = DEFAULT_SCHEMA,
    **_: Unpack[Shared],
) -> Exported:
    """Write a result table to a file that other systems read.

    The extension of `out` chooses the format.
    """
    file_format = FileFormat.of(out, excel, exact)
    is_model = file_format.name == "pmml"
    if is_model and table != "rules":
        raise InputError(f"PMML holds rules, not {table}. Leave out --table, or choose another format.")
    if limit and (is_model or table != "rules"):
        raise InputError(
            "--limit makes a shortlist of rules as a table. For other tables and for PMML, leave it out."
        )
    with open_results(db, into) as stored:
        session, warnings = stored.session, stored.warnings
        chosen = stored.find_segment(segment, is_required=is_model)
        whole = tested_tables(stored).findings if table == "findings" else stored.table(table)
        if chosen and "segment" not in session.columns(whole):
            raise InputError(f"The table {table} is not divided into segments. Leave out --segment.")
        rows = _shortlist(stored, limit, chosen) if limit else stored.in_segment(whole, chosen)
        count = session.row("commands/export:count", rows=rows)["count"]
        file_format.require_room(table, count)
        with whole_file(out, inputs_of(session, stored.options.reading)) as draft:
            if is_model:
                write_pmml(stored, chosen, draft)
            else:
                warnings += write_table(session, rows, table, file_format, draft)
    return Exported(out=out, table=table, format=file_format.name, rows=count, warnings=warnings)


def _shortlist(stored: Stored, limit: int, segment: Table | None) -> Relation:
    measures = tested_tables(stored).rule_measures
    listed = list_rules(stored, measures, RuleChoice(segment=segment, limit=limit)).rows
    ranks = [(rank, rule["rule_id"]) for rank, rule in enumerate(listed, 1)]
    no_rule = (0, 0)  # a table of values needs a row
    return stored.session.subquery(
        "commands/export:shortlist",
        ranked=stored.session.table_of({"rank": "INTEGER", "rule_id": "INTEGER"}, ranks or [no_rule]),
        rules=stored.table("rules"),
        measures=measures,
    )
