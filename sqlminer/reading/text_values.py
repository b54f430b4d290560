"""Reads numbers and dates out of text columns. All of a column's values decide how, never a sample."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from sqlminer.reading.source import Reading, Source

_TIMES = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")
_DATES = ("%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y", "%m-%d-%Y")
_DATE_FORMATS = [[date + time for time in _TIMES] for date in _DATES]
# With more decimals than this, a column holds computed floating-point numbers.
_MOST_DECIMALS = 6


@dataclass
class Typed:
    """SQL for the columns that can be read, and for the others why not."""

    numbers: dict[str, str] = field(default_factory=dict)
    times: dict[str, str] = field(default_factory=dict)
    codes: set[str] = field(default_factory=set)
    """Numbers with leading zeros or very many digits."""
    ambiguous: dict[str, str] = field(default_factory=dict)
    text: dict[str, str] = field(default_factory=dict)


def typed(reading: Reading, source: Source, columns: Sequence[str]) -> Typed:
    found = Typed()
    if not columns:
        return found
    session = reading.session
    records = session.rows(
        "reading/text_kinds", source=source.relation, columns=list(columns), date_formats=_DATE_FORMATS
    )
    kinds = {columns[record["place"]]: record for record in records}
    proven = {_proven_mark(kind) for kind in kinds.values()} - {None}
    usual = proven.pop() if len(proven) == 1 else None

    def cast(column: str, type: str, mark: str | None = None, formats: Sequence[str] = ()) -> str:
        return session.query(
            "reading/as_typed", column=column, type=type, mark=mark, formats=formats, is_clean=source.is_file
        ).sql.strip()

    for name in columns:
        kind = kinds.get(name)
        if kind is None:
            found.numbers[name], found.text[name] = "NULL", f"The column {name} is empty."
            found.codes.add(name)
        elif kind["is_iso"] or any(kind["fits_formats"]):
            fitting = [f for f, fits in zip(_DATE_FORMATS, kind["fits_formats"], strict=True) if fits]
            if len(fitting) > 1:
                found.ambiguous[name] = (
                    f"In the column {name}, {kind['example']} may have the day or the month first. "
                    f"Say which, as in strptime({name}, '%d/%m/%Y')."
                )
            else:
                type = "TIMESTAMP" if kind["has_time"] else "DATE"
                found.times[name] = cast(name, type, formats=fitting[0] if fitting else ())
        elif problem := _no_number(name, kind, reading.options.decimal):
            found.text[name] = problem
        elif mark := reading.options.decimal or _mark(kind, usual, source.decimal):
            is_plain = kind["is_plain"] and (mark == "." or not kind["marked"])
            found.numbers[name] = cast(name, _number_type(kind, mark), None if is_plain else mark)
            found.codes.update([name] if kind["is_code"] else [])
        else:
            found.ambiguous[name] = (
                f"In the column {name}, {kind['marked']} may have decimals or thousands. "
                "Give the decimal mark with --decimal . or --decimal ,"
            )
    return found


def _proven_mark(kind: dict[str, Any]) -> str | None:
    return None if kind["by_point"] == kind["by_comma"] else "." if kind["by_point"] else ","


def _mark(kind: dict[str, Any], of_other_columns: str | None, of_format: str | None) -> str | None:
    if not kind["marked"]:
        return "."
    # The format speaks for 1.234 in a file with commas between its cells, but not for "1,234".
    suggested = of_format if of_format and of_format in kind["marked"] else None
    return _proven_mark(kind) or of_other_columns or suggested


def _no_number(name: str, kind: dict[str, Any], mark: str | None) -> str | None:
    unfit = kind["no_number"] or (mark and kind["not_by_point" if mark == "." else "not_by_comma"])
    if unfit:
        return f"The column {name} holds {unfit!r}, which is neither a number nor a date in a known form."
    if not kind["by_point"] and not kind["by_comma"]:
        return f"The column {name} mixes decimal marks: {kind['not_by_comma']} and {kind['not_by_point']}."
    return None


def _number_type(kind: dict[str, Any], mark: str) -> str:
    scale = kind["point_scale" if mark == "." else "comma_scale"]
    if not kind["marked"] and kind["is_code"] and kind["is_plain"]:
        return "HUGEINT"
    if kind["is_wide"] or scale > _MOST_DECIMALS:
        return "DOUBLE"
    return f"DECIMAL(18, {scale})" if scale else "BIGINT"
