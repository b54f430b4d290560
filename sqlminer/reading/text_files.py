"""Opens CSV files and their kin. DuckDB reads them, with nothing left for it to guess."""

import codecs
import csv
import glob
import gzip
import re
import zlib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice, zip_longest
from pathlib import Path
from typing import TextIO

from sqlminer.errors import InputError
from sqlminer.names import listing
from sqlminer.reading.cells import is_total
from sqlminer.reading.columns import find
from sqlminer.reading.context import Reading
from sqlminer.reading.foreign import refuse_foreign
from sqlminer.reading.header import Head, column_names, detect_head, filled_width, first_lines, has_long_rows
from sqlminer.reading.source import Source, TextFile
from sqlminer.steps.relations import External

_LONGEST_ROW = 2_000_000
_MOST_COLUMNS = 100_000
# DuckDB's time grows with the square of the columns, so a wider file is packed.
_MOST_PLAIN_COLUMNS = 500
_BETWEEN_CELLS = "\x1f"


def open_text(reading: Reading, name: str, paths: Mapping[Path, str]) -> Source:
    """`paths` has each file's name for messages."""
    options, encoding = reading.options, reading.options.encoding or "utf-8"
    heads = {path: read_head(reading, path, shown) for path, shown in paths.items()}
    first_path, first = next(iter(heads.items()))
    if first.titles:
        reading.notes.append(
            f"The data starts below line {first.skip} of {paths[first_path]}; titles are left out."
        )
    is_list = options.layout == "list" if options.layout else has_long_rows(first, options)
    files = []
    for path, head in heads.items():
        _require_same_columns(paths[path], head.names, paths[first_path], first.names)
        reading.left_out["titles"] += head.titles
        comment = head.comment if is_list or not head.names else None
        files.append(TextFile(path, paths[path], encoding, head.separator, head.skip, head.names, comment))
    # A failed statement would cost a caller their open transaction, so there DuckDB gets no first try.
    is_plain = (
        codecs.lookup(encoding).name in ("utf-8", "utf-8-sig")
        and all(head.is_regular for head in heads.values())
        and not any(file.comment for file in files)
        and len(first.names) <= _MOST_PLAIN_COLUMNS
        and not reading.session.in_transaction()
    )
    relation, width = (_plain(reading, files), len(first.names)) if is_plain else _packed(reading, files)
    names = column_names(first.names, width)
    rows = [row for row in first.rows if not is_total(row[0])]
    cells = zip_longest(*rows, fillvalue="")
    return Source(
        name,
        dict.fromkeys(names, "VARCHAR"),
        first_rows=dict(zip_longest(names, islice(cells, width), fillvalue=("",) * len(rows))),  # type: ignore[arg-type]
        is_delimited=True,
        has_header=bool(first.names),
        has_long_rows=is_list,
        has_spaced_items=first.has_spaced_items,
        relation=relation,
        is_file=True,
        is_packed=not is_plain,
        untyped=set(names),
        suggests_decimal_point=first.separator == ",",
        text_files=files,
    )


def packed(reading: Reading, source: Source) -> Source:
    """The same rows from a copy, for files that DuckDB's strict reader refuses."""
    return replace(source, relation=_packed(reading, source.text_files)[0], is_packed=True)


def read_head(reading: Reading, path: Path, name: str) -> Head:
    with _text(path, name, reading.options.encoding or "utf-8") as text:
        lines = first_lines(text)
    if not any(line.strip() for line in lines):
        raise InputError(f"{name} is empty. Export it again.")
    if lines[0].count("\0") > len(lines[0]) // 3:
        raise InputError(f"{name} is not text in this encoding. Give its own, such as --encoding utf-16.")
    suffixes = [suffix.lower() for suffix in path.suffixes]
    refuse_foreign(name, suffixes, lines)
    return detect_head(lines, reading.options, ".dat" in suffixes, reading.is_catalog)


def _plain(reading: Reading, files: Sequence[TextFile]) -> External:
    groups = defaultdict(list)
    for file in files:
        compression = "gzip" if _is_gzip(file.path) else "none"
        groups[tuple(column_names(file.header)), file.separator, file.skip, compression].append(
            glob.escape(str(file.path))
        )
    rows = reading.session.subquery(
        "reading/sources:csv", columns=column_names(files[0].header), groups=list(groups.items())
    )
    return External(rows.sql, is_private=any(file.path in reading.scratch_files for file in files))


