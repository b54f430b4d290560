"""Renders the steps in `sql/`."""

from functools import cache
from pathlib import Path

from minijinja import Environment

from sqlminer.names import literal, quote

_PACKAGE = Path(__file__).parent
# A wheel carries the folder inside the package; a checkout keeps it at the top.
SQL_FOLDER = _PACKAGE / "sql" if (_PACKAGE / "sql").is_dir() else _PACKAGE.parent / "sql"


@cache
def _environment(dialect: str) -> Environment:
    def load(name: str) -> str:
        special = SQL_FOLDER / "engines" / dialect / name
        return (special if special.exists() else SQL_FOLDER / name).read_text(encoding="utf-8")

    return Environment(
        loader=load,
        filters={"quote": quote, "literal": literal},
        undefined_behavior="strict",
        trim_blocks=True,
        lstrip_blocks=True,
    )


def render(step: str, dialect: str, /, **context: object) -> str:
    """The step's SELECT in DuckDB's dialect. A file under `sql/engines/<dialect>/` takes precedence."""
    return _environment(dialect).render_template(f"{step}.sql", **context)
