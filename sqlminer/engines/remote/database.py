"""Sends SELECTs to another database, and gets their rows as Parquet files."""

import json
import os
import re
import subprocess
import sys
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from sqlglot import exp
from sqlglot.errors import SqlglotError

from sqlminer.engines.remote.address import PASSWORD_VARIABLE, Address
from sqlminer.errors import InputError, LimitError, LockedError, SqlminerError
from sqlminer.steps.templates import render

_REFUSED_LOGIN = re.compile("password|denied|login|does not exist|unknown database|invalid", re.IGNORECASE)


class RemoteDatabase:
    def __init__(self, given: str) -> None:
        self.address = address = Address.of(given)
        self.dialect, self.has_loose_types = address.dialect, address.dialect == "sqlite"
        if not self.has_loose_types and not find_spec("connectorx"):
            raise InputError('This --from needs a driver. In the sqlminer folder, run: pip install ".[from]"')
        self._fetcher = subprocess.Popen(
            [sys.executable, "-P", str(Path(__file__).with_name("fetcher.py"))],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=os.environ | {"RUST_BACKTRACE": "0", "RUST_LOG": "error"},
            encoding="utf-8",
            errors="replace",
        )

    def close(self) -> None:
        with self._fetcher:
            self._fetcher.kill()

    def verbatim(self, sql: str) -> str:
        return sql

    def sql(self, step: str, /, **context: object) -> str:
        """A step of sql/remote.sql, which is in this database's own dialect."""
        return render(step, self.dialect, **context)

    def name(self, *parts: str) -> str:
        return ".".join(exp.to_identifier(part, quoted=True).sql(self.dialect) for part in parts)

    def text(self, value: str) -> str:
        return exp.Literal.string(value).sql(self.dialect)

    def select(self, columns: Sequence[str], source: str, where: str = "", limit: int | None = None) -> str:
        query = exp.select(*(exp.Var(this=column) for column in columns)).from_(exp.Var(this=source))
        query = query.where(exp.Var(this=where)) if where else query
        return (query if limit is None else query.limit(limit)).sql(self.dialect)

    def local_type(self, own: str) -> str:
        """DuckDB's type for one of this database's. A decimal that declares no digits is a bare DECIMAL."""
        if self.has_loose_types:
            if "int" in own.lower():
                return "BIGINT"
            return "DOUBLE" if re.match("real|floa|doub", own.lower()) else "VARCHAR"
        if re.fullmatch(r"numeric|decimal|money", own, re.IGNORECASE):
            return "DECIMAL"
        try:
            found = exp.DataType.build(re.sub(r"(?<=int)\(\d+\)| zerofill", "", own), dialect=self.dialect)
        except (SqlglotError, ValueError):
            return "VARCHAR"
        if found.is_type(*exp.DataType.FLOAT_TYPES):
            return "DOUBLE"
        if found.is_type(*exp.DataType.TEMPORAL_TYPES) and not found.is_type("date", "time", "timetz"):
            # MySQL writes its timestamps without their zone.
            return "TIMESTAMPTZ" if re.search("with time zone|offset", own) else "TIMESTAMP"
        name = found.sql("duckdb")
        name = {"INT": "INTEGER", "UINT": "UINTEGER", "MEDIUMINT": "INTEGER"}.get(name, name)
        return name if re.fullmatch(r"U?\w*INT(EGER)?|DECIMAL\(.*|DATE|BOOLEAN|UUID", name) else "VARCHAR"

    def fetch(self, query: str, path: Path) -> int:
        """Writes the rows to the file, and counts them."""
        requests, answers = self._fetcher.stdin, self._fetcher.stdout
        assert requests and answers
        print(
            json.dumps({"url": self.address.url, "query": query, "path": str(path)}),
            file=requests,
            flush=True,
        )
        cause = "The driver has stopped."
        for line in answers:
            if "ERROR r2d2]" in line:  # a connection has failed, and would be tried again and again
                raise self._not_opened(line.partition("] ")[2])
            if line.startswith("answer "):
                answer = json.loads(line.removeprefix("answer "))
                if "rows" in answer:
                    return int(answer["rows"])
                raise self._refusal(answer["error"])
            cause = line
        raise SqlminerError(f"{self.address.shown} cannot be read. {self.address.without_secrets(cause)}")

    def _not_opened(self, cause: str) -> SqlminerError:
        cause = self.address.without_secrets(cause.strip())
        advice = "" if self.address.secrets else f" A password goes in the URL, or in {PASSWORD_VARIABLE}."
        return (InputError if _REFUSED_LOGIN.search(cause) else SqlminerError)(
            f"{self.address.shown} cannot be opened. Check --from, and that the server is running.{advice} "
            f"{cause}"
        )

    def _refusal(self, cause: str) -> SqlminerError:
        cause = self.address.without_secrets(cause.partition(" in SELECT ")[0])
        if "database is locked" in cause:
            return LockedError(f"{self.address.shown} is being written by another program.")
        if re.search("No space left|File too large", cause):
            return LimitError("The disk is full. Free some space in the folder for temporary files.")
        advice = (
            " Cast that column to text in --query, or leave it out." if "not implemented" in cause else ""
        )
        return InputError(f"{self.address.shown} cannot be read as asked. {cause}{advice}")
