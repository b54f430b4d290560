"""Knows the formats of other miners that would be misread as baskets."""

import re
from collections.abc import Sequence

from sqlminer.errors import InputError

_ORANGE_TYPE = "(d|c|s|t|discrete|continuous|string|time|basket)"
# Each with a pattern for the start of the text, and what to do.
_FORMATS = (
    ("Weka's ARFF", r"(\s*%.*\n)*\s*@relation\s", "Save it as CSV in Weka"),
    (
        "Orange's",
        rf".*\n{_ORANGE_TYPE}([\t,]{_ORANGE_TYPE})+\r?\n[\t,\r\n]",
        "Remove the rows of types and flags",
    ),
    ("Orange's", r"([cmi]?[cdts]#[^\t,\n]*[\t,\n]){2}", "Remove the types from the column names"),
    (
        "SPMF's sequence",
        r"([#%@].*\n)*((<\d+> )?(\d+ )+-1 )+-2\b",
        "Write each basket on a line, without -1 and -2",
    ),
    (
        "SPMF's utility",
        r"([#%@].*\n)*\d+( \d+)*:[\d.-]+:[\d.-]+( [\d.-]+)*\r?\n",
        "Cut each line at its first colon",
    ),
)


def refuse_foreign(name: str, suffixes: Sequence[str], lines: Sequence[str]) -> None:
    text = "".join(lines)
    found = [(kind, advice) for kind, pattern, advice in _FORMATS if re.match(pattern, text, re.IGNORECASE)]
    if ".basket" in suffixes and re.search(r"=[\d.]+\s*(,|$)", text, re.MULTILINE):
        found.append(("Orange's basket", "Remove the quantities, as in tea=2"))
    if found:
        kind, advice = found[0]
        raise InputError(f"{name} is in {kind} format, which sqlminer does not read. {advice}.")
