"""Writes a result table in the format that a file's extension names."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from sqlminer.analysis.listing import list_rules
from sqlminer.analysis.segments import require_segment
from sqlminer.engines import open_engine
from sqlminer.errors import InputError
from sqlminer.files import whole_file
from sqlminer.names import listing, literal
from sqlminer.results.stored import Record, Stored
from sqlminer.session import Session
from sqlminer.steps.relations import Relation, Table

FORMATS = ("csv", "parquet", "json", "xlsx", "pmml")
EXCEL_LANGUAGES = ("en", "de")
_EXCEL_ROWS = 1_048_576 - 1  # less the heading
_KEYS = ("item", "recommended", "basket", "segment")


@dataclass(frozen=True)
class Target:
    """The file, and what it must not overwrite. `excel` and `exact` choose a form of CSV."""

    out: str
    inputs: list[object]
    excel: str | None = None
    exact: bool = False

    def __post_init__(self) -> None:
        if self.format not in FORMATS:
            endings = listing(f".{name}" for name in FORMATS)
            raise InputError(f"The name {self.out} tells no format. End it with one of: {endings}.")
        if self.excel and self.exact:
            raise InputError("--excel and --exact exclude each other. Give one of them.")
        if self.excel and self.format not in ("csv", "xlsx"):
            raise InputError(
                f"--excel has no meaning for .{self.format}. Write a .csv file, or leave it out."
            )

    @property
    def format(self) -> str:
        return Path(self.out).suffix.lower().removeprefix(".")


@dataclass(frozen=True)
class Exported:
    out: str
    table: str
    format: str
    rows: int
    warnings: list[str]


def export_table(
    stored: Stored, table: str, target: Target, segment: str | None, limit: int | None
) -> Exported:
    session, is_model = stored.session, target.format == "pmml"
    if is_model and table != "rules":
        raise InputError(f"PMML holds rules, not {table}. Leave out --table, or choose another format.")
    if limit and (is_model or table != "rules"):
        raise InputError(
            "--limit makes a shortlist of rules as a table. Leave out --table, and write no PMML."
        )
    chosen = (
        require_segment(stored, segment) if segment is not None or (is_model and stored.segmented) else None
    )
    if chosen and "segment" not in session.columns(stored.table(table)):
        raise InputError(f"The table {table} is not divided into segments. Leave out --segment.")
    rows = _shortlist(stored, limit, segment) if limit else rows_of(stored, table, chosen)
    (count,) = session.first("export/count", rows=rows)
    if (target.excel or target.format == "xlsx") and count > _EXCEL_ROWS:
        raise InputError(
            f"The table {table} has {count:,} rows, and Excel holds {_EXCEL_ROWS:,} below the heading. "
            "Write .parquet or a plain .csv, or mine with higher thresholds."
        )
    warnings = stored.warnings
    with whole_file(target.out, target.inputs) as draft:
        if is_model:
            from sqlminer.output.pmml import write_pmml

            write_pmml(stored, chosen, draft)
        else:
            with _on_duckdb(session, rows) as (local, local_rows):
                warnings += _write_table(local, local_rows, table, target, draft)
    return Exported(target.out, table, target.format, count, warnings)


def _shortlist(stored: Stored, limit: int, segment: str | None) -> Relation:
    listed = list_rules(stored, limit=limit, segment=segment).rules
    ranks = [(rank, rule["rule_id"]) for rank, rule in enumerate(listed, 1)] or [
        (0, 0)
    ]  # no rule has the id 0
    return stored.session.subquery(
        "export/shortlist",
        ranked=stored.session.table_of({"rank": "INTEGER", "rule_id": "INTEGER"}, ranks),
        rules=stored.table("rules"),
        measures=stored.table("rule_measures"),
        valued="value" in stored.options,
    )


def rows_of(stored: Stored, table: str, segment: Table | None) -> Relation:
    return stored.session.subquery("export/rows", table=stored.table(table), segment=segment)


@contextmanager
def _on_duckdb(session: Session, rows: Relation) -> Iterator[tuple[Session, Relation]]:
    """The rows where DuckDB's writers can read them: in place, or copied from another engine."""
    if session.reaches_files:
        yield session, rows
        return
    with open_engine(None, "create") as engine, Session(engine) as local:
        yield local, session.copy_to(local, rows)


def _write_table(session: Session, rows: Relation, table: str, target: Target, draft: Path) -> list[str]:
    columns = [_column(name, sql_type) for name, sql_type in session.columns(rows).items()]
    # Every result table starts with the columns that identify a row.
    order = [column["name"] for column in columns[:4] if not column["is_list"]]
    form = {"format": target.format, "excel": target.excel, "exact": target.exact}
    cells = session.query("export/cells", rows=rows, columns=columns, order=order, **form)
    if target.format == "xlsx":
        from sqlminer.output.workbook import write_workbook

        write_workbook(session.fetch(cells), table, draft)
        return []
    session.write_file(cells, draft, _copy_options(target, columns))
    if target.format != "csv" or target.exact:
        return []
    texts = [column["name"] for column in columns if column["kind"] == "text" and not column["is_list"]]
    (guarded,) = session.first("export/formulas", rows=rows, names=texts)
    warning = (
        f"A ' was put before {guarded:,} of the texts, which a spreadsheet would run as formulas. "
        "For an import into another system, --exact writes them as they are."
    )
    return [warning] if guarded else []


def _column(name: str, sql_type: str) -> Record:
    """What `export/cells.sql` needs to know. The kind `other` keeps its digits by being written as text."""
    element, is_list = sql_type.removesuffix("[]"), sql_type.endswith("[]")
    if element.startswith(("DOUBLE", "FLOAT", "DECIMAL")) and name not in _KEYS and not is_list:
        kind = "measure"
    elif element.endswith(("INT", "INTEGER")) and "HUGE" not in element:
        kind = "integer"
    else:
        kind = {"VARCHAR": "text", "BOOLEAN": "flag"}.get(element, "other")
    return {"name": name, "type": element, "is_list": is_list, "kind": kind}


def _copy_options(target: Target, columns: list[Record]) -> str:
    if target.format == "json":
        return "FORMAT json, ARRAY true"
    if target.format == "parquet":
        return "FORMAT parquet"
    if not target.excel:
        return "FORMAT csv, HEADER true"
    # Excel needs a byte order mark to read UTF-8, and COPY takes a prefix only in place of its own heading.
    separator = ";" if target.excel == "de" else ","
    heading = "\ufeff" + separator.join(column["name"] for column in columns) + "\n"
    return f"FORMAT csv, HEADER false, DELIMITER '{separator}', PREFIX {literal(heading)}, SUFFIX '\n'"
