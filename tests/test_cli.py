"""The program as a user meets it."""

import json
import os
import pty
import subprocess

import pytest
from support import SAMPLES, cli, command, shop_file

import sqlminer
from sqlminer.commands import COMMANDS


def strict_json(text):
    return json.loads(text, parse_constant=lambda constant: pytest.fail(f"{constant} is not JSON"))


def test_the_bare_command_says_what_it_took_and_shows_findings(shop):
    shown = cli("run", "--db", shop).stdout
    assert "order_lines, basket order_id, item sku" in shown
    assert shown.count(" sell together in ") == 10


def test_json_is_one_valid_document(shop):
    summary = strict_json(cli("run", "--db", shop, "--min-support", "0.5%", "--json").stdout)
    assert (summary["baskets"], summary["min_count"]) == (3500, 18)
    listed = strict_json(cli("rules", "--db", shop, "--json", "--all", "--limit", 0).stdout)
    assert len(listed) == summary["rules"]
    assert "Infinity" in {rule["conviction"] for rule in listed}


@pytest.mark.slow
def test_listing_filters_sorts_and_counts_the_rest(shop):
    sqlminer.mine(shop, label="name")
    listed = sqlminer.rules(
        shop, item=["Pesto", "Spaghetti"], sort="count", where="fisher_p < 0.01", limit=None
    )
    assert all("Pesto" in rule["rule"] and "Spaghetti" in rule["rule"] for rule in listed)
    assert (
        [rule["count"] for rule in listed] == sorted((rule["count"] for rule in listed), reverse=True) != []
    )
    assert "more with --limit 0" in cli("rules", "--db", shop, "--sort", "jaccard").stdout
    for bad in ({"sort": "lft"}, {"where": "nope"}, {"where": "1; DROP TABLE catalog"}, {"item": "Pest"}):
        with pytest.raises(sqlminer.InputError):
            sqlminer.rules(shop, **bad)


def test_zero_rules_is_a_success_with_a_hint(tmp_path):
    db = shop_file(tmp_path / "shop.duckdb", ["a", "b", "c"])
    assert "No rules." in cli("run", "--db", db, "--min-support", 0.5).stdout
    assert "0 rules shown" in cli("rules", "--db", db).stdout


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (["--min-support", "5"], 2, "--min-count 5"),
        (["--no-such-option"], 2, "No such option"),
        (["--item", "article"], 2, "given article"),
        (["--source", "order_lines", "--item", "article"], 2, "sku"),
        (["--max-rules", "3"], 3, "--max-rules"),
    ],
)
def test_exit_codes(shop, arguments, code, message):
    done = cli("run", "--db", shop, *arguments, code=code)
    assert message in done.stderr
    assert not done.stdout


def test_a_mistyped_database_creates_no_file(tmp_path):
    assert "no database file" in cli("run", "--db", tmp_path / "shpo.duckdb", code=2).stderr
    assert not list(tmp_path.iterdir())


def test_items_cannot_control_the_terminal(tmp_path):
    db = shop_file(tmp_path / "shop.duckdb", [["\x1b[2Jred", "[bold]two\nlines"]] * 60)
    done = cli("run", "--db", db)
    assert "\x1b" not in done.stdout + done.stderr
    assert "{\\x1b[2Jred} => {[bold]two\\nlines}" in done.stdout
    assert "In nearly every basket" in done.stderr


@pytest.mark.slow
def test_progress_is_shown_on_a_terminal_only(shop):
    assert "level" not in cli("run", "--db", shop).stderr
    screen, terminal = pty.openpty()
    subprocess.run(
        command("run", "--db", shop, "--min-count", 30), stdout=terminal, stderr=terminal, check=True
    )
    assert b"level 2: " in os.read(screen, 10_000)


@pytest.mark.parametrize("name", COMMANDS)
def test_help_has_examples(name):
    assert f"sqlminer {name} " in cli(name, "--help").stdout.partition("Examples:")[2]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"label": "nmae"}, "Did you mean name"),
        ({"value": "quantity * prize"}, "Did you mean price"),
        ({"where": 'store = "Online"'}, "single quotes"),
        ({"where": "store = 'online'"}, "No basket is left"),
    ],
)
def test_a_typo_is_named_and_leaves_the_earlier_results(shop, options, message):
    sqlminer.mine(shop, top=5)
    with pytest.raises(sqlminer.InputError, match=message):
        sqlminer.mine(shop, source=SAMPLES / "shop.csv", **options)
    assert sqlminer.rules(shop)


@pytest.mark.slow
def test_a_shortlist_of_one_segment_is_listed_and_exported(shop, tmp_path):
    result = sqlminer.mine(shop, by="store", label="name", exclude="delivery", min_support="2%")
    assert any("Did you mean Delivery" in warning for warning in result.summary.warnings)
    listed = sqlminer.rules(shop, segment="Harbour", limit=7)
    assert {rule["segment"] for rule in listed} == {"Harbour"}
    cli("export", "--db", shop, "--segment", "Harbour", "--limit", 7, "--out", tmp_path / "short.json")
    exported = strict_json((tmp_path / "short.json").read_text())
    assert [(row["rule"], row["adjusted_p"]) for row in exported] == [
        (r["rule"], r["adjusted_p"]) for r in listed
    ]


def test_items_that_share_a_label_are_told_apart(tmp_path):
    db = shop_file(tmp_path / "shop.duckdb", ["ab"] * 2)
    result = sqlminer.mine(db, query="SELECT *, 'Tea' AS name FROM transactions", label="name")
    assert ("{Tea (a)} => {Tea (b)}",) in result.table("cross_sell").select("rule").fetchall()


def test_a_warning_where_small_segments_drown_the_large_ones(tmp_path):
    db = shop_file(tmp_path / "shop.duckdb", ["xy"] * 3 + ["ab", "c", "d"] * 30)
    assert "97% of the baskets" in sqlminer.mine(db, by="basket_id < 3", top=2).summary.warnings[0]
