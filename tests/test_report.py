"""The report, opened in headless Chromium."""

import json
import re
import shutil
from contextlib import contextmanager

import duckdb
import pytest
from playwright.sync_api import expect, sync_playwright
from support import cli, random_baskets, shop_file, store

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
def opened(browser, path, **settings):
    """The page with its charts drawn. It may raise no error, open no dialog and request nothing."""
    faults = []
    with browser.new_page(**{"viewport": {"width": 1280, "height": 900}} | settings) as page:
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: faults.append(dialog.message) or dialog.dismiss())
        page.on("request", lambda request: request.url != path.as_uri() and faults.append(request.url))
        page.set_default_timeout(15_000)
        page.goto(path.as_uri())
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


@pytest.fixture(scope="module")
def _page_once(browser, report):
    with opened(browser, report) as page:
        yield page


@pytest.fixture
def page(_page_once):
    _page_once.click("#clear")
    expect(_page_once.locator("#scatter .point")).to_have_count(20)
    return _page_once


def column(page, place, card="#rules"):
    return page.locator(f"{card} tbody td:nth-child({place})").all_inner_texts()


def click_at(page, locator, across=0.5, down=0.5):
    """Plotly listens on a layer above its marks, and takes a click for the point that it hovers on."""
    locator.scroll_into_view_if_needed()
    box = locator.bounding_box()
    page.mouse.move(box["x"] + across * box["width"], box["y"] + down * box["height"])
    page.wait_for_selector(".hovertext")
    page.mouse.down()
    page.mouse.up()


def test_the_findings_come_first_in_plain_words(page):
    sentences = page.locator("#findings p").all_inner_texts()
    assert sentences[:2] == [
        "pasta and pesto sell together in 31 baskets, 4.0 times what chance gives.",
        "gin, lime and tonic always sell together, in 20 baskets, 4.9 times what chance gives.",
    ]
    assert len(sentences) == 3, "a kit is one finding"
    assert column(page, 1, "#bundles")[:2] == ["pasta + pesto", "gin + lime + tonic"]
    expect(page.locator("#selection")).to_have_text("This page holds all 26 stored rules.")
    expect(page.locator("#provenance")).to_contain_text(re.compile(r"used\s*295"))
    expect(page.locator("#approximate")).to_have_count(0)


def test_markup_in_names_shows_as_text(page):
    for place in ("#rules", "#bundles", "#article"):
        assert all(name in page.locator(place).text_content() for name in MARKUP)
    for chart in ("#network", "#matrix"):
        assert all(name[:17] in page.locator(chart).text_content() for name in MARKUP)
    expect(page.locator("main :is(img, a, script)")).to_have_count(0)


def test_filters_reach_the_table_and_the_charts(page):
    page.fill("#search", "PESTO")
    assert sorted(column(page, 5)) == ["100%", "62%"]
    page.fill("#confidence", "62")
    assert len(column(page, 1)) == 2
    page.fill("#confidence", "63")
    assert column(page, 1) == ["pesto"]
    expect(page.locator("#scatter .point")).to_have_count(1)
    expect(page.locator("#network .textpoint")).to_have_text(["pesto", "pasta"])
    page.fill("#lift", "5")
    expect(page.locator("#status")).to_contain_text("0 rules matching")
    page.click("#clear")
    page.check("#redundant")
    page.click("#more")
    assert len(column(page, 1)) == 26


def test_the_keyboard_sorts_and_chooses_an_article(page):
    page.locator("#rules th button", has_text="Orders").press("Enter")
    assert column(page, 3)[0] == "31"
    page.keyboard.press("Enter")
    assert column(page, 3)[0] == "12"
    page.locator("#rules button", has_text="pasta").first.press("Enter")
    expect(page.locator("#companions h3")).to_have_text("What goes with pasta")
    assert page.locator("#companions td").all_inner_texts() == [
        "pesto",
        "31",
        "62%",
        "16%",
        "4.0×",
    ]


def test_a_click_in_the_network_chooses_the_article(page):
    place = page.locator("#network .textpoint").all_text_contents().index("gin")
    click_at(page, page.locator("#network .trace").last.locator(".point").nth(place))
    expect(page.locator("#status")).to_have_text("7 rules with gin")


