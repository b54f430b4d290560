"""What is given as db: no URL reaches DuckDB, and no secret reaches a message."""

import sys
import traceback
from pathlib import Path

import pytest
from servers import free_port

import sqlminer

SECRET = "hunter2secret"


def everything_about(error):
    chain = []
    while error:
        chain += [repr(error), repr(vars(error)), *traceback.format_exception_only(error)]
        error = error.__cause__ or error.__context__
    return "".join(chain)


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://me:{secret}@{here}/shop",
        "postgresql://me:x@{secret}@{here}/shop",
        "postgresql://me:{secret}/x@{here}/shop",
        "postgresql://me:{secret}%zz@{here}/shop",
        "postgresql://127.0.0.1:{secret}/shop",
        "postgresql://{here}/shop?password=x&{secret}",
        "postgresql://{here}/shop?password=x@{secret}",
        "host=127.0.0.1 port=1 password=x {secret}",
        "postgresql+psycopg://me:{secret}@{here}/shop",
        "postgresql:/me:{secret}@{here}/shop",
        " postgresql://me:{secret}@{here}/shop",
        "jdbc:postgresql://{here}/shop?password={secret}",
        "me:{secret}@{here}/shop",
        "sc://{here}/;token{secret}",
        "sc://me:{secret}@{here}",
        "sc://{here}/path;token={secret}",
        "sc://{here}/;token={secret}",
    ],
)
def test_secrets_stay_out_of_errors(url, tmp_path, monkeypatch, capfd):
    pytest.importorskip("pyspark" if url.startswith("sc:") else "psycopg")
    monkeypatch.chdir(tmp_path)
    url = url.format(secret=SECRET, here=f"127.0.0.1:{free_port()}")
    for db in (url, Path(url)):
        with pytest.raises(sqlminer.SqlminerError, match="--db") as caught:
            sqlminer.mine(db)
        assert SECRET not in everything_about(caught.value) + "".join(capfd.readouterr())
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("url", "driver", "extra"),
    [("postgresql://127.0.0.1:1/x", "psycopg", "postgres"), ("sc://127.0.0.1:1", "pyspark", "spark")],
)
def test_a_missing_driver_gets_the_install_command(url, driver, extra, monkeypatch):
    for name in [name for name in sys.modules if name.startswith((f"sqlminer.engines.{extra}", driver))]:
        monkeypatch.delitem(sys.modules, name)
    monkeypatch.setitem(sys.modules, driver, None)
    with pytest.raises(sqlminer.InputError, match=rf'pip install "\.\[{extra}\]"'):
        sqlminer.mine(url)
