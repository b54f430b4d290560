"""The options of a run, declared once for the API, the command line and job files."""

import json
import os
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, fields
from fractions import Fraction
from typing import Any

from sqlminer.errors import InputError
from sqlminer.names import listing, suggestion
from sqlminer.thresholds import exact

DEFAULT_SCHEMA = "mining"
DEFAULT_TOP = 1000
DEFAULT_MAX_ITEMSETS = 10_000_000
DEFAULT_MAX_RULES = 20_000_000
LAYOUTS = ("transaction", "list", "onehot", "attributes")
STRATEGIES = ("apriori", "partition", "sample", "dynamic")
EXCLUSIVE = (("source", "query"), ("roll_up", "group"), ("sample", "strategy"))

# Checks a value given under a flag's name and returns it in its one normal form.
Reader = Callable[[Any, str], Any]


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def text(value: Any, option: str) -> str:
    if isinstance(value, os.PathLike):
        value = os.fspath(value)
    if not isinstance(value, str) or not value or re.search("[\0\ud800-\udfff]", value):
        raise InputError(f"{option} needs a non-empty text, not {value!r}.")
    return value


def whole_number(value: Any, option: str) -> int:
    if not re.fullmatch(r"\d{1,18}", str(value).strip()) or int(value) < 1:
        raise InputError(f"{option} must be a whole number of 1 or more, not {value!r}.")
    return int(value)


def item_name(value: Any, option: str) -> str:
    return text(str(value), option)


def require_known(given: Iterable[str], known: Collection[str], command: str) -> None:
    if foreign := [name for name in given if name not in known]:
        raise InputError(f"{command} takes no option {listing(foreign)}. It takes: {listing(known, 30)}.")


def repeated(read: Reader) -> Reader:
    def read_all(values: Any, option: str) -> tuple[Any, ...]:
        several = isinstance(values, Iterable) and not isinstance(values, str)
        return tuple(dict.fromkeys(read(value, option) for value in (values if several else [values])))

    return read_all


def one_of(choices: Iterable[str]) -> Reader:
    def read(value: Any, option: str) -> str:
        if value not in list(choices):
            raise InputError(f"{option} must be one of {', '.join(choices)}, not {value!r}.")
        return str(value)

    return read


def _share(value: Any, option: str) -> Fraction:
    share = exact(value, option)
    may_be_zero = option == "--min-confidence"
    if 0 < share <= 1 or (may_be_zero and share == 0):
        return share
    readings = [f"{value}%"] if 1 < share <= 100 and "%" not in str(value) else []
    if option == "--min-support" and share > 1 and share.denominator == 1:
        readings.append(f"--min-count {share}")
    step = f"Did you mean {' or '.join(readings)}?" if readings else "Give a share such as 0.05 or 5%."
    lowest = "at least 0" if may_be_zero else "above 0"
    raise InputError(f"{option} must be {lowest} and at most 1, not {value}. {step}")


def _lift(value: Any, option: str) -> Fraction:
    lift = exact(value, option)
    if lift < 0 or max(lift.as_integer_ratio()) > 10**18:
        raise InputError(f"{option} must be 0 or more, with at most 18 digits, not {value}. Try 1.2.")
    return lift


def _size(value: Any, option: str) -> str:
    if not re.fullmatch(r"\d{1,9}(\.\d+)? ?[KMGT]i?B", str(value), re.IGNORECASE):
        raise InputError(f"{option} must be a size such as 500MB or 2GB, not {value!r}.")
    return str(value)


def _table(value: Any, option: str) -> Any:
    return text(value, option) if isinstance(value, str | os.PathLike) else value


def _option(section: str, metavar: str, help: str, read: Reader = text, default: Any = None) -> Any:
    """Declare an option. A default of `()` makes it repeatable."""
    read = repeated(read) if default == () else read
    metadata = {"section": section, "metavar": metavar, "help": help, "read": read}
    return field(default=default, metadata=metadata)


SOURCE, LINES, MINING, RESOURCES, OUTPUT = "Source", "Order lines", "Mining", "Resources", "Output"


