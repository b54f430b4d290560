"""Association rules mined in SQL, where the order lines already are."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from sqlminer.commands import COMMANDS
from sqlminer.errors import InputError, LimitError, QueryError, SqlminerError
from sqlminer.version import __version__

if TYPE_CHECKING:
    from sqlminer.commands.bundles import bundles as bundles
    from sqlminer.commands.compare import compare as compare
    from sqlminer.commands.evaluate import evaluate as evaluate
    from sqlminer.commands.export import export as export
    from sqlminer.commands.findings import findings as findings
    from sqlminer.commands.load import load as load
    from sqlminer.commands.next import next_purchases as next_purchases
    from sqlminer.commands.profile import profile as profile
    from sqlminer.commands.recommend import recommend as recommend
    from sqlminer.commands.recommend import recommend_carts as recommend_carts
    from sqlminer.commands.report import report as report
    from sqlminer.commands.result import Result as Result
    from sqlminer.commands.rules import rule_baskets as rule_baskets
    from sqlminer.commands.rules import rules as rules
    from sqlminer.commands.run import mine as mine
    from sqlminer.commands.substitutes import substitutes as substitutes
    from sqlminer.session import Progress as Progress

# Imported on first use, so that each command pays only for itself at start-up.
_MODULES = {
    function: f"commands.{module}" for module, functions in COMMANDS.items() for function in functions
}
_MODULES |= {"Result": "commands.result", "Progress": "session"}

__all__ = ["InputError", "LimitError", "QueryError", "SqlminerError", "__version__"]
__all__ += list(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'sqlminer' has no attribute {name!r}")
    return getattr(import_module(f"sqlminer.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
