"""Measures how text columns write numbers and dates. All of a column's values decide, never a sample."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from functools import partial
from itertools import compress

from sqlminer.reading.context import Reading
from sqlminer.reading.source import Source
from sqlminer.session import Row

_TIMES = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")
_DATES = ("%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y", "%m-%d-%Y")
_DATE_FORMATS = [[date + time for time in _TIMES] for date in _DATES]
# With more decimals than this, a column holds computed floating-point numbers.
_MOST_DECIMALS = 6

# Codes are numbers with leading zeros or very many digits.
Holds = Enum("Holds", "NUMBERS CODES DATES AMBIGUOUS_NUMBERS AMBIGUOUS_DATES TEXT NOTHING")


@dataclass(frozen=True)
class Format:
    holds: Holds
    sql: str = ""
    """Reads the column as numbers or dates, if that can be done."""
    problem: str = ""

    @property
    def is_ambiguous(self) -> bool:
        return self.holds in (Holds.AMBIGUOUS_NUMBERS, Holds.AMBIGUOUS_DATES)


def measure_formats(reading: Reading, source: Source, columns: Sequence[str]) -> dict[str, Format]:
    if not columns:
        return {}
    rows = reading.session.rows(
        "reading/measure:formats", source=source.relation, columns=columns, date_formats=_DATE_FORMATS
    )
    # A column that fits both decimal marks follows the others, if those agree.
    marks = {_only_mark(row) for row in rows} - {""}
    usual_mark = marks.pop() if len(marks) == 1 else ""
    formats = {name: Format(Holds.NOTHING, "NULL", f"The column {name} is empty.") for name in columns}
    for row in rows:
        formats[columns[row["place"]]] = _format(reading, source, columns[row["place"]], row, usual_mark)
    return formats


def _format(reading: Reading, source: Source, name: str, seen: Row, usual_mark: str) -> Format:
    cast = partial(reading.session.query, "reading/measure:cast", column=name, is_clean=source.is_file)
    dates = list(compress(_DATE_FORMATS, seen["fits_formats"]))
    if len(dates) > 1:
        problem = f"In the column {name}, {seen['example']} may have the day or the month first."
        return Format(
            Holds.AMBIGUOUS_DATES, problem=f"{problem} Say which, as in strptime({name}, '%d/%m/%Y')."
        )
    if dates or seen["is_iso"]:
        type_name = "TIMESTAMP" if seen["has_time"] else "DATE"
        return Format(Holds.DATES, cast(type=type_name, mark="", formats=dates and dates[0]).sql)
    if problem := _why_no_number(name, seen, reading.options.decimal):
        return Format(Holds.TEXT, problem=problem)
    example = seen["with_mark"]
    # A file with commas between its cells speaks for 1.234 as a decimal, but says nothing of "1,234".
    suggested = "." if source.suggests_decimal_point and "." in (example or "") else ""
    mark = reading.options.decimal or ((_only_mark(seen) or usual_mark or suggested) if example else ".")
    if not mark:
        problem = f"In the column {name}, {example} may have decimals or thousands."
        return Format(
            Holds.AMBIGUOUS_NUMBERS,
            problem=f"{problem} Give the decimal mark with --decimal . or --decimal ,",
        )
    casts_as_it_is = seen["is_plain"] and (mark == "." or not example)
    sql = cast(type=_number_type(seen, mark), mark="" if casts_as_it_is else mark, formats=()).sql
    return Format(Holds.CODES if seen["is_code"] else Holds.NUMBERS, sql)


def _only_mark(seen: Row) -> str:
    """The decimal mark, if just one fits every value."""
    return "" if seen["by_point"] == seen["by_comma"] else "." if seen["by_point"] else ","


def _why_no_number(name: str, seen: Row, mark: str | None) -> str:
    if unfit := seen["no_number"] or (mark and seen["not_by_point" if mark == "." else "not_by_comma"]):
        return f"The column {name} holds {unfit!r}, which is neither a number nor a date in a known form."
    if not seen["by_point"] and not seen["by_comma"]:
        return f"The column {name} mixes decimal marks: {seen['not_by_comma']} and {seen['not_by_point']}."
    return ""


def _number_type(seen: Row, mark: str) -> str:
    scale = seen["point_scale" if mark == "." else "comma_scale"]
    if not seen["with_mark"] and seen["is_code"] and seen["is_plain"]:
        return "HUGEINT"
    if seen["is_wide"] or scale > _MOST_DECIMALS:
        return "DOUBLE"
    return f"DECIMAL(18, {scale})" if scale else "BIGINT"
