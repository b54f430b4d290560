"""The package works outside the checkout."""

import json
import os
import subprocess
import sys
import zipfile

import pytest
from support import ROOT, SAMPLES, data_of_report

pytestmark = pytest.mark.slow


def test_a_wheel_built_from_the_sdist_mines_and_reports(tmp_path):
    build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    (wheel,) = tmp_path.glob("*.whl")
    zipfile.ZipFile(wheel).extractall(tmp_path / "site")

    def run(*arguments):
        environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
        return subprocess.check_output([sys.executable, *arguments], cwd=tmp_path, env=environment, text=True)

    assert run("-c", "from sqlminer.steps.templates import SQL_FOLDER; print(SQL_FOLDER)").startswith(
        str(tmp_path)
    )
    source = ["--source", SAMPLES / "windel.csv", "--min-count", "3", "--min-confidence", "0.75"]
    assert json.loads(run("-m", "sqlminer", "run", "--db", "new.duckdb", *source, "--json"))["rules"] == 8
    run("-m", "sqlminer", "report", "--db", "new.duckdb", "--out", "report.html")
    assert "Windel" in str(data_of_report(tmp_path / "report.html"))
