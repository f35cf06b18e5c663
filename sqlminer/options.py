"""The mining options, declared once for Python, the command line and the docs."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, fields
from decimal import Decimal
from itertools import combinations, product
from typing import Any
from zoneinfo import available_timezones

from sqlminer.errors import SqlminerError, did_you_mean
from sqlminer.specs import checked, flag, option, spec

DEFAULT_TOP = 1000
#: Beyond this, sums of weights could overflow.
HEAVIEST = 1e100
_THRESHOLDS = (
    "min_support",
    "min_count",
    "min_weighted_support",
    "item_supports",
    "relative_support",
)


_SHARE = {"most": 1, "above": True}

# No option is ignored: each of these needs at least one of the others named.
_NEEDS = {
    **dict.fromkeys(("weighting", "default_weight"), ("item_weights",)),
    **dict.fromkeys(
        ("min_weighted_support", "min_weighted_confidence"), ("item_weights", "basket_weight")
    ),
    **dict.fromkeys(("min_chi_square", "min_interest"), ("negative",)),
    "time": ("lifespan", "period"),
    **dict.fromkeys(("lifespan", "period", "time_zone"), ("time",)),
    **dict.fromkeys(
        ("granularity", "min_duration", "obsolete_before", "availability"), ("lifespan",)
    ),
}
_TABLES = ("long", "baskets", "onehot", "wide")
_LAYOUTS = {
    **dict.fromkeys(("item", "label", "value"), ("long",)),
    "bins": ("wide",),
    **dict.fromkeys(
        ("basket", "by", "sheet", "time", "basket_weight", "separator", "header"), _TABLES
    ),
    **dict.fromkeys(("timeout", "keep_query", "exclude_page"), ("weblog",)),
}
INPUT_OPTIONS = ("basket", "item", "where", "layout", "header", "sheet", "separator", "encoding")
INDIRECT_OPTIONS = ("alpha", "indirect_norm", "min_indirect_confidence")
WEBLOG_OPTIONS = (
    "timeout",
    "keep_query",
    "exclude_page",
    "time_zone",
    "encoding",
    "memory_limit",
    "threads",
)
# Each of these redefines support, and no definition covers two at once.
_MEASURES = ("lifespan", "item_weights", "basket_weight", "item_supports", "relative_support")
_CONFLICTS = [
    *combinations(_MEASURES, 2),
    *product(["top"], ("item_supports", "relative_support")),
    *product(["negative"], ("lifespan", "item_supports", "relative_support", "hierarchy")),
    *product(["negative"], ("require", "consequent")),
    ("hierarchy", "item_weights"),
]


@dataclass(frozen=True)
class Options:
    # fmt: off
    basket: tuple[str, ...] = option(
        "Input", "COLS", "The column, or columns, that identify a basket.")
    item: str | None = option(
        "Input", "COL", "The column that holds the item, or a list of items.")
    where: str | None = option(
        "Input", "SQL", "Mine only the rows that meet this condition.")
    label: str | None = option(
        "Input", "COL", "A readable name for each item; its most common one is shown.")
    layout: str | None = option(
        "Input", "", "long (the default): a row per basket and item. baskets: a basket a line. "
        "onehot: a column per item. wide: each cell is an item. weblog: a web server's log.",
        choices=("long", "baskets", "onehot", "wide", "weblog"))
    header: bool | None = option(
        "Input", "FLAG", "In the baskets layout, whether the first row names the columns.", None)
    bins: int | None = option(
        "Input", "N", "In the wide layout, the intervals per numeric column; 4 if omitted.", least=2, most=1000)
    fold_case: bool = option(
        "Input", "FLAG", "Merge items that differ only in letter case.", False)
    sheet: str | None = option(
        "Input", "TEXT", "The workbook's sheet, by name or number.")
    separator: str | None = option(
        "Input", "TEXT", "What separates cells: one character, 'tab' or 'space'. Found if omitted.")
    decimal: str | None = option(
        "Input", "", "The decimal mark, where a file's numbers fit both.", choices=(".", ","))
    date_format: str | None = option(
        "Input", "TEXT", "How dates are written: day-first, month-first, or as in '%d/%m/%Y %H:%M'.")
    encoding: str | None = option(
        "Input", "TEXT", "The file's encoding, if not UTF-8, UTF-16 or Windows-1252.")

    timeout: float | None = option(
        "Web logs", "F", "The minutes of silence that end a visit; 30 if omitted.", above=True)
    keep_query: bool = option(
        "Web logs", "FLAG", "Treat addresses that differ in their query string as different pages.", False)
    exclude_page: tuple[str, ...] = option(
        "Web logs", "ITEM", "A path to leave out; * matches anything. May be repeated.")

    min_support: float | None = option(
        "Thresholds", "F", "The least share of baskets that hold an itemset.", **_SHARE)
    min_count: int | None = option(
        "Thresholds", "N", "The least number of baskets that hold an itemset.", least=1)
    top: int | None = option(
        "Thresholds", "N", "Find the support that gives this many itemsets of two or more items; "
        f"{DEFAULT_TOP:,} if no support or count is given.", least=1)
    min_confidence: float = option(
        "Thresholds", "F", "The least confidence of a rule in `rules`.", 0.1, most=1)
    min_lift: float | None = option(
        "Thresholds", "F", "The least lift of a rule in `rules`.")
    max_size: int | None = option(
        "Thresholds", "N", "The most items in an itemset.", least=1)
    max_consequent: int = option(
        "Thresholds", "N", "The most items in a rule's consequent.", 1, least=1)

    time: str | None = option(
        "Time", "COL", "When each row happened; for --lifespan and --period.")
    lifespan: bool = option(
        "Time", "FLAG", "Judge each itemset only among the baskets of its items' common lifespan.", False)
    granularity: str | None = option(
        "Time", "", "The unit of lifespans; day if omitted.", choices=("hour", "day", "week", "month"))
    min_duration: str | None = option(
        "Time", "TEXT", "The shortest lifespan: granules, or a share of the data's; 10% if omitted.")
    obsolete_before: str | None = option(
        "Time", "TEXT", "Leave out the items last seen before this date.")
    availability: object = option(
        "Time", "SOURCE", "Known shelf dates: item, from, to.")
    period: str | None = option(
        "Time", "", "Count each rule by period, in the view rule_periods.",
        choices=("day", "week", "month", "quarter", "year", "hour-of-day", "weekday", "month-of-year"))
    time_zone: str | None = option(
        "Time", "TEXT", "The zone in which times that have one are read; UTC if omitted.")

    item_weights: object = option(
        "Weights", "SOURCE", "A weight for each item: item, weight.")
    default_weight: float | None = option(
        "Weights", "F", "The weight of items that --item-weights does not list.")
    weighting: str | None = option(
        "Weights", "", "How items' weights combine; mean if omitted.",
        choices=("mean", "sum", "max", "itw", "warm"))
    basket_weight: str | None = option(
        "Weights", "COL", "The column that holds each basket's weight.")
    min_weighted_support: float | None = option(
        "Weights", "F", "The least weighted support of an itemset.", above=True)
    min_weighted_confidence: float | None = option(
        "Weights", "F", "The least weighted confidence of a rule in `rules`.")
    item_supports: object = option(
        "Weights", "SOURCE", "A minimum support per item: item, support.")
    relative_support: float | None = option(
        "Weights", "F", "Each item's minimum support, as a share of its own support.", **_SHARE)

    hierarchy: object = option(
        "More rule kinds", "SOURCE", "A product tree: item, then its ancestors, nearest first.")
    negative: bool = option(
        "More rule kinds", "FLAG", "Add the view negative_rules: who buys this does not buy that.", False)
    min_chi_square: float | None = option(
        "More rule kinds", "F", "The least chi-square of a negative rule; 3.841 if omitted.")
    min_interest: float | None = option(
        "More rule kinds", "F", "The least interest of a negative rule.", most=1)

    alpha: float = option(
        "More rule kinds", "F", "The direct rule's share in a complex rule.", 0.5, most=1)
    indirect_norm: str = option(
        "More rule kinds", "", "Divide a pair's paths by their number, or by the most of any pair.",
        "mean", choices=("mean", "max"))
    min_indirect_confidence: float = option(
        "More rule kinds", "F", "The least confidence of an indirect rule.", 0.0, most=1)

    by: tuple[str, ...] = option(
        "Analysis", "COLS", "Mine each group, such as a store, on its own.")
    value: str | None = option(
        "Analysis", "SQL", "What a row is worth, as in 'quantity * price'.")
    require: tuple[object, ...] = option(
        "Analysis", "ITEM", "Only itemsets with this item. May be repeated: all must be there.")
    exclude: tuple[object, ...] = option(
        "Analysis", "ITEM", "No itemsets with this item. May be repeated.")
    consequent: tuple[object, ...] = option(
        "Analysis", "ITEM", "Only rules that lead to this item. May be repeated: any will do.")
    significance: float = option(
        "Analysis", "F", "The level for is_significant and key_rules.", 0.05, **_SHARE)

    engine: str = option(
        "Resources", "", "sql suits sparse data and fpgrowth dense; auto chooses.", "auto",
        choices=("auto", "sql", "fpgrowth"))
    max_itemsets: int = option(
        "Resources", "N", "Refuse a search that would pass this many itemsets.", 10_000_000, least=1)
    memory_limit: str | None = option(
        "Resources", "TEXT", "Such as 4GB. Larger work spills to disk.")
    threads: int | None = option(
        "Resources", "N", "How many cores to use; all if omitted.", least=1, most=4096)
    materialize: bool = option(
        "Resources", "FLAG", "Store the rule views as tables: larger, and quicker to query.", False)
    show_sql: bool = option(
        "Resources", "FLAG", "Print each step's SQL to standard error.", False)
    # fmt: on

    def __post_init__(self) -> None:
        given = self.given().keys()
        layout = self.layout or "long"
        for name in given:
            if name in _LAYOUTS and layout not in _LAYOUTS[name]:
                raise SqlminerError(f"{flag(name)} needs --layout {' or '.join(_LAYOUTS[name])}.")
            present = {*given, *(["time"] if layout == "weblog" else [])}
            if (needs := _NEEDS.get(name)) and present.isdisjoint(needs):
                raise SqlminerError(f"{flag(name)} needs {' or '.join(map(flag, needs))}.")
        conflicts = [pair for pair in _CONFLICTS if given >= set(pair)]
        if self.negative and self.item_weights is not None and self.weighting != "warm":
            conflicts.append(("negative", "item_weights"))
        for pair in conflicts:
            raise SqlminerError(f"{' and '.join(map(flag, pair))} cannot be combined.")
        if self.top and self.max_size == 1:
            raise SqlminerError("--top ranks itemsets of two or more items; raise --max-size.")
        _ = self.duration
        if self.time_zone and self.time_zone not in available_timezones() | {"UTC"}:
            hint = did_you_mean(self.time_zone, available_timezones())
            raise SqlminerError(f"--time-zone {self.time_zone!r} is not known.{hint}")

    @property
    def constrained(self) -> bool:
        return bool(self.require or self.consequent)

    @property
    def weighted(self) -> bool:
        return self.item_weights is not None or self.basket_weight is not None

    @property
    def top_k(self) -> int | None:
        """The K of --top, whether it was given or applies by default."""
        unguided = self.given().keys().isdisjoint(_THRESHOLDS)
        if self.max_size == 1:  # there is nothing to rank
            return None
        return self.top or (DEFAULT_TOP if unguided else None)

    @property
    def obsolete(self) -> int | str | None:
        text = self.obsolete_before
        return int(text) if text and re.fullmatch(r"-?\d{1,18}", text) else text

    @property
    def duration(self) -> tuple[int, float]:
        """--min-duration, as granules and as a share of the data's span."""
        text = (self.min_duration or "10%").strip()
        if re.fullmatch(r"\d{1,15}(\.0)?", text):
            return max(1, int(float(text))), 0.0
        if re.fullmatch(r"\d+(\.\d+)? ?%", text) and (share := Decimal(text[:-1]) / 100) <= 1:
            return 1, float(share)
        raise SqlminerError(
            f"--min-duration must be a number of granules, or a percentage such as 10%, not {text!r}."
        )

    @classmethod
    def parse(cls, given: Mapping[str, Any]) -> "Options":
        known = {field.name: spec(field) for field in fields(cls)}
        for name in given.keys() - known.keys():
            raise SqlminerError(f"There is no option {name!r}.{did_you_mean(name, known)}")
        return cls(
            **{
                name: checked(name, known[name], value)
                for name, value in given.items()
                if value is not None
            }
        )

    def given(self) -> dict[str, Any]:
        """The options that differ from their defaults."""
        values = ((field, getattr(self, field.name)) for field in fields(self))
        # A frame cannot be compared with anything, but only None is ever its default.
        return {
            field.name: value
            for field, value in values
            if (value is not None if field.default is None else value != field.default)
        }
