"""Prints pip constraints that pin each dependency to the lowest version allowed."""

import re
import tomllib
from pathlib import Path

project = tomllib.loads((Path(__file__).parent.parent / "pyproject.toml").read_text())["project"]
for dependency in project["dependencies"]:
    print("==".join(re.match(r"([\w-]+)>=([\d.]+)", dependency).groups()))