def _packed(reading: Reading, files: Sequence[TextFile]) -> tuple[External, int]:
    """One copy of all files, with each row as a single cell, and the most cells in a row."""
    path, width, header = reading.scratch_file("rows.csv"), 1, files[0].header
    csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_ROW))
    with path.open("w", encoding="utf-8", newline="") as copy:
        for file in files:
            for row in _rows_in_order_of(header, reading, file):
                text, width = _BETWEEN_CELLS.join(row).replace('"', '""'), max(width, len(row))
                if (
                    width > _MOST_COLUMNS
                    or len(text) > _LONGEST_ROW
                    or text.count(_BETWEEN_CELLS) > max(len(row) - 1, 0)
                ):
                    raise InputError(
                        f"{file.name} has a row of over {_MOST_COLUMNS:,} cells or {_LONGEST_ROW:,} "
                        "characters, or with the character U+001F. Save it with one line per item."
                    )
                copy.write(f'"{text}"\n')
    rows = reading.session.subquery(
        "reading/sources:packed", path=glob.escape(str(path)), longest=_LONGEST_ROW
    )
    return External(rows.sql, is_private=True), max(width, len(header))


def _rows_in_order_of(header: Sequence[str], reading: Reading, file: TextFile) -> Iterator[list[str]]:
    """One of several files may have the same columns in another order."""
    if file.header == header:
        return _rows(reading, file)
    own = column_names(file.header)
    places = [own.index(found) for name in column_names(header) if (found := find(name, own))]
    return (
        [row[place] if place < len(row) else "" for place in places] + row[len(own) :]
        for row in _rows(reading, file)
    )


def _rows(reading: Reading, file: TextFile) -> Iterator[list[str]]:
    """The rows below the header. A malformed one is an error here."""
    width, fewest, separator = len(file.header), filled_width(file.header), file.separator
    with _text(file.path, file.name, file.encoding) as text:
        lines = islice(text, file.skip, None)
        reader = csv.reader(
            _without_comments(reading, lines, file.comment) if file.comment else lines,
            delimiter=separator,
            skipinitialspace=separator != "\t",
            strict=True,
        )
        line = file.skip + 1
        try:
            for row in reader:
                if row and file.comment:
                    yield row[: filled_width(row)]
                elif (
                    len(row) != width
                    and (filled := filled_width(row))
                    and (filled > width or len(row) < fewest)
                ):
                    raise csv.Error(f"it has {len(row)} cells and the header has {width}")
                elif row:
                    yield row[:width]
                line = file.skip + reader.line_num + 1
        except csv.Error as error:
            raise InputError(
                f"{file.name} is malformed in line {line}: {error}. Correct or remove that line. A cell that "
                f"holds {separator!r} or a quote must be in quotes, with its own quotes doubled. "
                "If each line is a basket, give --layout list."
            ) from error


def _without_comments(reading: Reading, lines: Iterator[str], comment: re.Pattern[str]) -> Iterator[str]:
    for line in lines:
        if comment.match(line):
            reading.left_out["comments"] += 1
            line = "\n"
        yield line


def _require_same_columns(name: str, header: Sequence[str], first_name: str, first: Sequence[str]) -> None:
    lacking = set(first).symmetric_difference(header) - {""}
    if differing := sorted(
        column for column in lacking if not (find(column, first) and find(column, header))
    ):
        raise InputError(
            f"{name} and {first_name} differ in the columns {listing(differing)}. "
            "Export them alike, or narrow the glob."
        )


def _is_gzip(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


@contextmanager
def _text(path: Path, name: str, encoding: str) -> Iterator[TextIO]:
    try:
        codec = "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding
        with (gzip.open if _is_gzip(path) else open)(path, "rt", encoding=codec, newline="") as text:
            yield text
    except LookupError as error:
        raise InputError(f"There is no text encoding {encoding}. Try --encoding cp1252 or utf-16.") from error
    except UnicodeError as error:
        raise InputError(
            f"{name} is not {encoding} text. Give its encoding, such as --encoding cp1252 for a file "
            "from Windows or --encoding utf-16 for Excel's Unicode text."
        ) from error
    except (gzip.BadGzipFile, zlib.error, EOFError, PermissionError) as error:
        raise InputError(f"{name} cannot be read: {error}. Check the file.") from error
