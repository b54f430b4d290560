"""Opens CSV files and their kin. DuckDB reads them, with nothing left for it to guess."""

import codecs
import csv
import glob
import gzip
import zlib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import TextIO

from sqlminer.errors import InputError
from sqlminer.names import listing
from sqlminer.reading.cells import is_total
from sqlminer.reading.columns import find
from sqlminer.reading.context import Reading
from sqlminer.reading.header import FIRST_LINES, Head, column_names, detect_head, filled_width, has_long_rows
from sqlminer.reading.source import Source, TextFile
from sqlminer.steps.relations import External

_LONGEST_CELL = 2_000_000


def open_text(reading: Reading, name: str, paths: Mapping[Path, str]) -> Source:
    """`paths` has each file's name for messages."""
    options, encoding = reading.options, reading.options.encoding or "utf-8"
    heads = {path: _read_head(reading, path, shown) for path, shown in paths.items()}
    first_path, first = next(iter(heads.items()))
    if first.titles:
        reading.notes.append(
            f"The data starts below line {first.skip} of {paths[first_path]}; titles are left out."
        )
    is_list = options.layout == "list" if options.layout else has_long_rows(first, options)
    # A failed statement would cost a caller their open transaction, so there DuckDB gets no first try.
    may_try = codecs.lookup(encoding).name in ("utf-8", "utf-8-sig") and not reading.session.in_transaction()
    files = []
    for path, head in heads.items():
        _require_same_columns(paths[path], head.names, paths[first_path], first.names)
        is_ragged = is_list or not head.names
        file = TextFile(
            path, paths[path], encoding, head.separator, head.skip, head.names, len(head.names), is_ragged
        )
        files.append(file if may_try and head.is_regular and not is_ragged else _rewrite(reading, file))
    names = _columns(files)
    rows = [row + [""] * (len(names) - len(row)) for row in first.rows if not is_total(row[0])]
    return Source(
        name,
        dict.fromkeys(names, "VARCHAR"),
        first_rows={name: [row[place] for row in rows] for place, name in enumerate(names)},
        is_delimited=True,
        has_header=bool(first.names),
        has_long_rows=is_list,
        has_spaced_items=first.has_spaced_items,
        relation=_relation(reading, files),
        is_file=True,
        untyped=set(names),
        suggests_decimal_point=first.separator == ",",
        text_files=files,
    )


def rewritten(reading: Reading, source: Source) -> Source:
    """The same rows from copies, for files that DuckDB's strict reader refuses."""
    files = [file if file.is_rewritten else _rewrite(reading, file) for file in source.text_files]
    return replace(source, relation=_relation(reading, files), text_files=files)


def _read_head(reading: Reading, path: Path, name: str) -> Head:
    with _text(path, name, reading.options.encoding or "utf-8") as text:
        lines = list(islice(text, FIRST_LINES))
    if not any(line.strip() for line in lines):
        raise InputError(f"{name} is empty. Export it again.")
    if lines[0].count("\0") > len(lines[0]) // 3:
        raise InputError(f"{name} is not text in this encoding. Give its own, such as --encoding utf-16.")
    return detect_head(lines, reading.options, ".dat" in map(str.lower, path.suffixes), reading.is_catalog)


def _columns(files: Sequence[TextFile]) -> list[str]:
    widest = max(files, key=lambda file: file.width)
    return column_names(widest.header, widest.width)


def _relation(reading: Reading, files: Sequence[TextFile]) -> External:
    groups = defaultdict(list)
    for file in files:
        names = tuple(column_names(file.header, file.width))
        compression = "gzip" if _is_gzip(file.path) else "none"
        groups[names, file.separator, file.skip, compression, file.is_ragged].append(
            glob.escape(str(file.path))
        )
    rows = reading.session.subquery(
        "reading/sources:csv", columns=_columns(files), groups=list(groups.items())
    )
    return External(rows.sql, is_private=any(file.path in reading.scratch_files for file in files))


def _rewrite(reading: Reading, file: TextFile) -> TextFile:
    """A copy in UTF-8 with commas and one kind of line end. A malformed row is an error here."""
    path, width, fewest = reading.scratch_file("rows.csv"), file.width, filled_width(file.header)
    csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))
    with (
        _text(file.path, file.name, file.encoding) as text,
        path.open("w", encoding="utf-8", newline="") as copy,
    ):
        lines, separator = islice(text, file.skip, None), file.separator
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=separator != "\t", strict=True)
        writer, line = csv.writer(copy), file.skip + 1
        try:
            for row in reader:
                if row and file.is_ragged:
                    filled = filled_width(row)
                    width = max(width, filled)
                    writer.writerow(row[:filled])
                elif row and len(row) == width:
                    writer.writerow(row)
                elif (filled := filled_width(row)) and (filled > width or len(row) < fewest):
                    raise csv.Error(f"it has {len(row)} cells and the header has {width}")
                elif row:
                    writer.writerow((row + [""] * width)[:width])
                line = file.skip + reader.line_num + 1
        except csv.Error as error:
            raise InputError(
                f"{file.name} is malformed in line {line}: {error}. Correct or remove that line. A cell that "
                f"holds {separator!r} or a quote must be in quotes, with its own quotes doubled. "
                "If each line is a basket, give --layout list."
            ) from error
    return replace(
        file, path=path, encoding="utf-8", separator=",", skip=0, width=max(width, 1), is_rewritten=True
    )


def _require_same_columns(name: str, header: Sequence[str], first_name: str, first: Sequence[str]) -> None:
    differing = [n for n in header if n and not find(n, first)] + [
        n for n in first if n and not find(n, header)
    ]
    if differing:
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
