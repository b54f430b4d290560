"""Job files, and the recipes for ERP exports."""

import json
import random

import pytest
from support import SAMPLES, cli

import sqlminer
from sqlminer import InputError


@pytest.fixture
def job(tmp_path):
    folder = tmp_path / "jobs [1]"
    folder.mkdir()
    (folder / "lines.csv").write_text("order,item\n1,a\n1,b\n2,a\n")

    def write(text):
        (folder / "job.toml").write_text(text, encoding="utf-8")
        return folder / "job.toml"

    return write


@pytest.mark.slow
def test_paths_are_relative_to_the_job_and_the_command_line_wins(job):
    path = job('\ufeffdb = "shop.duckdb"\nsource = "lin*.csv"\nmin-count = 1\nmin_confidence = 0.9\n')
    assert sqlminer.mine(config=path).summary.rules == 1
    assert (path.parent / "shop.duckdb").exists()
    assert json.loads(cli("run", "--config", path, "--min-confidence", "0.5", "--json").stdout)["rules"] == 2
    assert sqlminer.mine(config=path, query="SELECT 1 AS basket, 2 AS item").summary.baskets == 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("min_suport = 0.1", "unknown key min_suport. Did you mean min_support"),
        ("[run]\ntop = 3", "no \\[sections\\]"),
        ("top = 3\ntop = 4", "not valid TOML"),
        ("min_count = 1\nmin-count = 2", "twice"),
        ("exclude = true", "exclude must be a text"),
        ("source = 3", "--source needs a non-empty text"),
        ("min_support = 5", r"job\.toml: --min-support.*5%"),
    ],
)
def test_a_wrong_job_is_refused(job, text, message):
    with pytest.raises(InputError, match=message):
        sqlminer.mine(config=job(text))


@pytest.mark.slow
def test_any_job_is_run_or_refused_as_bad_input(job):
    rng = random.Random(0)
    keys = [
        "source",
        "catalog",
        "basket",
        "where",
        "top",
        "exclude",
        "bins",
        "edges",
        "separator",
        "encoding",
    ]
    values = [
        "1",
        "-1",
        "nan",
        "[]",
        "[[1]]",
        "{a = 1}",
        '""',
        '"x"',
        '"\\u0000"',
        "2026-01-01",
        '["a", 1]',
        '"~x"',
    ]
    for _ in range(60):
        key = rng.choice(keys)
        path = job(f"{key} = {rng.choice(values)}\n" + 'source = "lines.csv"\n' * (key != "source"))
        try:
            assert sqlminer.mine(config=path).summary.baskets <= 4
        except InputError as error:
            assert str(error)


@pytest.mark.parametrize(
    ("name", "audit", "rule", "value"),
    [
        ("sap", {"used": 5, "netted_out": 2, "filtered": 3, "titles": 1}, "{Pump} => {Dichtung}", 1854),
        ("business_central", {"used": 5, "filtered": 3}, "{Desk} => {Desk lamp}", 3346),
        ("odoo", {"used": 5, "filtered": 6}, "{[T-1] Tent} => {[P-8] Pegs}", 493.5),
        ("shopify", {"used": 5, "basket_filtered": 4}, "{Teapot} => {Green tea}", 86.5),
    ],
)
def test_recipes(name, audit, rule, value):
    result = sqlminer.mine(config=SAMPLES / "erp" / f"{name}.toml")
    assert (result.summary.baskets, result.summary.rules, result.summary.audit) == (3, 2, audit)
    assert (rule, 2) in result.rules.select("rule, count").fetchall()
    assert result.table("rule_measures").select("value").fetchall() == [(value,)] * 2