@dataclass(frozen=True, repr=False, eq=False)
class Options:
    """Checked options. Build them with `Options.read`."""

    source: Any = _option(
        SOURCE, "NAME|FILE", "Table, view, file or glob. Default: transactions, else the only fit.", _table
    )
    query: str | None = _option(SOURCE, "SELECT", "A query as the source.")
    basket: tuple[str, ...] = _option(SOURCE, "COL", "Basket id column; repeat if composite.", default=())
    item: tuple[str, ...] = _option(SOURCE, "COL", "Item column; repeat if composite.", default=())
    layout: str | None = _option(SOURCE, "|".join(LAYOUTS), "Default: recognised.", one_of(LAYOUTS))
    separator: str | None = _option(SOURCE, "CHAR", "A text file's separator. Default: recognised.")
    encoding: str | None = _option(SOURCE, "NAME", "A text file's encoding. Default: UTF-8.")
    sheet: str | None = _option(SOURCE, "NAME", "The sheet of a workbook.")
    header: str | None = _option(
        SOURCE, "yes|no", "Whether a text file has column names. Default: recognised.", one_of(("yes", "no"))
    )
    decimal: str | None = _option(SOURCE, ".|,", "The decimal mark. Default: recognised.", one_of((".", ",")))
    item_separator: str | None = _option(SOURCE, "CHAR", "Between the items in a cell. Default: recognised.")
    bins: tuple[str, ...] = _option(
        SOURCE, "[COL=]N", "Quantile bins for numeric attributes; 0 for none. Default: 3.", item_name, ()
    )
    edges: tuple[str, ...] = _option(
        SOURCE, "COL=A,B", "Cut a numeric attribute at these values.", default=()
    )

    where: str | None = _option(LINES, "EXPR", "Keep the lines where this holds.")
    basket_where: str | None = _option(LINES, "EXPR", "Keep whole baskets where this holds for a line.")
    quantity: str | None = _option(LINES, "COL", "Net this per basket and item; keep positive sums.")
    exclude: tuple[str, ...] = _option(LINES, "ITEM", "Drop this item's lines; repeatable.", item_name, ())
    catalog: Any = _option(LINES, "NAME|FILE", "The article master.", _table)
    label: str | None = _option(LINES, "COL", "Display name, from the source or the catalog.")
    roll_up: str | None = _option(LINES, "COL", "Mine this catalog column in place of the item.")
    group: tuple[str, ...] = _option(LINES, "COL", "Mine items with these groups; repeatable.", default=())
    by: str | None = _option(LINES, "EXPR", "Mine each segment (store, month) with its own basket count.")
    value: str | None = _option(LINES, "EXPR", "A line's money.")

    min_support: Fraction | None = _option(MINING, "S", "Share of baskets: 0.01, 1% or 1/100.", _share)
    min_count: int | None = _option(MINING, "N", "Number of baskets. The stricter one holds.", whole_number)
    top: int | None = _option(
        MINING, "N", "Use the highest count that gives N rules. Without a threshold: 1000.", whole_number
    )
    min_confidence: Fraction = _option(MINING, "C", "Default: 0.5.", _share, Fraction(1, 2))
    min_lift: Fraction | None = _option(MINING, "L", "Default: none.", _lift)
    max_length: int | None = _option(MINING, "K", "Most items in an itemset or rule.", whole_number)
    max_consequent: int | None = _option(MINING, "K", "Most items in a consequent.", whole_number)
    antecedent: tuple[str, ...] = _option(MINING, "ITEM", "The left side holds one of these.", item_name, ())
    consequent: tuple[str, ...] = _option(MINING, "ITEM", "The right side holds one of these.", item_name, ())
    strategy: str | None = _option(
        MINING, "|".join(STRATEGIES), "How the passes are arranged; same result.", one_of(STRATEGIES)
    )
    parts: int | None = _option(MINING, "N", "Parts for the partition and dynamic strategies.", whole_number)
    sample: Fraction | None = _option(MINING, "FRACTION", "An approximate preview on this share.", _share)

    threads: int | None = _option(RESOURCES, "N", "Default: the engine's setting.", whole_number)
    memory_limit: str | None = _option(RESOURCES, "SIZE", "Such as 2GB; the rest spills to disk.", _size)
    max_itemsets: int = _option(RESOURCES, "N", "Default: 10 million.", whole_number, DEFAULT_MAX_ITEMSETS)
    max_rules: int = _option(RESOURCES, "N", "Default: 20 million.", whole_number, DEFAULT_MAX_RULES)

    into: str = _option(OUTPUT, "SCHEMA", "The result set's schema. Default: mining.", default=DEFAULT_SCHEMA)
    cross_sell: int = _option(OUTPUT, "N", "Rows per item in cross_sell. Default: 10.", whole_number, 10)
    sql_out: str | None = _option(OUTPUT, "FILE", "Also write the run as a SQL script.")

    @classmethod
    def read(cls, given: Mapping[str, Any]) -> "Options":
        """Check options by name. None stands for an option that was not given."""
        readers = {option.name: option.metadata["read"] for option in fields(cls)}
        values = {}
        for name, value in given.items():
            if name not in readers:
                raise InputError(f"There is no option {name!r}.{suggestion(name, readers)}")
            if value is not None:
                values[name] = readers[name](value, flag(name))
        for first, second in EXCLUSIVE:
            if values.get(first) is not None and values.get(second):
                raise InputError(f"{flag(first)} and {flag(second)} exclude each other. Give one of them.")
        if "parts" in values and values.get("strategy") not in ("partition", "dynamic"):
            raise InputError("--parts needs --strategy partition or --strategy dynamic.")
        return cls(**values)

    @property
    def wanted_rules(self) -> int | None:
        """--top, which is also what a run without any threshold does."""
        return self.top or (None if self.min_support or self.min_count else DEFAULT_TOP)

    def to_json(self) -> str:
        """The options that are set, in a form that `read` takes back. Data frames are left out."""
        values = {option.name: getattr(self, option.name) for option in fields(self)}
        plain = {k: v for k, v in values.items() if isinstance(v, str | int | tuple | Fraction) and v != ()}
        return json.dumps(plain, default=str, ensure_ascii=False)
