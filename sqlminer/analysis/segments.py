"""Finds the segment that a user names."""

from sqlminer.errors import InputError
from sqlminer.names import listing
from sqlminer.results.stored import Stored
from sqlminer.steps.relations import Table


def require_segment(stored: Stored, name: str | None) -> Table:
    """A table of one row with the column `segment`."""
    if not stored.segmented:
        raise InputError("These results have no segments. Leave out --segment, or mine with --by.")
    session, segments = stored.session, stored.table("segments")
    if name is not None and (found := session.table("analysis/segment", [name], segments=segments)).rows:
        return found
    names = [known for (known,) in session.tuples("analysis/segment_names", segments=segments)]
    cause = "Each segment has its own rules." if name is None else f"There is no segment {name}."
    raise InputError(f"{cause} Give --segment with one of: {listing(names)}.")
