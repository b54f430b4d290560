"""How a source is read, and what of that holds for other data."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from sqlminer.options import ReadingOptions


@dataclass(frozen=True)
class Plan:
    options: ReadingOptions
    """The options, with all that was recognised filled in. A run stores them; they give this plan again."""

    def carried_over(self, columns: Collection[str], keep_filters: bool) -> dict[str, Any]:
        """The options that hold for another source, which has these columns."""
        stored, present = self.options.as_dict(), {name.lower() for name in columns}
        names = ["catalog", "roll_up", "group", "by", "exclude", "bins", "edges"]
        names += ["where", "basket_where"] if keep_filters else []
        names += ["layout"] if self.options.layout == "attributes" else []
        for name in stored.keys() & {"basket", "item", "quantity", "label"}:
            wanted = [stored[name]] if isinstance(stored[name], str) else stored[name]
            if all(column.lower() in present for column in wanted):
                names.append(name)
        return {name: stored[name] for name in names if name in stored}
