"""What the layouts with one row per basket share: the id, and the way from cells to lines."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlminer.errors import InputError
from sqlminer.reading.columns import BASKET, ROW_ID, matching, require, require_scalar, unused
from sqlminer.reading.shapes import are_unique
from sqlminer.reading.source import Needed, Reading, Sample, Source, Transactions
from sqlminer.reading.totals import without_totals
from sqlminer.steps.relations import Relation


def given_columns(reading: Reading, source: Source) -> tuple[list[str], list[str]]:
    """The columns that --basket and --item name."""
    basket = [require(source, name, "--basket") for name in reading.options.basket]
    require_scalar(source, basket, "--basket")
    return basket, [require(source, name, "--item") for name in reading.options.item]


def named_id(source: Source, sample: Sample, among: Sequence[str]) -> list[str]:
    """The column that is named like a basket's or a row's id."""
    if not source.has_header:
        return []
    first = [name for name in list(source.columns)[:1] if name in among]
    return (matching(BASKET, among) or [n for n in matching(ROW_ID, first) if are_unique(sample[n])])[:1]


@dataclass(frozen=True)
class Rows:
    source: Source
    number: str
    basket: list[str]
    carried: list[str]

    @classmethod
    def store(
        cls, reading: Reading, source: Source, basket: list[str], cells: Sequence[str], needed: Needed
    ) -> "Rows":
        """Number the rows. The `cells` stay as they are, since most of them are never used."""
        if not cells:
            raise InputError(
                f"{source.name} has no column with items for the {reading.options.layout} layout. "
                "Name the columns with --item, or give another --layout."
            )
        spare = [name for name in needed.spare if name not in {*cells}]
        carried = list(dict.fromkeys([*basket, *needed.named, *spare]))
        number, first = unused("basket", source.columns), next(iter(source.columns))
        source = reading.store(source, [first, *carried, *cells], number, raw={*cells} - {*carried})
        if basket:
            source = without_totals(reading, source, basket[0])
        else:
            source = without_totals(reading, source, first, number=number)
        if basket and source.has_header:
            reading.recognise(basket=tuple(basket))
        return cls(source, number, basket, carried)

    def lines(self, reading: Reading, items: Relation, name: str | None = None) -> Transactions:
        """`items` has `number, item`. A row without any keeps one line. `name` is for the item's column."""
        source, basket = self.source, self.basket or [self.number]
        carried = [column for column in dict.fromkeys([*basket, *self.carried]) if column != name]
        item = name or unused("item", carried)
        table = reading.session.table(
            "reading/spread",
            rows=source.relation,
            number=self.number,
            items=items,
            item=item,
            basket=basket,
            carried=[column for column in carried if column not in basket],
        )
        columns = reading.session.columns(table)
        untyped = [column for column in carried if column in source.untyped]
        return Transactions(replace(source, relation=table, columns=columns, untyped=untyped), basket, [item])
