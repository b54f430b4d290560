"""Finds the pairs that the same customers buy, but seldom in one basket."""

from sqlminer.mining.baskets import slices_for
from sqlminer.questions.history import History
from sqlminer.session import Session
from sqlminer.steps.relations import Table, union

_MOST_ITEMS = 4000
_BYTES_PER_PAIR = 200
# No pair below this evidence can be significant among that many tests.
_LEAST_EVIDENCE, _FEWEST_TESTS = 5, 10
# So that it takes several customers to make a pair, however much one of them buys.
_MOST_EXPECTED = 3


def find_substitutes(session: Session, history: History) -> Table:
    """The rows of the table `substitutes`."""
    habits = session.table("questions/substitutes:habits", purchases=history.purchases, items=history.items)
    searched = session.table("questions/substitutes:searched", habits=habits, limit=_MOST_ITEMS)
    history.note_limit(searched, _MOST_ITEMS)
    bought = {
        name: session.table("questions/history:of_items", table=table, items=searched)
        for name, table in (("habits", habits), ("purchases", history.purchases))
    }
    slices = slices_for(session, searched.rows**2 / 2 * _BYTES_PER_PAIR)
    session = session.with_context(least_evidence=_LEAST_EVIDENCE)
    testable = [
        session.table("questions/substitutes:testable", slice=index, slices=slices, **bought)
        for index in range(slices)
    ]
    tests = max(sum(part.rows for part in testable), _FEWEST_TESTS)
    candidates = session.table("questions/substitutes:candidates", testable=union(testable))
    return session.table(
        "questions/substitutes:table",
        by_customer=session.table("questions/substitutes:by_customer", candidates=candidates, **bought),
        overlaps=session.table(
            "questions/substitutes:overlaps", candidates=candidates, purchases=history.purchases
        ),
        items=history.items,
        most_expected=_MOST_EXPECTED,
        log_tests=f"LN({tests})",
        segment_names=history.coded.segment_names,
    )
