"""The report, opened in headless Chromium."""

import csv
import json
import random
import re
import shutil
from contextlib import contextmanager

import duckdb
import pyarrow
import pytest
from playwright.sync_api import expect, sync_playwright
from shops import independent_baskets, plant
from support import cli, data_of_report, random_baskets, shop_file, store

import sqlminer

pytestmark = pytest.mark.slow
MARKUP = ["<img src=x onerror=alert(1)>", "</script><!--<script>", '<a href="//x">b</a> &amp; %{x}']
BASKETS = [
    *[["pasta", "pesto"]] * 31,
    *[["pasta"]] * 19,
    *[["gin", "lime", "tonic"]] * 20,
    *[MARKUP] * 12,
    *[["milk"]] * 118,
]
_QUIET = (
    "--disable-gpu --disable-quic --disable-background-networking --disable-component-update --disable-sync"
)


@pytest.fixture(scope="module")
def browser():
    if not (program := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("Chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=_QUIET.split())


@contextmanager
def opened(browser, path, address="", **settings):
    """The page may raise no error, open no dialog and request nothing."""
    faults = []
    with browser.new_page(**{"viewport": {"width": 1280, "height": 900}} | settings) as page:
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: faults.append(dialog.message) or dialog.dismiss())
        page.on(
            "request",
            lambda request: not request.url.startswith(path.as_uri()) and faults.append(request.url),
        )
        page.set_default_timeout(15_000)
        page.goto(f"{path.as_uri()}#{address}")
        page.wait_for_selector("body[data-ready]")
        yield page
    assert not faults


def written(folder, db, **options):
    sqlminer.mine(db, **options)
    sqlminer.report(db, out := folder / "report.html")
    return out


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    return written(tmp_path_factory.mktemp("report"), store(duckdb.connect(), BASKETS), min_count=5)


@pytest.fixture
def page(browser, report):
    with opened(browser, report) as page:
        yield page


@pytest.fixture(scope="module")
def gift_shop(tmp_path_factory):
    """Thousands of long names that differ only at their ends. Returns the page and the database."""
    colours = ["RED", "BLUE", "CRÈME", "GREEN", "PINK"]
    sets = [[f"i{100 + 3 * first + place}" for place in range(3)] for first in range(30)]
    baskets = plant(independent_baskets(1, 12_000, 3000, 6), sets, 120, 1)
    db = store(duckdb.connect(), baskets, "lines")
    db.execute(
        """CREATE TABLE transactions AS
           SELECT 7700000 + basket_id AS order_id, item AS sku, 1234.5 AS price,
               8800000 + basket_id % 5000 AS customer_id,
               concat('SET OF 12 VINTAGE RETROSPOT HANGING HEART T-LIGHT HOLDERS, ',
                      $1[item[2:]::INT % 5 + 1], ' ', item[2:]::INT // 5) AS name
           FROM lines""",
        [colours],
    )
    options = {"label": "name", "value": "price", "where": "customer_id <> 8800007"}
    return written(tmp_path_factory.mktemp("gifts"), db, **options), db


def column(page, place, card="#rules"):
    return page.locator(f"{card} tbody td:nth-child({place})").all_inner_texts()


def go_to(page, view):
    page.click(f"nav [data-view={view}]")
    expect(page.locator(f"#{view}-view")).to_be_visible()


def saved(page, card):
    with page.expect_download() as download:
        page.locator(card).get_by_text("Download as CSV").click()
    with download.value.path().open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def test_the_findings_come_first_in_plain_words(page):
    sentences = page.locator("#findings li p").all_inner_texts()
    assert sentences[:2] == [
        "pasta and pesto sell together in 31 baskets, 4.0 times what chance gives.",
        "gin, lime and tonic always sell together, in 20 baskets, 4.9 times what chance gives.",
    ]
    assert len(sentences) == 3, "a kit is one finding"
    assert column(page, 1, "#bundles")[0].split() == ["pasta", "+", "pesto"]
    expect(page.locator("#origin-view")).to_contain_text(re.compile(r"used\s*295"))
    assert not re.search(r"--\w|sqlminer [a-z]", page.locator("main").text_content())


def test_markup_in_names_shows_as_text(page):
    for view, place in (
        ("findings", "#bundles"),
        ("articles", "#catalog"),
        ("rules", "#rules"),
        ("rules", "#matrix"),
    ):
        go_to(page, view)
        assert all(name in page.locator(place).text_content() for name in MARKUP)
    page.fill("#search", "onerror")
    expect(page.locator("#scatter .point")).to_have_count(len(column(page, 1)))
    page.locator("#scatter .point").first.hover(force=True)
    expect(page.locator("#scatter .hovertext")).to_contain_text("<")
    expect(page.locator("main :is(img, script, a:not([href^='#']))")).to_have_count(0)


def test_filters_reach_the_table_and_the_charts(page):
    go_to(page, "rules")
    page.fill("#search", "PESTO")
    assert sorted(column(page, 5)) == ["100%", "62%"]
    page.fill("#confidence", "62")
    assert len(column(page, 1)) == 2
    page.fill("#confidence", "63")
    assert column(page, 1) == ["pesto"]
    expect(page.locator("#scatter .point")).to_have_count(1)
    expect(page.locator("#matrix td a")).to_have_text(["4.0×"])
    page.fill("#lift", "5")
    expect(page.locator("#status")).to_contain_text("0 rules matching")
    expect(page.locator("#charts")).to_be_hidden()


def test_the_address_holds_the_state_and_back_undoes_a_step(page):
    go_to(page, "rules")
    page.locator("#search").press_sequentially("pesto")
    page.locator("#sort-Confidence").press("Enter")
    page.keyboard.press("Enter")
    page.reload()
    expect(page.locator("#search")).to_have_value("pesto")
    assert column(page, 5) == ["62%", "100%"]
    page.locator("#rules a", has_text="pasta").first.press("Enter")
    expect(page.locator("#article-heading")).to_be_focused()
    assert page.locator("#partners td").all_inner_texts() == ["pesto", "31", "62%", "16%", "4.0×"]
    page.go_back()
    page.click("#clear")
    expect(page.locator("#status")).to_contain_text("20 rules. Strongest first")
    for status in (
        "Sorted by Confidence",
        "Sorted by Confidence",
        '2 rules matching "pesto". Strongest',
        "20 rules.",
    ):
        page.go_back()
        expect(page.locator("#status")).to_contain_text(status)


def test_the_keyboard_skips_ahead_and_keeps_its_place(browser, report):
    with opened(browser, report, "view=rules&redundant=on") as page:
        for key in ("Tab", "Enter"):
            page.keyboard.press(key)
        expect(page.locator("#search")).to_be_focused()
        page.get_by_text("Show more").press("Enter")
        expect(page.locator("#rules tbody tr").nth(20)).to_be_focused()


def test_a_click_in_the_scatter_lists_the_rule(page):
    go_to(page, "rules")
    first = column(page, 6)[0]
    page.locator("#scatter .point").first.hover(force=True)
    page.wait_for_selector(".hovertext")
    page.mouse.down()
    page.mouse.up()
    expect(page.locator("#status")).to_contain_text("1 rule picked in the chart")
    assert column(page, 6) == [first]


def test_a_hidden_article_leaves_every_list(page):
    page.locator("#findings a", has_text="pesto").click()
    page.click("#hiding")
    for view in ("findings", "rules"):
        go_to(page, view)
        assert "pesto" not in page.inner_text(f"#{view}-view")
    page.get_by_text("Show again").click()
    assert "pesto" in page.inner_text("#rules-view")


def test_a_saved_name_is_no_formula(browser, tmp_path):
    out = written(tmp_path, store(duckdb.connect(), [["=1+1", 'a "b", c']] * 9 + [["x"]] * 9), min_count=3)
    with opened(browser, out, "view=rules") as page:
        assert sorted(row[0] for row in saved(page, "#rules")[1:]) == ["'=1+1", 'a "b", c']


def test_every_article_is_found_and_shows_its_partners_or_why_not(browser, gift_shop):
    out, db = gift_shop
    items = db.sql("SELECT item, label, count FROM mining.items ORDER BY count, item").fetchall()
    with opened(browser, out, "view=articles") as page:
        expect(page.locator("#found")).to_contain_text(f"{len(items):,} articles")
        for item, label, count in [items[0], items[-1], *random.Random(1).sample(items, 4)]:
            page.fill("#find", item if count % 2 else label.replace("È", "e"))
            page.press("#find", "Enter")
            expect(page.locator("#article-heading")).to_have_text(label)
            expect(page.locator("#sales")).to_contain_text(f"In {count:,} basket")
            assert page.is_visible("#partners") != page.is_visible("#no-partners")
            offers = db.execute(
                "SELECT recommended_label FROM mining.cross_sell WHERE item = ? ORDER BY rank", [item]
            )
            assert column(page, 1, "#offers") == [name for (name,) in offers.fetchall()]


def test_the_words_match_within_one_article(browser, gift_shop):
    with opened(browser, gift_shop[0], "view=rules&search=creme+i102") as page:
        rows = page.locator("#rules tbody tr").all_inner_texts()
        assert rows
        assert all("CRÈME 20" in row for row in rows)
        page.fill("#search", "red i102")
        expect(page.locator("#status")).to_contain_text("0 rules")


def test_no_cell_of_the_matrix_is_a_dead_end(browser, gift_shop):
    with opened(browser, gift_shop[0], "view=rules&confidence=80") as page:
        addresses = page.locator("#matrix td a").evaluate_all("links => links.map(link => link.href)")
        assert len(addresses) >= 8
        for address in addresses[:8]:
            page.goto(address)
            expect(page.locator("#status")).to_contain_text(re.compile(r"^[1-9]\d* rules? with .* from 80%"))


def test_print_and_the_download_give_the_whole_list(browser, gift_shop):
    with opened(browser, gift_shop[0], "view=rules&search=pink") as page:
        count = int(page.inner_text("#status").split()[0])
        assert len(column(page, 1)) == 20 < count == len(saved(page, "#rules")) - 1
        page.emulate_media(media="print")
        expect(page.locator("#rules tbody tr")).to_have_count(count)
        expect(page.locator("#rules tbody tr").first).to_have_css("break-inside", "avoid")


@pytest.mark.parametrize("width", [1280, 390])
def test_names_and_numbers_are_whole(browser, gift_shop, width):
    is_cut = """cells => cells.filter(cell => !cell.checkVisibility()
        || cell.scrollWidth > cell.clientWidth + 1
        || cell.getBoundingClientRect().right > innerWidth).length"""
    with opened(browser, gift_shop[0], "article=i102", viewport={"width": width, "height": 800}) as page:
        for view, card in (("findings", "#bundles"), ("articles", "#partners"), ("rules", "#rules")):
            go_to(page, view)
            assert page.locator(f"{card} td").count()
            assert page.locator(f"{card} td").evaluate_all(is_cut) == 0
            assert page.evaluate("document.documentElement.scrollWidth") == width


def test_the_page_holds_no_id_of_an_order_or_a_customer(gift_shop):
    text = gift_shop[0].read_text("utf-8").partition('<script id="data"')[0]
    assert not re.search(
        r"\b(770|880)\d{4}\b", text + re.sub(r"\d+\.\d+", "", str(data_of_report(gift_shop[0])))
    )


def test_a_catalog_of_70000_articles_is_small_and_says_what_it_left_out(browser, tmp_path):
    db, rng = store(duckdb.connect(), independent_baskets(1, 3000, 200), "sold"), random.Random(1)
    db.execute("CREATE TABLE transactions AS FROM sold")
    names = [f"ARTICLE {rng.randbytes(25).hex()}" for _ in range(70_000)]
    catalog = pyarrow.table({"item": [f"i{number}" for number in range(70_000)], "name": names})
    db.from_arrow(catalog).create("catalog")
    out = written(tmp_path, db, catalog="catalog", label="name")
    assert out.stat().st_size < 15_000_000
    with opened(browser, out, "view=articles&article=i69999") as page:
        expect(page.locator("#article-heading")).to_have_text(names[-1])
        expect(page.locator("#left-out")).to_contain_text("first 4 partners and offers")


def test_a_viewer_without_scripts_shows_the_findings(browser, report):
    with browser.new_page(java_script_enabled=False) as page:
        page.goto(report.as_uri())
        assert "gin, lime and tonic always sell together" in page.inner_text("main")


@pytest.mark.parametrize("baskets", [[], ["a", "b", "c"]])
def test_without_findings_the_page_says_why(browser, tmp_path, baskets):
    with opened(browser, written(tmp_path, store(duckdb.connect(), baskets), min_count=3)) as page:
        expect(page.locator("#findings-heading")).to_have_text("No findings")
        expect(page.locator("#advice")).to_contain_text("So few baskets")
        go_to(page, "articles")
        assert column(page, 1, "#catalog") == baskets


def test_a_large_preview_says_what_it_is_and_what_it_holds(browser, tmp_path):
    db = store(duckdb.connect(), random_baskets(1, 600, "abcdefghijklm"))
    out = written(tmp_path, db, min_count=3, min_confidence=0.1, sample=0.5)
    with opened(browser, out, "view=rules&search=a") as page:
        stored, with_a = db.execute(
            "SELECT count(*), count_if('a' IN antecedent || consequent) FROM mining.rules"
        ).fetchone()
        expect(page.locator("#status")).to_contain_text(f"3,000 of {stored:,} stored rules")
        expect(page.locator("#status")).to_contain_text(f"{with_a:,} stored rules in all with a")
        expect(page.locator("#approximate")).to_be_visible()


def test_segments_labels_and_money(browser, shop, tmp_path):
    options = {"item": "sku", "label": "name", "by": "store", "value": "quantity * price"}
    with opened(browser, written(tmp_path, shop, **options, min_support="2%"), "view=rules") as page:
        stores = page.locator("#segment option").all_inner_texts()
        assert page.inner_text("label.segment").startswith("store")
        for name in stores:
            page.select_option("#segment", name)
            cells = page.locator("#rules tbody tr").first.locator("td").all_inner_texts()
            (rule,) = sqlminer.rules(shop, where=f"rule_id = {cells[-1]}")
            assert rule["rule"] == re.sub(r"\s+\+ ", ", ", f"{{{cells[0]}}} => {{{cells[1]}}}")
            assert (rule["segment"], rule["count"]) == (name, int(cells[2]))
            assert rule["value"] == pytest.approx(int(cells[6].replace(",", "")), abs=0.5)
        page.go_back()
        page.goto("about:blank")
        page.go_back()
        go_to(page, "findings")
        expect(page.locator("#segment")).to_have_value(stores[-2])
        expect(page.locator("#findings-heading")).to_have_text(f"Findings in {stores[-2]}")
        expect(page.locator("#missed")).to_be_visible()


def test_substitutes_next_purchases_and_changes_are_shown_where_stored(browser, shop, tmp_path):
    sqlminer.mine(shop, item="name", quantity="quantity", value="quantity * price")
    sqlminer.substitutes(shop)
    sqlminer.next_purchases(shop)
    sqlminer.compare(shop, "day < '2026-10-01'", "day >= '2026-10-01'")
    sqlminer.report(shop, out := tmp_path / "report.html")
    with opened(browser, out, "view=articles&article=Rioja") as page:
        assert column(page, 1, "#substitutes") == ["Merlot"]
        page.goto(f"{out.as_uri()}#view=articles&article=Lasagne+sheets")
        expect(page.locator("#next td a")).to_have_text(["Washing-up liquid"])
        go_to(page, "changes")
        assert column(page, 2, "#changes") == ["new"]


def test_the_command_writes_a_page_and_nothing_else(tmp_path):
    sqlminer.mine(db := shop_file(tmp_path / "shop.duckdb", BASKETS), min_count=5)
    done = cli("report", "--db", db, "--title", "Q1 <range>", "--json", cwd=tmp_path)
    assert json.loads(done.stdout)["rules"] == 26
    assert "<h1>Q1 &lt;range&gt;</h1>" in (tmp_path / "report.html").read_text("utf-8")
    (tmp_path / "link.html").hardlink_to(db)
    for name, step in (("link.html", "another name"), ("report.pdf", ".html")):
        with pytest.raises(sqlminer.InputError, match=step):
            sqlminer.report(db, tmp_path / name)
