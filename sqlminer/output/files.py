"""Writes a file whole or not at all, and never over the data that it came from."""

import errno
import glob
import os
import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlminer.errors import InputError, LimitError, SqlminerError
from sqlminer.options import ReadingOptions
from sqlminer.session import Session

_DUCKDB_SUFFIXES = (".duckdb", ".ddb", ".wal")
_FILE_IN_SQL = re.compile(r"""(?=(['"])([^'"\n]+\.\w+)\1)""")


def inputs_of(session: Session, options: ReadingOptions) -> list[object]:
    """The databases, the source and the catalog, and the files that the run's query or a view names."""
    databases, views = session.engine.files_in_use()
    named = [found[2] for found in _FILE_IN_SQL.finditer("\n".join([options.query or "", *views]))]
    return [options.source, options.catalog, options.from_, *databases, *named]


def _checked_target(out: str | os.PathLike[str], inputs: Iterable[object], option: str = "--out") -> Path:
    """The file that writing to `out` replaces, with links followed.

    `inputs` are the database, the source and the catalog as they were given. Paths and globs among them
    are protected, each with its write-ahead log; table names, connections and frames are passed over.
    """
    target = Path(os.path.realpath(Path(out).expanduser()))
    if not target.parent.is_dir():
        raise InputError(f"The folder of {out} does not exist. Create it, or change {option}.")
    if target.exists() and not target.is_file():
        raise InputError(f"{out} is not a plain file. Give {option} a file name.")
    if target.suffix.lower() in _DUCKDB_SUFFIXES:
        raise InputError(f"{out} names a database file. Give {option} another name.")
    for given in inputs:
        if isinstance(given, str | os.PathLike) and _covers(os.path.expanduser(given), target):  # noqa: PTH111
            raise InputError(f"Writing {out} would overwrite data in {given}. Give {option} another name.")
    return target


@contextmanager
def whole_file(
    out: str | os.PathLike[str], inputs: Iterable[object], option: str = "--out"
) -> Iterator[Path]:
    """A path to write to, in a scratch folder. It takes the place of `out` if the block succeeds."""
    target = _checked_target(out, inputs, option)
    try:
        with TemporaryDirectory(prefix=".sqlminer-", dir=target.parent) as folder:
            draft = Path(folder, "draft")
            yield draft
            with draft.open("rb+") as written:
                os.fsync(written.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
    except OSError as error:
        is_full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        raise (LimitError if is_full else SqlminerError)(
            f"{out} cannot be written: {error.strerror or error}. Check the folder's rights and free space."
        ) from error


def _covers(pattern: str, target: Path) -> bool:
    matches = glob.glob(pattern, recursive=True, include_hidden=True)  # noqa: PTH207
    for path in (pattern, f"{pattern}.wal", f"{os.path.realpath(pattern)}.wal", *matches):
        if os.path.realpath(path) == str(target):
            return True
        if os.path.exists(path) and target.exists() and target.samefile(path):  # noqa: PTH110
            return True
    return False
