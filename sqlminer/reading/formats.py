"""Measures how text columns write numbers and dates. All of a column's values decide, never a sample."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from itertools import compress

from sqlminer.reading.context import Reading
from sqlminer.reading.source import Source
from sqlminer.session import Row
from sqlminer.steps.relations import Relation

_TIMES = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")
_DAYS = ("%d.%m.", "%d/%m/", "%m/%d/", "%d-%m-", "%m-%d-", "%d-%b-", "%d %b ", "%b %d, ")
_DATES = [day + year for year in ("%Y", "%y") for day in _DAYS]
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
    as_time: str = ""
    """Reads it as points in time: with their zones, and 20260131 as a date."""

    @property
    def is_ambiguous(self) -> bool:
        return self.holds in (Holds.AMBIGUOUS_NUMBERS, Holds.AMBIGUOUS_DATES)


def measure_formats(reading: Reading, source: Source, columns: Sequence[str]) -> dict[str, Format]:
    cells = reading.session.subquery(
        "reading/measure:distinct_cells", source=source.relation, columns=columns
    )
    return measure_cells(reading, source, cells, dict(enumerate(columns, 1)))


def measure_cells(
    reading: Reading, source: Source, cells: Relation, names: Mapping[int, str], column: str = ""
) -> dict[str, Format]:
    """`cells` has `place, cell`. The formats' SQL reads `column`, or else each one's own."""
    if not names:
        return {}
    rows = reading.session.rows("reading/measure:formats", cells=cells, date_formats=_DATE_FORMATS)
    # A column that fits both decimal marks follows the others, if those agree.
    marks = {_only_mark(row) for row in rows} - {""}
    usual_mark = marks.pop() if len(marks) == 1 else ""
    formats = {name: Format(Holds.NOTHING, "NULL", f"The column {name} is empty.") for name in names.values()}
    for row in rows:
        name = names[row["place"]]
        formats[name] = _format(reading, source, name, column or name, row, usual_mark)
    return formats


def _format(reading: Reading, source: Source, name: str, column: str, seen: Row, usual_mark: str) -> Format:
    def cast(type_name: str, mark: str = "", formats: Sequence[str] = ()) -> str:
        is_time = type_name.startswith(("DATE", "TIME"))
        traits = {"is_clean": seen["is_clean"], "lacks_times": is_time and seen["lacks_times"]}
        return reading.session.query(
            "reading/measure:cast", column=column, type=type_name, mark=mark, formats=formats, **traits
        ).sql

    dates = list(compress(_DATE_FORMATS, seen["fits_formats"]))
    if len(dates) > 1:
        problem = f"In the column {name}, {seen['example']} may have the day or the month first."
        return Format(
            Holds.AMBIGUOUS_DATES, problem=f"{problem} Say which, as in strptime({name}, '%d/%m/%Y')."
        )
    if dates or seen["is_iso"]:
        sql = cast("TIMESTAMP" if seen["has_time"] else "DATE", formats=dates[0] if dates else ())
        return Format(Holds.DATES, sql, as_time=cast("TIMESTAMPTZ") if seen["has_zone"] else sql)
    as_time = cast("DATE", formats=["%Y%m%d"]) if seen["is_compact_date"] else ""
    if problem := _why_no_number(name, seen, reading.options.decimal):
        return Format(Holds.TEXT, problem=problem, as_time=as_time)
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
    sql = cast(_number_type(seen, mark), "" if casts_as_it_is else mark)
    return Format(Holds.CODES if seen["is_code"] else Holds.NUMBERS, sql, as_time=as_time)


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
