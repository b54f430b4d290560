"""Opens CSV files and their kin. DuckDB reads them, with nothing left for it to guess."""

import codecs
import csv
import glob
import gzip
import sys
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import NamedTuple, TextIO

from sqlminer.errors import InputError
from sqlminer.names import listing, quote
from sqlminer.options import ReadingOptions
from sqlminer.reading.columns import ITEM, ITEMS, NUMBERED_ITEM, find, matching
from sqlminer.reading.header import HEAD_LINES, WHOLE_LINE, Head, column_names, filled_width, find_head
from sqlminer.reading.shapes import are_flags, are_unique, is_bracketed
from sqlminer.reading.source import Reading, Source
from sqlminer.steps.relations import External


@dataclass(frozen=True)
class TextFile:
    path: Path
    name: str
    encoding: str | None = None
    separator: str | None = None


class _Shape(NamedTuple):
    """What files must share to be read in one call."""

    names: tuple[str, ...]
    separator: str = ","
    skip: int = 0
    compression: str = "none"
    is_ragged: bool = False


def open_delimited(
    reading: Reading, name: str, given: Sequence[Path | TextFile], wanted: Sequence[str] | None
) -> Source:
    options = reading.options
    separator = character(options.separator, "--separator") if wanted is None else None
    files = [
        TextFile(path, path.name, options.encoding, separator) if isinstance(path, Path) else path
        for path in given
    ]
    heads = {file: _head(reading, file, wanted) for file in files}
    first = heads[files[0]]
    if first.titles:
        reading.notes.append(
            f"The data starts below line {first.skip} of {files[0].name}; titles are left out."
        )
    if wanted is None and not options.layout and _has_long_rows(first, options):
        reading.recognise(layout="list")
        reading.notes.append("Recognised the list layout.")
    is_list = wanted is None and reading.options.layout == "list"

    def source(rewrite: bool, blanks: bool = False) -> Source:
        shapes: dict[_Shape, list[Path]] = {}
        for file, head in heads.items():
            is_ragged = head.names is None or is_list
            if rewrite or is_ragged or not _is_regular(file, head):
                path, shape = _rewritten(reading, file, head, is_ragged)
            else:
                path, compression = file.path, "gzip" if _is_gzip(file) else "none"
                names = column_names(head.names or [], 0)
                shape = _Shape(tuple(names), head.separator, head.skip, compression)
            shapes.setdefault(shape, []).append(path)
        return replace(
            _union(reading, name, shapes, first, blanks),
            rewritten=None if rewrite else lambda: source(True, blanks),
            with_blanks=lambda: source(rewrite, True),
        )

    _require_same_columns(heads)
    # A failed statement would cost a caller their open transaction, so there the copy comes first.
    return source(rewrite=reading.session.in_transaction())


def _has_long_rows(head: Head, options: ReadingOptions) -> bool:
    """Whether the header allows rows of any length: it numbers the items, or ends in an unquoted list."""
    names = head.names or []
    tails = [",".join(row[len(names) - 1 :]) for row in head.rows]
    is_plural = matching(ITEMS, names[-1:]) and are_unique([row[0] for row in head.rows])
    is_cut = any(filled_width(row) > len(names) for row in head.rows) and (
        bool(is_plural) or all(map(is_bracketed, filter(None, tails)))
    )
    numbered = [names.index(name) for name in matching(NUMBERED_ITEM, names)]
    cells = [row[place] for row in head.rows for place in numbered if place < len(row)]
    has_item = options.item or matching(ITEM, names[1:])
    return is_cut or (len(numbered) > 1 and not has_item and not are_flags(cells))


def character(given: str | None, option: str) -> str | None:
    named = {"tab": "\t", "\\t": "\t", "space": " "}.get((given or "").lower(), given)
    if named is not None and (len(named) != 1 or named in '"\r\n'):
        raise InputError(f"{option} takes one character, or tab or space, and not {given!r}.")
    return named


def _union(
    reading: Reading, name: str, shapes: dict[_Shape, list[Path]], first: Head, blanks: bool
) -> Source:
    names = max((shape.names for shape in shapes), key=len)
    selects = [
        reading.session.subquery(
            "reading/csv", paths=[glob.escape(str(p)) for p in paths], blanks=blanks, **shape._asdict()
        ).sql
        for shape, paths in shapes.items()
    ]
    columns = dict.fromkeys(names, "VARCHAR")
    union = " UNION ALL BY NAME ".join(selects)
    return Source(
        name,
        External(
            f"(SELECT {', '.join(map(quote, names))} FROM ({union}) AS files)" if selects[1:] else union,
            is_private=any(path in reading.scratch_files for paths in shapes.values() for path in paths),
        ),
        columns,
        is_file=True,
        untyped=columns,
        decimal="." if first.separator == "," else None,
        has_header=first.names is not None,
        is_delimited=True,
        head=[[cell or None for cell in (row + [""] * len(names))[: len(names)]] for row in first.rows],
    )


