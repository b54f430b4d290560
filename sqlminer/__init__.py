"""Association rules mined in SQL, where the order lines already are."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from sqlminer.errors import InputError, LimitError, QueryError, SqlminerError
from sqlminer.version import __version__

if TYPE_CHECKING:
    from sqlminer.api.bundles import bundles as bundles
    from sqlminer.api.evaluate import evaluate as evaluate
    from sqlminer.api.export import export as export
    from sqlminer.api.load import load as load
    from sqlminer.api.mine import mine as mine
    from sqlminer.api.profile import profile as profile
    from sqlminer.api.recommend import recommend as recommend
    from sqlminer.api.recommend import recommend_carts as recommend_carts
    from sqlminer.api.report import report as report
    from sqlminer.api.result import Result as Result
    from sqlminer.api.rules import rule_baskets as rule_baskets
    from sqlminer.api.rules import rules as rules
    from sqlminer.session import Progress as Progress

# Imported on first use, so that each command pays only for itself at start-up.
_HOMES = {
    "mine": "api.mine",
    "load": "api.load",
    "Result": "api.result",
    "rules": "api.rules",
    "rule_baskets": "api.rules",
    "profile": "api.profile",
    "evaluate": "api.evaluate",
    "bundles": "api.bundles",
    "recommend": "api.recommend",
    "recommend_carts": "api.recommend",
    "export": "api.export",
    "report": "api.report",
    "Progress": "session",
}

__all__ = ["InputError", "LimitError", "QueryError", "SqlminerError", "__version__"]
__all__ += list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'sqlminer' has no attribute {name!r}")
    return getattr(import_module(f"sqlminer.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
