"""Job files: the options of a run in TOML."""

import re
import tomllib
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from sqlminer.checks import Check, seconds, switch, text
from sqlminer.errors import InputError
from sqlminer.names import suggestion
from sqlminer.options import DECLARED, EXCLUSIVE, flag
from sqlminer.reading.files import absolute, is_file

_NO_PATH = re.compile(r"://|^:memory:$|(^| )(host|hostaddr|dbname|service|user|password)=")


def with_job(config: str, given: Mapping[str, Any], taken: Collection[str]) -> dict[str, Any]:
    """The arguments, with those of the job file that are `taken` and not given."""
    path = Path(config).expanduser()
    job = {name: value for name, value in _checked(path, _parsed(path)).items() if name in taken}
    folder = path.absolute().parent
    for name in job.keys() & {"source", "catalog"}:
        if is_file(job[name], folder):
            job[name] = absolute(job[name], folder)
    for name in job.keys() & {"db", "from_", "sql_out"}:
        if name == "sql_out" or not _NO_PATH.search(job[name]):
            job[name] = str(folder / Path(job[name]).expanduser())
    given = {name: value for name, value in given.items() if value is not None}
    for pair in EXCLUSIVE:
        if given.keys() & pair:
            job = {name: value for name, value in job.items() if name not in pair}
    return job | given


def _parsed(path: Path) -> dict[str, Any]:
    try:
        # Decimals stay as typed, since thresholds are exact.
        return tomllib.loads(path.read_text(encoding="utf-8-sig"), parse_float=str)
    except OSError as error:
        raise InputError(f"The job file {path} cannot be read: {error.strerror}. Check --config.") from error
    except UnicodeError as error:
        raise InputError(f"The job file {path} is not UTF-8 text. Save it as UTF-8.") from error
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"The job file {path} is not valid TOML: {error}. Put text in quotes, and a Windows path in "
            "single quotes."
        ) from error


def _checked(path: Path, written: Mapping[str, Any]) -> dict[str, Any]:
    checks: dict[str, Check] = {name: option.checked for name, option in DECLARED.items()}
    checks |= dict.fromkeys(("db", "source", "catalog"), text) | {"wait": seconds, "force": switch}
    job = {}
    for key, value in written.items():
        name = "from_" if key == "from" else key.replace("-", "_")
        if name not in checks:
            advice = " A job has no [sections]." if isinstance(value, dict) else suggestion(name, checks)
            raise InputError(f"{path} has the unknown key {key}.{advice or ' See sqlminer run --help.'}")
        if name in job:
            raise InputError(f"{path} has the key {name} twice. Remove one.")
        members = value if isinstance(value, list) else [value]
        if name != "force" and not all(type(member) in (str, int) for member in members):
            raise InputError(f"In {path}, {key} must be a text, a number or a list of them.")
        try:
            checks[name](value, flag(name))
        except InputError as error:
            raise InputError(f"In {path}: {error}") from error
        job[name] = value
    return job