def test_a_click_in_the_scatter_lists_the_rule(page):
    click_at(page, page.locator("#scatter .point").first)
    expect(page.locator("#status")).to_have_text("1 rule picked in the chart")
    assert column(page, 6) == ["4.0×"]


def test_a_click_in_the_matrix_lists_the_pairs_rules(page):
    names = page.locator("#matrix .xtick").all_text_contents()
    across, down = ((names.index(name) + 0.5) / len(names) for name in ("pasta", "pesto"))
    click_at(page, page.locator("#matrix .nsewdrag"), across, down)
    expect(page.locator("#status")).to_have_text("2 rules with pesto + pasta")


def test_a_phone_needs_no_sideways_scrolling(browser, report):
    with opened(browser, report, viewport={"width": 360, "height": 700}) as page:
        assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_viewer_without_scripts_shows_the_findings(browser, report):
    with browser.new_page(java_script_enabled=False) as page:
        page.goto(report.as_uri())
        assert "gin, lime and tonic always sell together" in page.inner_text("main")


@pytest.mark.parametrize(
    ("baskets", "advice"),
    [(["a", "b", "c"], "--min-support"), (["ab"] * 3 + ["a", "b"] * 9, "--min-confidence")],
)
def test_without_rules_the_page_says_what_to_try(browser, tmp_path, baskets, advice):
    with opened(browser, written(tmp_path, store(duckdb.connect(), baskets), min_count=3)) as page:
        expect(page.locator("#findings-heading")).to_have_text("No findings")
        expect(page.locator("#advice")).to_contain_text(advice)
        assert column(page, 1, "#best-sellers")[:2] == ["a", "b"]


def test_a_large_preview_says_what_it_is_and_what_it_holds(browser, tmp_path):
    db = store(duckdb.connect(), random_baskets(1, 600, "abcdefghijklm"))
    with opened(browser, out := written(tmp_path, db, min_count=3, min_confidence=0.1, sample=0.5)) as page:
        stored = len(db.sql("SELECT rule_id FROM mining.rules").fetchall())
        expect(page.locator("#selection")).to_contain_text(f"3,000 of {stored:,} stored rules")
        expect(page.locator("#approximate")).to_be_visible()
    assert out.stat().st_size < 3_000_000


def test_segments_labels_and_money(browser, shop, tmp_path):
    options = {
        "item": "sku",
        "label": "name",
        "by": "store",
        "value": "quantity * price",
        "min_support": "2%",
    }
    with opened(browser, written(tmp_path, shop, **options)) as page:
        stores = page.locator("#segment option").all_inner_texts()
        assert len(stores) > 1
        for name in stores:
            page.select_option("#segment", name)
            expect(page.locator("#findings-heading")).to_have_text(f"Findings in {name}")
            cells = page.locator("#rules tbody tr").first.locator("td").all_inner_texts()
            (rule,) = sqlminer.rules(shop, where=f"rule_id = {cells[-1]}")
            assert rule["rule"] == f"{{{cells[0]}}} => {{{cells[1]}}}".replace(" + ", ", ")
            assert (rule["segment"], rule["count"]) == (name, int(cells[2]))
            assert rule["value"] == pytest.approx(int(cells[6].replace(",", "")), abs=0.5)
            expect(page.locator("#money")).to_be_visible()


def test_the_command_writes_a_page_and_nothing_else(tmp_path):
    sqlminer.mine(db := shop_file(tmp_path / "shop.duckdb", BASKETS), min_count=5)
    done = cli("report", "--db", db, "--title", "Q1 <range>", "--json", cwd=tmp_path)
    assert json.loads(done.stdout)["rules"] == 26
    assert "<h1>Q1 &lt;range&gt;</h1>" in (tmp_path / "report.html").read_text("utf-8")
    (tmp_path / "link.html").hardlink_to(db)
    for name, step in (("link.html", "another name"), ("report.pdf", ".html")):
        with pytest.raises(sqlminer.InputError, match=step):
            sqlminer.report(db, tmp_path / name)
