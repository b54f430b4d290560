"""Opens a published result set."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from sqlminer import options
from sqlminer.engines import Access, open_engine
from sqlminer.errors import InputError
from sqlminer.names import listing, suggestion
from sqlminer.results.schema import FORMAT_VERSION, view_context
from sqlminer.session import Session
from sqlminer.steps.relations import External

Record = dict[str, Any]


class Stored:
    """`names` are the result set's tables, and `run` is the row of its table `run`."""

    def __init__(self, session: Session, schema: str) -> None:
        self.session = session
        self.schema = schema
        self.names = session.engine.result_tables(schema)
        if "run" not in self.names:
            raise InputError(
                f"The schema {schema} holds no results. Mine with sqlminer run, or check --into."
            )
        (self.run,) = session.read(self.table("run"))
        if self.run["format_version"] > FORMAT_VERSION:
            raise InputError(
                f"The results in {schema} have format {self.run['format_version']}, and this sqlminer reads "
                f"up to {FORMAT_VERSION}. Upgrade sqlminer."
            )

    @property
    def options(self) -> Record:
        """The run's options, by their Python names."""
        return dict(json.loads(self.run["options"]))

    @property
    def segmented(self) -> bool:
        return "segments" in self.names

    @property
    def warnings(self) -> list[str]:
        """What every answer from these results should come with."""
        preview = "These results are approximate: all counts are those of a sample."
        return [preview] if self.run["approximate"] else []

    def view_context(self, stored_rules: object) -> dict[str, object]:
        """For making the views anew on a copy or a part of `stored_rules`."""
        columns = self.session.columns(self.table("stored_rules"))
        return view_context(stored_rules, columns, self.run["rules"], self.options["cross_sell"])

    def table(self, name: str) -> External:
        if name not in self.names:
            raise InputError(
                f"The results have no table {name}.{suggestion(name, self.names)} "
                f"They have: {listing(sorted(self.names), 20)}."
            )
        return self.session.engine.table(self.schema, name)


@contextmanager
def open_results(db: Any, into: str, access: Access = "read") -> Iterator[Stored]:
    with open_engine(db, access) as engine, Session(engine) as session:
        yield Stored(session, options.text(into, "--into"))
