"""What `substitutes`, `next` and `compare` share: they read the source again and store an answer."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from sqlminer.commands.answers import Block, Column, Grid, Listing, how_many_shown
from sqlminer.options import Options
from sqlminer.questions.history import History, read_history
from sqlminer.reading import Lines, Plan, read_again, unchanging
from sqlminer.results.stored import Page, Stored, open_results
from sqlminer.session import Row
from sqlminer.steps.relations import Table

OPTIONS = ("from_", "where", "customer", "time", "threads", "memory_limit")


@dataclass(frozen=True)
class Question:
    """`name` is the table that takes its answer."""

    stored: Stored
    name: str
    given: Mapping[str, Any]
    with_items: Sequence[Table]
    segment: Table | None

    @contextmanager
    def lines(self, marks: Mapping[str, str] | None = None, **changes: Any) -> Iterator[Lines]:
        """The run's lines, with these `changes` to its options. A further --where narrows them."""
        stored, changes = self.stored, changes | dict(self.given)
        if "where" in changes and (of_run := stored.options.reading.where):
            changes["where"] = f"({of_run}\n) AND ({changes['where']}\n)"
        plan = Plan(replace(stored.options.reading, shelf="none"))
        with unchanging(stored.session, plan.options):
            yield read_again(
                stored.session,
                plan,
                changes,
                stored.schema,
                keep_filters=True,
                marks=marks,
            )

    def history(self, needs_times: bool = False) -> tuple[Lines, History]:
        """Groups are left out: beside their own articles, they would only swell the baskets."""
        time = self.stored.options.reading.time
        with self.lines(value=None, group=None, time=time) as lines:
            history = read_history(self.stored.session, lines, needs_times)
        if 2 * history.all_baskets.rows < (mined := self.stored.run["baskets"]) and "where" not in self.given:
            lines.warnings.append(
                f"The source has changed: it has {history.all_baskets.rows:,} baskets, and the run had "
                f"{mined:,}."
            )
        return lines, history

    def answer(self, table: Table, item_columns: Sequence[str], limit: int | None) -> Page:
        """Stores the table, and lists the chosen rows."""
        stored = self.stored
        rows = stored.session.rows(
            "commands/questions:list",
            answers=stored.in_segment(table, self.segment),
            with_items=self.with_items,
            item_columns=item_columns,
            limit=limit,
        )
        stored.add(self.name, table)
        return Page.of(rows)

    def listing(
        self, lines: Lines, page: Page, shown: Sequence[Row], columns: Sequence[Column], nothing: str
    ) -> Listing:
        blocks: list[Block] = [*lines.notes, *[""] * bool(lines.notes)]
        stored_in = f"Stored in {self.stored.schema}.{self.name}."
        if page.rows:
            grid = Grid(shown, [("segment", "segment", ""), ("rank", "rank", "d"), *columns])
            blocks += [grid, "", f"{how_many_shown(len(shown), page.matching, 'row')}. {stored_in}"]
        else:
            blocks += ["No row fits this choice." if self.with_items or self.segment else nothing, stored_in]
        answer = Listing(page.rows, blocks, lines.warnings)
        answer.notes = lines.notes
        return answer


@contextmanager
def asking(
    db: Any, into: str, name: str, items: Sequence[str], segment: str | None, options: Mapping[str, Any]
) -> Iterator[Question]:
    resources = Options.checked(options).resources
    given = {
        option: value
        for option, value in options.items()
        if value is not None and option not in vars(resources)
    }
    with (
        open_results(db, into, "write") as stored,
        stored.session.engine.resources(resources.threads, resources.memory_limit),
    ):
        stored.require_source()
        stored.prepare_to_add(name)
        yield Question(stored, name, given, stored.find_each_item(items), stored.find_segment(segment))
