"""Every example in the README and the docs runs, and prints what it shows."""

import os
import re
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest
from support import ROOT, SAMPLES

from sqlminer.commands import COMMANDS
from sqlminer.options import DECLARED, flag

pytestmark = pytest.mark.slow
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def normal(text):
    """Without what changes from run to run, or with the width of a column."""
    text = re.sub(r"\d+\.\d+ s\b", "some s", text)
    return "".join(
        re.sub(r"-{2,}", "--", " ".join(line.split())) + "\n" for line in text.strip().splitlines()
    )


def run_console(block, folder):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for example in re.split(r"^\$ ", block.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
        line, _, shown = example.partition("\n")
        done = subprocess.run(
            line, shell=True, cwd=folder, env=os.environ | {"PATH": path}, text=True,
            stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
        )  # fmt: skip
        assert (done.returncode != 0) == shown.startswith("Error"), f"{line}\n{done.stdout}"
        pattern = "(.*\n)*".join(map(re.escape, re.split(r"^\.\.\.\n", normal(shown), flags=re.MULTILINE)))
        assert re.fullmatch(pattern, normal(done.stdout)), f"{line}\n{done.stdout}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples(page, tmp_path, monkeypatch):
    (tmp_path / "sample_data").symlink_to(SAMPLES)
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, block in re.findall(r"^```(\w+)\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL):
        if language == "console":
            run_console(block, tmp_path)
        elif language == "python":
            exec(block, names)
        elif language == "sql":
            with duckdb.connect("shop.duckdb") as connection:
                assert connection.execute(block).fetchall(), block


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings]


def test_every_command_option_and_page_is_documented():
    manual = "".join(page.read_text() for page in PAGES)
    expected = [f"`{name}`" for name in COMMANDS] + [f"`{flag(name)}" for name in DECLARED]
    assert [name for name in expected if name not in manual] == []
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in PAGES[0].read_text()] == []
