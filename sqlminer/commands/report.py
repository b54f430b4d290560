"""`sqlminer report`."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Any, Unpack

from sqlminer.commands.answers import Answer, Block, counted
from sqlminer.commands.declaration import Db, Into, Parameter, Shared, command
from sqlminer.errors import InputError
from sqlminer.options import DEFAULT_SCHEMA
from sqlminer.output.files import inputs_of, whole_file
from sqlminer.output.report.data import read_contents
from sqlminer.output.report.page import render_page
from sqlminer.results.stored import open_results
from sqlminer.results.tested import tested_tables

EXAMPLES = """
sqlminer report --db shop.duckdb --out report.html
sqlminer report --db shop.duckdb --into spring --out spring.html --title "Spring range"
"""


@dataclass(frozen=True, kw_only=True)
class Reported(Answer):
    """`rules` are those in the page, of `stored_rules` in the results."""

    out: str
    rules: int
    stored_rules: int
    bytes: int
    warnings: list[str]

    def display(self) -> Iterator[Block]:
        of_all = counted(self.stored_rules, "rule")
        yield f"Wrote {self.out} ({self.bytes / 1e6:.1f} MB) with {self.rules:,} of {of_all}."


@command()
def report(
    db: Db,
    out: Annotated[Any, Parameter("FILE.html", "The page.")] = "report.html",
    *,
    title: Annotated[str, Parameter("TEXT", "Its heading.")] = "What sells together",
    into: Into = DEFAULT_SCHEMA,
    **_: Unpack[Shared],
) -> Reported:
    """Write one self-contained page with the findings, every article and a rule explorer."""
    if not out.lower().endswith((".html", ".htm")):
        raise InputError(f"The report is a web page. End {out} with .html, or use sqlminer export.")
    with (
        open_results(db, into) as stored,
        whole_file(out, inputs_of(stored.session, stored.options.reading)) as draft,
    ):
        tested = tested_tables(stored)
        contents = read_contents(stored, tested)
        size = draft.write_bytes(render_page(stored, contents, title).encode())
    in_page = sum(len(segment["rules"]) for segment in contents.segments)
    return Reported(
        out=out, rules=in_page, stored_rules=stored.run["rules"], bytes=size, warnings=tested.warnings
    )
