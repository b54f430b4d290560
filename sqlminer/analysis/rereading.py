"""Reads lines the way a stored run read them."""

from dataclasses import fields

from sqlminer.options import LINES, SOURCE, Options
from sqlminer.results.stored import Record, Stored
from sqlminer.sources import Lines, read_lines

# How to read the lines, as opposed to how to mine them.
READING = tuple(option.name for option in fields(Options) if option.metadata["section"] in (SOURCE, LINES))
# These hold for other data too. The rest describe one file or table.
_KEYS = ("basket", "item", "bins", "edges")
_SOURCE = {option.name for option in fields(Options) if option.metadata["section"] == SOURCE} - {*_KEYS}


def read_again(stored: Stored, given: Record) -> Lines:
    """The run's lines, or those of another source. `given` options replace the run's."""
    given = {name: value for name, value in given.items() if value is not None}
    is_other = "source" in given or "query" in given
    inherited = {
        name: value
        for name, value in stored.options.items()
        if name in READING and not (is_other and name in _SOURCE)
    }
    if stored.options.get("layout") == "attributes":
        inherited["layout"] = "attributes"  # no other layout has such items, and this one never shows
    return read_lines(stored.session, Options.read(inherited | given | {"into": stored.schema}))


def is_readable_again(stored: Stored) -> bool:
    """False where the run's source was a data frame."""
    return "source" in stored.options or "query" in stored.options
