"""Imports run one way, and no step in sql/ is dead."""

import ast

from support import ROOT

# Each may import from those after it.
LAYERS = [
    "__main__", "cli", "__init__", "api", "output", "analysis", "results", "mining", "sources", "items",
    "expressions", "files", "session", "engines", "steps", "options", "thresholds", "names",
    "errors", "version",
]  # fmt: skip
MODULES = sorted((ROOT / "sqlminer").rglob("*.py"))


def imported_layers(module):
    for node in ast.walk(ast.parse(module.read_text())):
        if isinstance(node, ast.ImportFrom | ast.Import):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            names = (f"{prefix}{alias.name}".split(".") for alias in node.names)
            yield from (name[1] for name in names if name[0] == "sqlminer")


def test_imports_run_one_way():
    upward = [
        (str(module.relative_to(ROOT)), layer)
        for module in MODULES
        for layer in imported_layers(module)
        if LAYERS.index(layer)
        < LAYERS.index(module.relative_to(ROOT / "sqlminer").parts[0].removesuffix(".py"))
    ]
    assert upward == []


def test_every_step_is_used():
    steps = sorted((ROOT / "sql").rglob("*.sql"))
    text = "".join(path.read_text() for path in MODULES + steps)
    assert [
        step.name
        for step in steps
        if not any(f"{before}{step.stem}{after}" in text for before in '/"' for after in '".:')
    ] == []
