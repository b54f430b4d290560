"""Finds and renders the steps in `sql/`.

The step `apriori/join` is the whole file `apriori/join.sql`. The step `mining/baskets:codes` is the part of
`mining/baskets.sql` below the line `-- step: codes`, after the imports at the top of that file.
"""

import re
from functools import cache
from pathlib import Path

from minijinja import Environment

from sqlminer.names import literal, quote

_PACKAGE = Path(__file__).parent.parent
# A wheel carries the folder inside the package; a checkout keeps it at the top.
SQL_FOLDER = _PACKAGE / "sql" if (_PACKAGE / "sql").is_dir() else _PACKAGE.parent / "sql"


def render(step: str, dialect: str, /, **context: object) -> str:
    """The step's SELECT, in DuckDB's dialect."""
    return _environment(dialect).render_template(step, **context).strip("\n")


@cache
def steps_in(file: Path) -> dict[str, str]:
    """A file's templates by name. One without `-- step:` lines has a single template, named ""."""
    if not file.exists():
        return {}
    top, *named = re.split(r"^-- step: (\w+)\n", file.read_text(encoding="utf-8"), flags=re.MULTILINE)
    top = top.rstrip() + "\n"
    return {name: top + text for name, text in zip(named[::2], named[1::2], strict=True)} or {"": top}


def locate(step: str, dialect: str) -> tuple[Path, str]:
    """The step's file and its name there. An engine's own form, under `sql/engines/`, comes first."""
    path, _, name = step.partition(":")
    own = SQL_FOLDER / "engines" / dialect / f"{path}.sql"
    return own if name in steps_in(own) else SQL_FOLDER / f"{path}.sql", name


@cache
def _environment(dialect: str) -> Environment:
    def load(step: str) -> str:
        file, name = locate(step, dialect)
        return steps_in(file)[name]

    return Environment(
        loader=load,
        filters={"quote": quote, "literal": literal},
        undefined_behavior="strict",
        trim_blocks=True,
        lstrip_blocks=True,
    )
