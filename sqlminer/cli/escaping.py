"""Users' text is printed so that it cannot move the cursor or change colours."""

import re
import sys
from contextlib import suppress

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def escaped(value: object) -> str:
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], str(value))


def say(text: str) -> None:
    """Print progress, a warning or an error."""
    with suppress(OSError):
        print("\n".join(map(escaped, text.split("\n"))), file=sys.stderr, flush=True)
