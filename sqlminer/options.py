"""The options of a run, declared once for Python, the command line and job files."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from fractions import Fraction
from typing import Any, NamedTuple, Self

from sqlminer import checks
from sqlminer.checks import Check, as_text, name_or_frame, one_of, whole_number
from sqlminer.errors import InputError
from sqlminer.names import suggestion

DEFAULT_SCHEMA = "mining"
RULES_AIMED_AT = 1000
DEFAULT_CONFIDENCE = Fraction(1, 2)
DEFAULT_MAX_ITEMSETS = 10_000_000
DEFAULT_MAX_RULES = 20_000_000
LAYOUTS = ("transaction", "list", "onehot", "attributes")
STRATEGIES = ("apriori", "partition", "sample", "dynamic")
EXCLUSIVE = (("source", "query"), ("roll_up", "group"), ("roll_up", "shelf"), ("sample", "strategy"))

# The headings of --help.
SOURCE, LINES, MINING, RESOURCES, OUTPUT = "Source", "Order lines", "Mining", "Resources", "Output"


def flag(name: str) -> str:
    return "--" + name.rstrip("_").replace("_", "-")


class Span(NamedTuple):
    months: int
    days: int

    @classmethod
    def of(cls, checked: str) -> "Span":
        number, unit = int(checked[:-1]), checked[-1]
        return cls(number * {"m": 1, "y": 12}.get(unit, 0), number * {"d": 1, "w": 7}.get(unit, 0))

    @property
    def in_days(self) -> int:
        """With a month as 30 days, and a year as 365."""
        return self.days + self.months * 365 // 12


@dataclass(frozen=True)
class Option:
    """How an option is checked, and how --help shows it."""

    metavar: str
    help: str
    check: Check = checks.text
    is_repeatable: bool = False
    section: str | None = None

    def checked(self, value: Any, flag: str) -> Any:
        return checks.each(self.check, value, flag) if self.is_repeatable else self.check(value, flag)


def _option(section: str, metavar: str, help: str, check: Check = checks.text, default: Any = None) -> Any:
    """Declare an option. A default of `()` makes it repeatable."""
    return field(default=default, metadata={"option": Option(metavar, help, check, default == (), section)})


@dataclass(frozen=True, repr=False, eq=False)
class _Group:
    @classmethod
    def declared(cls) -> dict[str, Option]:
        return {member.name: member.metadata["option"] for member in fields(cls)}

    @classmethod
    def checked(cls, given: Mapping[str, Any]) -> Self:
        """This group's options among the given ones. None stands for an option that was not given."""
        return cls(
            **{
                name: option.checked(given[name], flag(name))
                for name, option in cls.declared().items()
                if given.get(name) is not None
            }
        )

    def as_dict(self) -> dict[str, Any]:
        """The options that are set, in a form that `checked` takes back. Data frames are left out."""
        plain = {name: v for name, v in vars(self).items() if isinstance(v, str | int | tuple | Fraction)}
        return {name: value for name, value in plain.items() if value != ()}


@dataclass(frozen=True, repr=False, eq=False)
class ReadingOptions(_Group):
    """What the data is, and which of its lines count."""

    source: Any = _option(
        SOURCE,
        "NAME|FILE",
        "Table, view, file or glob. Default: transactions, else the only fit.",
        name_or_frame,
    )
    query: str | None = _option(SOURCE, "SELECT", "A query as the source.")
    from_: str | None = _option(
        SOURCE,
        "DATABASE",
        "Where those are: a SQLite file, or a postgresql://, mysql:// or mssql:// URL.",
        checks.secret_text,
    )
    basket: tuple[str, ...] = _option(
        SOURCE, "COL|none", "Basket id column; repeat if composite.", default=()
    )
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
        SOURCE, "[COL=]N", "Quantile bins for numeric attributes; 0 for none. Default: 3.", as_text, ()
    )
    edges: tuple[str, ...] = _option(
        SOURCE, "COL=A,B", "Cut a numeric attribute at these values.", default=()
    )

    where: str | None = _option(LINES, "EXPR", "Keep the lines where this holds.")
    basket_where: str | None = _option(LINES, "EXPR", "Keep whole baskets where this holds for a line.")
    quantity: str | None = _option(LINES, "COL", "Net this per basket and item; keep positive sums.")
    exclude: tuple[str, ...] = _option(LINES, "ITEM", "Drop this item's lines; repeatable.", as_text, ())
    catalog: Any = _option(LINES, "NAME|FILE", "The article master.", name_or_frame)
    label: str | None = _option(LINES, "COL", "Display name, from the source or the catalog.")
    roll_up: tuple[str, ...] = _option(
        LINES, "COL", "Mine this catalog column in place of the item; repeat if composite.", default=()
    )
    group: tuple[str, ...] = _option(LINES, "COL", "Mine items with these groups; repeatable.", default=())
    by: str | None = _option(LINES, "EXPR", "Mine each segment (store, month) with its own basket count.")
    value: str | None = _option(LINES, "EXPR", "A line's money.")
    customer: str | None = _option(LINES, "COL|none", "Who bought. Default: recognised.")
    time: str | None = _option(LINES, "COL|none", "When they bought. Default: recognised.")
    window: str | None = _option(
        LINES, "SPAN", "Only the baskets within this span of the newest: 90d, 4w, 6m or 1y.", checks.span
    )
    shelf: str | None = _option(
        LINES, "COL|none", "The group whose best sellers fill an article's offers. Default: recognised."
    )


