"""Finds what customers buy after an item, and when they buy it again."""

from sqlminer.errors import InputError
from sqlminer.mining.baskets import slices_for
from sqlminer.mining.significance import FEWEST_CUSTOMERS
from sqlminer.questions.history import History
from sqlminer.session import Session
from sqlminer.steps.relations import Table, union

_DAY = 86_400
_LONGEST_PERIOD_DAYS, _PERIODS_IN_A_SPAN = 7, 4
_NEVER = 10**11  # seconds
_MOST_ITEMS, _MOST_PAIRS = 4000, 3000
_LEAST_SURPRISE = 3
_BYTES_PER_PAIR, _BYTES_PER_PURCHASE = 100, 400


def find_next_purchases(session: Session, history: History, days: int) -> Table:
    """The rows of the table `next_purchases`."""
    period = max(1, min(days // _PERIODS_IN_A_SPAN, _LONGEST_PERIOD_DAYS))
    session = session.with_context(
        span=days * _DAY, period=period * _DAY, never=_NEVER, fewest_customers=FEWEST_CUSTOMERS
    )
    visits = session.table("questions/next:visits", baskets=history.baskets, all_baskets=history.all_baskets)
    if not session.rows("questions/next:any_judged", visits=visits):
        raise InputError(
            f"The baskets span less than {days:,} days, so no purchase can be judged. Give a shorter "
            "--within."
        )
    follows = session.table("questions/next:follows", visits=visits)
    events = session.table(
        "questions/next:events", purchases=history.purchases, items=history.items, visits=visits
    )
    candidates = _candidates(session, history, events, follows)
    shared = {"candidates": candidates, "events": events, "visits": visits, "follows": follows}
    shared["rates"] = session.table("questions/next:rates", events=events, visits=visits)
    shared["again"] = session.table("questions/next:again", **shared)
    slices, tested = slices_for(session, events.rows * _BYTES_PER_PURCHASE), []
    for index in range(slices):
        judged = session.table("questions/next:judged", slice=index, slices=slices, **shared)
        found = {
            "covered": session.table("questions/next:covered", judged=judged, **shared),
            "followed": session.table("questions/next:followed", judged=judged, **shared),
            "buyers": session.table("questions/next:buyers", judged=judged),
        }
        tested.append(session.table("questions/next:tested", **found, **shared))
        session.drop(judged, *found.values())
    return session.table(
        "questions/next:table",
        tested=union(tested),
        candidates=candidates,
        items=history.items,
        segment_names=history.coded.segment_names,
    )


def _candidates(session: Session, history: History, all_events: Table, follows: Table) -> Table:
    searched = session.table(
        "questions/next:searched", items=history.items, baskets=history.baskets, limit=_MOST_ITEMS
    )
    history.note_limit(searched, _MOST_ITEMS)
    events = session.table("questions/history:of_items", table=all_events, items=searched)
    after_first = session.table("questions/next:after_first", events=events, follows=follows)
    shared = {
        "after_first": after_first,
        "events": events,
        "searched": searched,
        "least_surprise": _LEAST_SURPRISE,
    }
    slices = slices_for(session, searched.rows**2 * _BYTES_PER_PAIR)
    screened = [
        session.table("questions/next:screened", slice=index, slices=slices, **shared)
        for index in range(slices)
    ]
    session.drop(events, after_first)
    return session.table(
        "questions/next:candidates", screened=union(screened), events=all_events, limit=_MOST_PAIRS
    )
