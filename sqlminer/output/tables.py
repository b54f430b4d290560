"""Writes rows as CSV, Parquet, JSON or a workbook."""

from dataclasses import dataclass
from itertools import compress
from pathlib import Path

from sqlminer.engines import open_engine
from sqlminer.errors import InputError
from sqlminer.names import listing, literal, quote
from sqlminer.session import Row, Session
from sqlminer.steps.relations import Relation

EXCEL_LANGUAGES = ("en", "de")
_FORMATS = ("csv", "parquet", "json", "xlsx", "pmml")
_EXCEL_ROWS = 1_048_576 - 1  # less the heading
_KEYS = ("item", "recommended", "because", "substitute", "next_item", "basket", "segment")


@dataclass(frozen=True)
class FileFormat:
    """`excel` and `exact` choose a form of CSV."""

    name: str
    excel: str | None
    exact: bool

    @classmethod
    def of(cls, out: str, excel: str | None, exact: bool) -> "FileFormat":
        name = Path(out).suffix.lower().removeprefix(".")
        if name not in _FORMATS:
            endings = listing(f".{known}" for known in _FORMATS)
            raise InputError(f"The name {out} tells no format. End it with one of: {endings}.")
        if excel and exact:
            raise InputError("--excel and --exact exclude each other. Give one of them.")
        if excel and name not in ("csv", "xlsx"):
            raise InputError(f"--excel has no meaning for .{name}. Write a .csv file, or leave it out.")
        return cls(name, excel, exact)

    def require_room(self, table: str, rows: int) -> None:
        if (self.excel or self.name == "xlsx") and rows > _EXCEL_ROWS:
            raise InputError(
                f"The table {table} has {rows:,} rows, and Excel holds {_EXCEL_ROWS:,} below the heading. "
                "Write .parquet or a plain .csv, or mine with higher thresholds."
            )


def write_table(
    session: Session, rows: Relation, table: str, file_format: FileFormat, path: Path
) -> list[str]:
    """Returns warnings."""
    if not session.reaches_files:
        with open_engine(None, "create") as engine, Session(engine) as local:
            return write_table(local, session.copy_to(local, rows), table, file_format, path)
    columns = [_column(name, sql_type) for name, sql_type in session.columns(rows).items()]
    # Every result table starts with the columns that identify a row.
    order = [column["name"] for column in columns[:4] if not column["is_list"]]
    cells = session.query(
        "commands/export:cells",
        rows=rows,
        columns=columns,
        order=order,
        format=file_format.name,
        excel=file_format.excel,
        exact=file_format.exact,
    )
    if file_format.name == "xlsx":
        from sqlminer.output.workbook import write_workbook

        write_workbook(session.fetch(cells), table, path)
        return []
    options = _copy_options(file_format, columns)
    if file_format.name != "csv" or file_format.exact:
        session.write_file(cells, path, options)
        return []
    texts = [column["name"] for column in columns if column["kind"] == "text" and not column["is_list"]]
    guarded, need_quotes = session.row("commands/export:formulas", rows=rows, names=texts).values()
    if quoted := list(compress(texts, need_quotes)):
        options += f", FORCE_QUOTE ({', '.join(map(quote, quoted))})"
    session.write_file(cells, path, options)
    warning = (
        f"A ' was put before {guarded:,} of the texts, which a spreadsheet would run as formulas. "
        "For an import into another system, --exact writes them as they are."
    )
    return [warning] if guarded else []


def _column(name: str, sql_type: str) -> Row:
    """What the step `cells` needs to know. The kind `other` keeps its digits by being written as text."""
    element, is_list = sql_type.removesuffix("[]"), sql_type.endswith("[]")
    if element.startswith(("DOUBLE", "FLOAT", "DECIMAL")) and name not in _KEYS and not is_list:
        kind = "measure"
    elif element.endswith(("INT", "INTEGER")) and "HUGE" not in element:
        kind = "integer"
    else:
        kind = {"VARCHAR": "text", "BOOLEAN": "flag"}.get(element, "other")
    return {"name": name, "type": element, "is_list": is_list, "kind": kind}


def _copy_options(file_format: FileFormat, columns: list[Row]) -> str:
    if file_format.name == "json":
        return "FORMAT json, ARRAY true"
    if file_format.name == "parquet":
        return "FORMAT parquet"
    if not file_format.excel:
        return "FORMAT csv, HEADER true"
    # Excel needs a byte order mark to read UTF-8, and COPY takes a prefix only in place of its own heading.
    separator = ";" if file_format.excel == "de" else ","
    heading = "\ufeff" + separator.join(column["name"] for column in columns) + "\n"
    return f"FORMAT csv, HEADER false, DELIMITER '{separator}', PREFIX {literal(heading)}, SUFFIX '\n'"