@dataclass(frozen=True, repr=False, eq=False)
class MiningOptions(_Group):
    """Which itemsets and rules are wanted, and how they are searched for."""

    min_support: Fraction | None = _option(
        MINING, "S", "Share of baskets: 0.01, 1% or 1/100.", checks.support
    )
    min_count: int | None = _option(MINING, "N", "Number of baskets. The stricter one holds.", whole_number)
    top: int | None = _option(MINING, "N", "Use the highest count that gives N rules.", whole_number)
    min_confidence: Fraction | None = _option(
        MINING, "C", "Default: 0.5 for rules, none for findings and offers.", checks.confidence
    )
    min_lift: Fraction | None = _option(MINING, "L", "Default: none.", checks.lift)
    max_length: int | None = _option(MINING, "K", "Most items in an itemset or rule.", whole_number)
    max_consequent: int | None = _option(MINING, "K", "Most items in a consequent.", whole_number)
    antecedent: tuple[str, ...] = _option(MINING, "ITEM", "The left side holds one of these.", as_text, ())
    consequent: tuple[str, ...] = _option(MINING, "ITEM", "The right side holds one of these.", as_text, ())
    strategy: str | None = _option(
        MINING, "|".join(STRATEGIES), "How the passes are arranged; same result.", one_of(STRATEGIES)
    )
    parts: int | None = _option(MINING, "N", "Parts for the partition and dynamic strategies.", whole_number)
    sample: Fraction | None = _option(
        MINING, "FRACTION", "An approximate preview on this share.", checks.share
    )

    @property
    def is_automatic(self) -> bool:
        """Without a threshold on the count, a run chooses one, and the length too."""
        return not (self.top or self.min_support or self.min_count)

    @property
    def filters_rules(self) -> bool:
        """Whether the user has given a threshold on more than the count."""
        return bool(self.min_confidence or self.min_lift or self.antecedent or self.consequent)

    @property
    def has_thresholds(self) -> bool:
        return self.filters_rules or not self.is_automatic

    @property
    def rule_confidence(self) -> Fraction:
        return DEFAULT_CONFIDENCE if self.min_confidence is None else self.min_confidence


@dataclass(frozen=True, repr=False, eq=False)
class Resources(_Group):
    """What a run may use. These never change a result."""

    threads: int | None = _option(RESOURCES, "N", "Default: the engine's setting.", whole_number)
    memory_limit: str | None = _option(
        RESOURCES, "SIZE", "Such as 2GB; the rest spills to disk.", checks.memory_size
    )
    max_itemsets: int = _option(RESOURCES, "N", "Default: 10 million.", whole_number, DEFAULT_MAX_ITEMSETS)
    max_rules: int = _option(RESOURCES, "N", "Default: 20 million.", whole_number, DEFAULT_MAX_RULES)


@dataclass(frozen=True, repr=False, eq=False)
class OutputOptions(_Group):
    """Where the results go."""

    into: str = _option(OUTPUT, "SCHEMA", "The result set's schema. Default: mining.", default=DEFAULT_SCHEMA)
    cross_sell: int = _option(OUTPUT, "N", "Rows per item in cross_sell. Default: 10.", whole_number, 10)
    sql_out: str | None = _option(OUTPUT, "FILE", "Also write the run as a SQL script.")


DECLARED = (
    ReadingOptions.declared() | MiningOptions.declared() | Resources.declared() | OutputOptions.declared()
)


@dataclass(frozen=True, repr=False, eq=False)
class Options:
    reading: ReadingOptions
    mining: MiningOptions
    resources: Resources
    output: OutputOptions

    @classmethod
    def checked(cls, given: Mapping[str, Any]) -> "Options":
        """Options by their Python names. None stands for an option that was not given."""
        for name in given:
            if name not in DECLARED:
                raise InputError(f"There is no option {name!r}.{suggestion(name, DECLARED)}")
        options = cls(
            ReadingOptions.checked(given),
            MiningOptions.checked(given),
            Resources.checked(given),
            OutputOptions.checked(given),
        )
        values = vars(options.reading) | vars(options.mining)
        for first, second in EXCLUSIVE:
            if values[second] and given.get(first) is not None and (first == "source" or values[first]):
                raise InputError(f"{flag(first)} and {flag(second)} exclude each other. Give one of them.")
        if options.mining.parts and options.mining.strategy not in ("partition", "dynamic"):
            raise InputError("--parts needs --strategy partition or --strategy dynamic.")
        return options

    def to_json(self) -> str:
        groups = (self.reading, self.mining, self.resources, self.output)
        merged = {name: value for group in groups for name, value in group.as_dict().items()}
        return json.dumps(merged, default=str, ensure_ascii=False)
