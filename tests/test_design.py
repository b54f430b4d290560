"""What docs/architecture.md says of the code's shape."""

import ast
import re
from graphlib import TopologicalSorter

from support import ROOT

from sqlminer.steps.templates import SQL_FOLDER, steps_in

# Each may import from those after it.
LAYERS = [
    "__main__", "cli", "__init__", "commands", "jobs", "output", "results", "questions", "mining",
    "reading", "items", "expressions", "session", "engines", "steps", "options", "checks", "names",
    "waiting", "errors", "version",
]  # fmt: skip
MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): ast.parse(
        path.read_text()
    )
    for path in sorted((ROOT / "sqlminer").rglob("*.py"))
}


def imports(module):
    for node in ast.walk(MODULES[module]):
        if isinstance(node, ast.ImportFrom | ast.Import):
            for alias in node.names:
                name = f"{node.module}.{alias.name}" if isinstance(node, ast.ImportFrom) else alias.name
                found = name if name in MODULES else name.rpartition(".")[0]
                if found in MODULES:
                    yield found


def layer(module):
    return LAYERS.index([*module.split("."), "__init__"][1])


def texts(module):
    nodes = ast.walk(MODULES[module])
    return {node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)}


def templates():
    """Every template's text by its name. An engine's own form goes by the name of the common one."""
    for file in SQL_FOLDER.rglob("*.sql"):
        path = re.sub(r"^engines/\w+/", "", file.relative_to(SQL_FOLDER).with_suffix("").as_posix())
        for name, text in steps_in(file).items():
            yield (f"{path}:{name}" if name else path), text


def test_imports_run_one_way():
    assert [(one, other) for one in MODULES for other in imports(one) if layer(other) < layer(one)] == []


def test_no_modules_import_each_other_in_a_circle():
    assert len(list(TopologicalSorter({name: imports(name) for name in MODULES}).static_order())) == len(
        MODULES
    )


def test_every_step_is_used_under_its_whole_name():
    named = {text for module in MODULES for text in texts(module)}
    imported = {name for _, text in templates() for name in re.findall(r'{% (?:from|extends) "(.+?)"', text)}
    assert {name for name, _ in templates()} - named - imported == set()


def test_every_macro_is_used():
    sql = "".join(file.read_text() for file in SQL_FOLDER.rglob("*.sql"))
    defined = re.findall(r"{% macro (\w+)", sql)
    assert [name for name in defined if len(re.findall(rf"\b{name}\(", sql)) == defined.count(name)] == []


def test_only_one_file_asks_whether_there_are_segments():
    asking = [file for file in SQL_FOLDER.rglob("*.sql") if "segmented" in file.read_text()]
    assert [file.name for file in asking] == ["segments.sql"]


def test_nothing_outside_the_engines_asks_which_engine_it_is():
    outside = [module for module in MODULES if not module.startswith("sqlminer.engines")]
    assert [name for name in outside if texts(name) & {"duckdb", "postgres", "spark"}] == []
    particular = re.compile(r"sqlminer\.engines\.(duckdb|postgres|spark)")
    assert [name for name in outside if any(map(particular.match, imports(name)))] == []