def _head(reading: Reading, file: TextFile, wanted: Sequence[str] | None) -> Head:
    with _opened(file) as text:
        lines = list(islice(text, HEAD_LINES))
    if not any(line.strip() for line in lines):
        raise InputError(f"{file.name} is empty. Export it again.")
    if lines[0].count("\0") > len(lines[0]) // 3:
        raise InputError(
            f"{file.name} is not text in this encoding. Give its own, such as --encoding utf-16."
        )
    options = reading.options
    is_fimi = ".dat" in map(str.lower, file.path.suffixes) and not any(c in lines[0] for c in ",;\t|")
    is_spaced = file.separator == " " or (is_fimi and not file.separator)
    is_list = options.layout == "list" or (is_fimi and not options.layout)
    if is_spaced and is_list and wanted is None and not options.basket:
        # As one cell, because a line may have thousands of items.
        reading.recognise(item_separator=" ", header=options.header or "no")
        return find_head(lines, WHOLE_LINE, reading.options, wanted)
    return find_head(lines, " " if is_spaced else file.separator, options, wanted)


def _is_regular(file: TextFile, head: Head) -> bool:
    """Whether DuckDB may read the file itself. It counts title lines and padded quotes in its own way."""
    is_utf8 = codecs.lookup(file.encoding or "utf-8").name in ("utf-8", "utf-8-sig")
    if not is_utf8 or head.separator == " ":
        return False
    with _opened(file) as text:
        lines = list(islice(text, HEAD_LINES))
    has_odd_quotes = any(line.count('"') % 2 for line in lines[: head.skip]) or any(
        f'{head.separator} "' in line or '  "' in line for line in lines
    )
    return not has_odd_quotes and len({line[len(line.rstrip("\r\n")) :] for line in lines} - {""}) <= 1


def _rewritten(reading: Reading, file: TextFile, head: Head, is_ragged: bool) -> tuple[Path, _Shape]:
    """A copy in UTF-8 with commas and one kind of line end. A malformed row is an error here."""
    header = head.names or []
    width, fewest = len(header), filled_width(header)
    path = reading.scratch_file("rows.csv")
    csv.field_size_limit(max(csv.field_size_limit(), min(sys.maxsize, 2_000_000)))
    with _opened(file) as text, path.open("w", encoding="utf-8", newline="") as copy:
        lines = islice(text, head.skip, None)
        reader = csv.reader(
            lines, delimiter=head.separator, skipinitialspace=head.separator != "\t", strict=True
        )
        writer, line = csv.writer(copy), head.skip + 1
        try:
            for row in reader:
                is_empty_line = not row
                if len(row) != len(header) or is_ragged:
                    filled = filled_width(row)
                    if is_ragged:
                        row, width = row[:filled], max(width, filled)
                    elif filled and (filled > width or len(row) < fewest):
                        raise csv.Error(f"it has {len(row)} cells and the header has {width}")
                    else:
                        row = (row + [""] * width)[:width]
                if not is_empty_line:
                    writer.writerow(row)
                line = head.skip + reader.line_num + 1
        except csv.Error as error:
            raise InputError(
                f"{file.name} is malformed in line {line}: {error}. Correct or remove that line. A cell that "
                f"holds {head.separator!r} or a quote must be in quotes, with its own quotes doubled. "
                "If each line is a basket, give --layout list."
            ) from error
    return path, _Shape(tuple(column_names(header, max(width, 1))), is_ragged=is_ragged)


def _require_same_columns(heads: dict[TextFile, Head]) -> None:
    (first, known), *others = [(file, list(filter(None, head.names or ()))) for file, head in heads.items()]
    for file, names in others:
        differing = [n for n in names if not find(n, known)] + [n for n in known if not find(n, names)]
        if differing:
            raise InputError(
                f"{file.name} and {first.name} differ in the columns {listing(differing)}. "
                "Export them alike, or narrow the glob."
            )


def _is_gzip(file: TextFile) -> bool:
    return file.path.suffix.lower() == ".gz"


@contextmanager
def _opened(file: TextFile) -> Iterator[TextIO]:
    encoding = file.encoding or "utf-8"
    try:
        codec = "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding
        with (gzip.open if _is_gzip(file) else open)(file.path, "rt", encoding=codec, newline="") as text:
            yield text
    except LookupError as error:
        raise InputError(f"There is no text encoding {encoding}. Try --encoding cp1252 or utf-16.") from error
    except UnicodeError as error:
        raise InputError(
            f"{file.name} is not {encoding} text. Give its encoding, such as --encoding cp1252 for a file "
            "from Windows or --encoding utf-16 for Excel's Unicode text."
        ) from error
    except (gzip.BadGzipFile, zlib.error, EOFError, PermissionError) as error:
        raise InputError(f"{file.name} cannot be read: {error}. Check the file.") from error
