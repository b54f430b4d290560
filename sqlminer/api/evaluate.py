"""`sqlminer.evaluate`."""

from typing import Any

from sqlminer.analysis.evaluate import Evaluation, evaluate_rules
from sqlminer.analysis.rereading import READING, read_again
from sqlminer.errors import InputError
from sqlminer.options import DEFAULT_SCHEMA, require_known
from sqlminer.results.stored import open_results

# The run settled what an item and a segment are, and money plays no part.
EVALUATE_OPTIONS = tuple(name for name in READING if name not in ("roll_up", "group", "label", "value"))


def evaluate(db: Any, source: Any = None, *, into: str = DEFAULT_SCHEMA, **options: Any) -> Evaluation:
    """Recount every stored rule on other data, and store the table `evaluation`.

    The data is another `source` or `query`, or other lines of the same one, chosen with `where` or
    `basket_where`. It is read with the run's options, except for those given here.
    """
    require_known(options, EVALUATE_OPTIONS, "evaluate")
    given = {"source": source, **options}
    if all(given.get(name) is None for name in ("source", "query", "where", "basket_where")):
        raise InputError("Name the other data with --source or --query, or choose other lines with --where.")
    with open_results(db, into, "write") as stored:
        if options.get("by") and not stored.segmented:
            raise InputError("These results have no segments. Leave out --by.")
        stored.session.engine.prepare_to_publish(stored.schema, ["evaluation"])
        with stored.session.engine.resources(None, None):
            return evaluate_rules(stored, read_again(stored, given))
