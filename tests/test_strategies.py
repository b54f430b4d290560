"""Every strategy ends in exactly the rows and ids of the plain run."""

import json
import random

import duckdb
import pytest
from support import cli, contents, itemsets_of, mined, random_baskets, shop_file, store

import sqlminer
from sqlminer.mining import baskets as gathering

STRATEGIES = ["partition", "sample", "dynamic"]


def drifting(seed, count):
    """Habits change twice from the first basket to the last."""
    return [basket for era in range(3) for basket in random_baskets(seed * 3 + era, count // 3, "abcdefg")]


@pytest.mark.parametrize("strategy", STRATEGIES)
@pytest.mark.parametrize("seed", range(7))
def test_same_result_as_the_plain_run(strategy, seed):
    rng = random.Random(seed)
    baskets = drifting(seed, 240) if seed % 2 else random_baskets(seed, items="abcdefg")
    options = rng.choice([{"min_count": 1}, {"min_count": 4}, {"min_support": "0.2"}, {"top": 30}])
    options["max_length"] = rng.choice([None, None, None, 1, 2, 3])
    parts = None if strategy == "sample" else rng.choice([None, 2, 3, 5])
    result = mined(baskets, strategy=strategy, parts=parts, **options)
    assert contents(result) == contents(mined(baskets, **options))
    assert result.table("run").select("strategy, passes >= 1").fetchall() == [(strategy, True)]


@pytest.mark.parametrize("strategy", STRATEGIES)
@pytest.mark.parametrize(
    "options", [{"by": "basket_id % 3"}, {"consequent": "b"}, {"query": "FROM transactions LIMIT 0"}]
)
def test_with_segments_constraints_and_no_lines(strategy, options):
    baskets = drifting(1, 300)
    assert contents(mined(baskets, strategy=strategy, min_support=0.2, **options)) == contents(
        mined(baskets, min_support=0.2, **options)
    )


def test_a_sample_that_misses_a_habit_takes_more_passes():
    connection = duckdb.connect()
    odd = [n for (n,) in connection.sql("FROM range(200) t(n) WHERE hash(n::INTEGER) % 2 = 1").fetchall()]
    store(connection, ["abcde" if number in odd else "xy" for number in range(200)])
    result = sqlminer.mine(connection, strategy="sample", min_count=10)
    assert result.summary.passes > 1
    assert itemsets_of(result)[frozenset("abcde")] == len(odd)


def test_dynamic_takes_fewer_passes_than_there_are_levels():
    result = mined(["abcdef"] * 200, strategy="dynamic", min_count=10, max_consequent=1)
    assert result.summary.itemsets == 63
    assert result.summary.passes == 2


def test_parts_follow_the_memory_limit(monkeypatch):
    monkeypatch.setattr(gathering, "_BYTES_PER_LINE", 10**6)
    stages = []
    mined(["abc"] * 1000, strategy="partition", min_count=500, memory_limit="1GB", progress=stages.append)
    assert "mining part 4 of 4" in [progress.stage for progress in stages]


def test_a_preview_is_close_and_marked_everywhere(tmp_path):
    db = shop_file(tmp_path / "shop.duckdb", ["ab", "ab", "ac", "d"] * 5000)
    done = cli("run", "--db", db, "--sample", "10%", "--min-count", 2000, "--json")
    summary = json.loads(done.stdout)
    assert summary["approximate"]
    assert "approximate" in done.stderr
    assert summary["min_count"] == 200
    assert 1800 < summary["baskets"] < 2200
    with duckdb.connect(str(db)) as connection:
        assert connection.sql("SELECT approximate FROM mining.run").fetchall() == [(True,)]
        ((support,),) = connection.sql(
            "SELECT support FROM mining.itemsets WHERE items = ['a', 'b']"
        ).fetchall()
    assert support == pytest.approx(0.5, abs=0.04)
    for answer in (sqlminer.rules(db), sqlminer.bundles(db), sqlminer.recommend(db, "b")):
        assert "approximate" in answer.warnings[0]
