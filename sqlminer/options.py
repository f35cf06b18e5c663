"""The mining options, declared once for Python, the command line, CREATE MODEL and the manual."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from decimal import Decimal
from typing import Any
from zoneinfo import available_timezones

from sqlminer.errors import SqlminerError, did_you_mean
from sqlminer.specs import Spec, checked, flag, option

DEFAULT_TOP = 1000
#: What --across may name without a catalog.
FAMILY = "family"
#: Beyond this, sums of weights could overflow.
HEAVIEST = 1e100
#: One item, or a collection of them.
Items = Any

_TABLES = ("long", "baskets", "onehot", "wide")
_LIVE_DUCKDB = ("a script", "Spark")
_WEIGHTS = ("item_weights", "basket_weight")
_PER_ITEM = ("item_supports", "relative_support")
# Each of these redefines support, and no definition covers two at once.
_MEASURES = ("lifespan", *_WEIGHTS, *_PER_ITEM)
_NOT_BY_VALUE = (*_MEASURES, "hierarchy", "negative", "across", "within")
#: What is about rules, and so of no use without them.
_OF_RULES = (
    "period", "negative", "consequent", "min_customers", "across", "min_lift", "min_weighted_confidence", "compare",
    "materialize", "alpha", "indirect_norm", "min_indirect_confidence",
)  # fmt: skip
_THRESHOLDS = ("min_support", "min_count", "min_value", "min_weighted_support", *_PER_ITEM)


@dataclass(frozen=True, kw_only=True)
class Options:
    # fmt: off
    basket: Sequence[str] = option(
        "Input", "COLS", "The column, or columns, that identify a basket.", layouts=_TABLES)
    item: str | None = option(
        "Input", "COL", "The column that holds the item, or a list of items; a.b for a nested field.", layouts=("long",))
    where: str | None = option(
        "Input", "SQL", "Mine only the rows that meet this condition.")
    label: str | None = option(
        "Input", "COL", "A readable name for each item; its most common one is shown.", layouts=("long",))
    layout: str | None = option(
        "Input", "CHOICE", "long (the default): a row per basket and item. baskets: a basket a line. "
        "onehot: a column per item. wide: each cell is an item. weblog: a web server's log.",
        choices=(*_TABLES, "weblog"), not_in=_LIVE_DUCKDB, but=("long",))
    header: bool | None = option(
        "Input", "FLAG", "Whether a text file's first row names the columns; without, they are column1, column2, ... "
        "Only the baskets layout has none unless you say so.", layouts=_TABLES, not_in=_LIVE_DUCKDB)
    split: str | None = option(
        "Input", "TEXT", "What separates several items in one cell: any text, 'tab', 'space', 'newline' or 'none'.",
        layouts=("long", "baskets"), not_in=_LIVE_DUCKDB)
    ignore: Sequence[str] = option(
        "Input", "COLS", "Columns that hold no items.", layouts=_TABLES[1:])
    fill_down: bool | None = option(
        "Input", "FLAG", "Whether a row without a basket key belongs to the basket above, or is skipped; and whether a cell "
        "that only some baskets have, on their first line, holds for all their lines.",
        layouts=("long",), needs=("basket",), not_in=_LIVE_DUCKDB)
    bins: int | None = option(
        "Input", "N", "The intervals per numeric column; 4 if omitted.", least=2, most=1000, layouts=("wide",))
    fold_case: bool = option(
        "Input", "FLAG", "Merge items that differ only in letter case, as lower case.", False, not_in=("a script",))
    sheet: str | None = option(
        "Input", "TEXT", "The workbook's sheet, by name or number.", layouts=_TABLES, not_in=_LIVE_DUCKDB)
    separator: str | None = option(
        "Input", "TEXT", "What separates cells: one character, 'tab' or 'space'. Found if omitted.",
        layouts=_TABLES, not_in=_LIVE_DUCKDB)
    decimal: str | None = option(
        "Input", "CHOICE", "The decimal mark, where a file's numbers fit both.", choices=(".", ","), not_in=_LIVE_DUCKDB)
    date_format: str | None = option(
        "Input", "TEXT", "How dates are written: day-first, month-first, or as in '%d/%m/%Y %H:%M'.", not_in=("Spark",))
    encoding: str | None = option(
        "Input", "TEXT", "The file's encoding, if not UTF-8, UTF-16 or Windows-1252.", not_in=_LIVE_DUCKDB)
    as_is: bool = option(
        "Input", "FLAG", "The source is right as it stands: turn off every check that rests on a guess.", False)

    log_format: str | None = option(
        "Web logs", "TEXT", "Apache's or nginx's own format string, or common, combined, vhost_combined, alb, elb, "
        "json or w3c. Found if omitted.", layouts=("weblog",))
    site: str | None = option(
        "Web logs", "TEXT", "The host whose pages go by their path alone; the commonest if omitted.", layouts=("weblog",))
    timeout: float | None = option(
        "Web logs", "F", "The minutes of silence that end a visit; 30 if omitted.", above=True, layouts=("weblog",))
    keep_query: bool = option(
        "Web logs", "FLAG", "Treat addresses that differ in their query string as different pages.", False, layouts=("weblog",))
    exclude_page: Items = option(
        "Web logs", "ITEM", "A path to leave out; * matches anything. May be repeated.", layouts=("weblog",))
    keep_page: Items = option(
        "Web logs", "ITEM", "A path that is a page, though it ends as a script or an image does; * matches anything. "
        "May be repeated.", layouts=("weblog",))

    min_support: float | None = option(
        "Thresholds", "F", "The least share of baskets that hold an itemset.", most=1, above=True)
    min_count: int | None = option(
        "Thresholds", "N", "The least number of baskets that hold an itemset.", least=1)
    top: int | None = option(
        "Thresholds", "N", "Find the support that gives this many itemsets of two or more items; "
        f"with no threshold, {DEFAULT_TOP:,} and every finding.", least=1, conflicts=_PER_ITEM)
    min_confidence: float = option(
        "Thresholds", "F", "The least confidence of a rule in `rules`.", 0.1, most=1)
    min_lift: float | None = option(
        "Thresholds", "F", "The least lift of a rule in `rules`.")
    max_size: int | None = option(
        "Thresholds", "N", "The most items in an itemset.", least=1)
    max_consequent: int = option(
        "Thresholds", "N", "The most items in a rule's consequent; 0 for itemsets only.", 1)

    keep: str = option(
        "Searches", "CHOICE", "Which frequent itemsets to search for.", "all", choices=("all", "closed", "maximal"),
        conflicts=(*_MEASURES, "min_value", "fuzzy", "negative", "across"))
    min_value: float | None = option(
        "Searches", "F", "The least that an itemset's own lines are worth, in the baskets that hold it.", above=True,
        needs=("value",), conflicts=_NOT_BY_VALUE)
    rank_by: str | None = option(
        "Searches", "CHOICE", "What --top ranks by; count, unless there is a --min-value.", choices=("count", "value"))
    fuzzy: bool = option(
        "Searches", "FLAG", "Let a number belong in part to its two nearest peaks, not to one interval.", False,
        layouts=("wide",), conflicts=(*_MEASURES, "hierarchy", "negative", "across", "within"))

    time: str | None = option(
        "Time", "COL", "When each row happened: one column, or DATE,TIME.", layouts=_TABLES)
    lifespan: bool = option(
        "Time", "FLAG", "Judge each itemset only among the baskets of its items' common lifespan.", False,
        needs=("time",), conflicts=_MEASURES[1:])
    granularity: str | None = option(
        "Time", "CHOICE", "The unit of lifespans; day if omitted. Weeks start on Monday.",
        choices=("hour", "day", "week", "month"), needs=("lifespan",))
    min_duration: str | int | None = option(
        "Time", "TEXT", "The shortest lifespan: granules, or a share of the data's; 10% if omitted.", needs=("lifespan",))
    obsolete_before: object = option(
        "Time", "TEXT", "Leave out the items last seen before this date; their baskets still count.", needs=("lifespan",))
    availability: object = option(
        "Time", "SOURCE", "Known shelf dates: item, from, to.", needs=("lifespan",))
    period: str | None = option(
        "Time", "CHOICE", "Count each rule by period, in the view rule_periods.", needs=("time",), not_in=("evaluate",),
        choices=("day", "week", "month", "quarter", "year", "hour-of-day", "weekday", "month-of-year"))
    sequences: bool = option(
        "Time", "FLAG", "Add the view sequences: in which order baskets, visits or customers have their items.", False,
        needs=("time",), conflicts=(*_MEASURES, "min_value", "fuzzy", "keep", "hierarchy"), not_in=("evaluate",))
    last: int | None = option(
        "Time", "N", "Mine only the last N days (or units of a whole-number time), up to the data's newest basket.",
        least=1, most=100_000_000, needs=("time",))
    time_zone: str | None = option(
        "Time", "TEXT", "The zone in which times that have one are read; UTC if omitted.", needs=("time",))

    item_weights: object = option(
        "Weights", "SOURCE", "A weight for each item: item, weight.", conflicts=_MEASURES[2:])
    default_weight: float | None = option(
        "Weights", "F", "The weight of items that --item-weights does not list.", needs=("item_weights",))
    weighting: str | None = option(
        "Weights", "CHOICE", "How items' weights combine; mean if omitted.",
        choices=("mean", "sum", "max", "itw", "warm"), needs=("item_weights",))
    basket_weight: str | None = option(
        "Weights", "COL", "The column that holds each basket's weight.", layouts=_TABLES, conflicts=_PER_ITEM)
    min_weighted_support: float | None = option(
        "Weights", "F", "The least weighted support of an itemset.", above=True, needs=(*_WEIGHTS, "fuzzy"))
    min_weighted_confidence: float | None = option(
        "Weights", "F", "The least weighted confidence of a rule in `rules`.", needs=(*_WEIGHTS, "fuzzy"))
    item_supports: object = option(
        "Weights", "SOURCE", "A minimum support per item: item, support.", conflicts=("relative_support",))
    relative_support: float | None = option(
        "Weights", "F", "Each item's minimum support, as a share of its own support.", most=1, above=True)

    hierarchy: object = option(
        "More rule kinds", "SOURCE", "A product tree: item, then its ancestors, nearest first.",
        conflicts=("item_weights",), not_in=("a script", "evaluate"))
    negative: bool = option(
        "More rule kinds", "FLAG", "Add the view negative_rules: who buys this does not buy that.", False,
        conflicts=("lifespan", *_PER_ITEM, "hierarchy", "require", "consequent"), not_in=("evaluate",))
    min_chi_square: float | None = option(
        "More rule kinds", "F", "The least chi-square of a negative rule; 3.841 if omitted.", needs=("negative",))
    min_interest: float | None = option(
        "More rule kinds", "F", "The least interest of a negative rule.", most=1, needs=("negative",))
    alpha: float = option(
        "More rule kinds", "F", "The direct rule's share in a complex rule.", 0.5, most=1, not_in=("evaluate",))
    indirect_norm: str = option(
        "More rule kinds", "CHOICE", "Divide a pair's paths by their number, or by the most of any pair.",
        "mean", choices=("mean", "max"), not_in=("evaluate",))
    min_indirect_confidence: float = option(
        "More rule kinds", "F", "The least confidence of an indirect rule.", 0.0, most=1)

    by: Sequence[str] = option(
        "Analysis", "COLS", "Mine each group, such as a store, on its own.", layouts=_TABLES, not_in=("evaluate",))
    compare: int = option(
        "Analysis", "N", "How many of the strongest rules to count in every group.", 1000, needs=("by",))
    value: str | None = option(
        "Analysis", "SQL", "What a row is worth, as in 'quantity * price'.", layouts=("long",), not_in=("evaluate",))
    require: Items = option(
        "Analysis", "ITEM", "Only itemsets with this item. May be repeated: all must be there.")
    exclude: Items = option(
        "Analysis", "ITEM", "No itemsets with this item. May be repeated.")
    consequent: Items = option(
        "Analysis", "ITEM", "Only rules that lead to this item. May be repeated: any will do.")
    catalog: object = option(
        "Analysis", "SOURCE", "A product table: the item, then any columns, which the view items gains.", not_in=("evaluate",))
    across: str | None = option(
        "Analysis", "COL", "Only findings whose two items differ in this column of --catalog; or, as 'family', in their family.",
        conflicts=("lifespan", *_WEIGHTS), not_in=("evaluate",))
    bundles: bool = option(
        "Analysis", "FLAG", "Add the view bundles: three items that go together beyond their pairs.", False, not_in=("evaluate",))
    significance: float = option(
        "Analysis", "F", "The level for findings, verdicts and key_rules.", 0.05, most=1, above=True)

    customer: str | None = option(
        "Customers", "COL", "Who bought each basket. Rules gain their number of customers.", layouts=_TABLES, not_in=("evaluate",))
    min_customers: int | None = option(
        "Customers", "N", "The fewest customers of a rule in `rules`.", least=1, needs=("customer",))
    within: float | None = option(
        "Customers", "F", "Add the view next_rules: what is bought next, within this many days (or units of a "
        "whole-number time). Needs --time.", above=True, most=100_000_000, needs=("customer",), conflicts=(*_MEASURES, "require"))
    substitutes: bool = option(
        "Customers", "FLAG", "Add the view substitutes: items that the same customers buy, but on different trips.", False,
        needs=("customer",), conflicts=("lifespan", *_WEIGHTS, "fuzzy"), not_in=_LIVE_DUCKDB)
    partners: int | None = option(
        "Customers", "N", "Add the view partners, with this many for each item, and recommend by it. 100 is a good choice.",
        least=1, most=1000, conflicts=("hierarchy",))

    engine: str = option(
        "Resources", "CHOICE", "sql suits sparse data and fpgrowth dense; auto chooses.", "auto",
        choices=("auto", "sql", "fpgrowth"), not_in=("a script",), but=("sql",))
    max_itemsets: int = option(
        "Resources", "N", "Refuse a search that would pass this many itemsets.", 10_000_000, least=1)
    memory_limit: str | None = option(
        "Resources", "TEXT", "Such as 4GB. Larger work spills to disk.", not_in=("Spark",))
    threads: int | None = option(
        "Resources", "N", "How many cores to use; all if omitted.", least=1, most=4096, not_in=("Spark",))
    materialize: bool = option(
        "Resources", "FLAG", "Store rules, rule_items and pairs as tables: larger, and quicker to query.", False)
    show_sql: bool = option(
        "Resources", "FLAG", "Print each step's SQL to standard error.", False, not_in=("a script",))
    # fmt: on

    def __post_init__(self) -> None:
        given, layout = self.given(), self.layout or "long"
        present = {*given, *(["time"] if layout == "weblog" else [])}
        for name, spec in ((name, SPECS[name]) for name in given):
            if spec.layouts and layout not in spec.layouts:
                raise SqlminerError(f"{flag(name)} needs --layout {' or '.join(spec.layouts)}.")
            if spec.needs and present.isdisjoint(spec.needs):
                raise SqlminerError(f"{flag(name)} needs {' or '.join(map(flag, spec.needs))}.")
            for other in present.intersection(spec.conflicts):
                raise SqlminerError(f"{flag(name)} and {flag(other)} cannot be combined.")
        if self.negative and self.item_weights is not None and self.weighting != "warm":
            raise SqlminerError("--negative and --item-weights cannot be combined.")
        if self.rank_by == "value" and not self.value:
            raise SqlminerError("--rank-by value needs --value.")
        for this, others in {
            "--rank-by value": (*_NOT_BY_VALUE, "keep", "sequences") * (self.rank_by == "value"),
            "--rank-by count": ("min_value", *_MEASURES, "fuzzy") * (self.rank_by == "count"),
            "--max-consequent 0": _OF_RULES * (not self.max_consequent),
        }.items():
            for other in present.intersection(others):
                raise SqlminerError(f"{this} and {flag(other)} cannot be combined.")
        if self.across and self.catalog is None and not self.across_families:
            raise SqlminerError("--across needs --catalog, unless it is 'family'.")
        for name in present.intersection(() if self.has_findings else ("bundles", "across")):
            raise SqlminerError(
                f"{flag(name)} needs findings. There are none with --lifespan, weights, --fuzzy, --keep, a "
                "search by value, --max-size 1, --max-consequent 0 or two of --require."
            )
        if self.within and "time" not in present:
            raise SqlminerError("--within needs --time.")
        if self.top and self.max_size == 1:
            raise SqlminerError("--top ranks itemsets of two or more items; raise --max-size.")
        if self.sequences and self.max_size == 1:
            raise SqlminerError("--sequences have two or more items; raise --max-size.")
        _ = self.duration
        if self.time_zone and self.time_zone not in available_timezones() | {"UTC"}:
            hint = did_you_mean(self.time_zone, available_timezones())
            raise SqlminerError(f"--time-zone {self.time_zone!r} is not known.{hint}")

    def refuse_for(self, place: str) -> None:
        """Refuse, by name, the options that a script, Spark or a command has no use for."""
        if refused := [
            flag(name) + (f" {value}" if SPECS[name].but else "")
            for name, value in self.given().items()
            if place in SPECS[name].not_in and not (SPECS[name].but and value in SPECS[name].but)
        ]:
            raise SqlminerError(f"{' and '.join(refused)} cannot be used with {place}.")

    @property
    def weighted(self) -> bool:
        return self.item_weights is not None or self.basket_weight is not None or self.fuzzy

    @property
    def by_value(self) -> bool:
        return bool(self.min_value) or self.rank_by == "value"

    @property
    def across_families(self) -> bool:
        """A catalog's own column of that name wins, if it has one."""
        return (self.across or "").casefold() == FAMILY

    @property
    def has_findings(self) -> bool:
        """They need every pair that is frequent by count, and its rules."""
        by_count = not (self.lifespan or self.weighted or self.by_value) and self.keep == "all"
        return by_count and self.max_consequent > 0 and self.max_size != 1 and not self.require[1:]

    @property
    def is_open(self) -> bool:
        """Whether findings are looked for among all pairs, and not only the frequent ones."""
        return self.has_findings and not self.top and bool(self.top_k)

    @property
    def top_k(self) -> int | None:
        """The K of --top, whether it was given or applies by default."""
        unguided = self.given().keys().isdisjoint(_THRESHOLDS) or (
            self.rank_by == "value" and not self.min_value
        )
        if self.max_size == 1:  # there is nothing to rank
            return None
        return self.top or (DEFAULT_TOP if unguided else None)

    @property
    def duration(self) -> tuple[int, float]:
        """--min-duration, as granules and as a share of the data's span."""
        text = str(self.min_duration or "10%").strip()
        if re.fullmatch(r"\d{1,15}(\.0)?", text):
            return max(1, int(float(text))), 0.0
        if re.fullmatch(r"\d+(\.\d+)? ?%", text) and (share := Decimal(text[:-1]) / 100) <= 1:
            return 1, float(share)
        raise SqlminerError(
            f"--min-duration must be a number of granules, or a percentage such as 10%, not {text!r}."
        )

    @classmethod
    def parse(cls, given: Mapping[str, Any]) -> "Options":
        for name in given.keys() - SPECS.keys():
            raise SqlminerError(f"There is no option {name!r}.{did_you_mean(name, SPECS)}")
        return cls(
            **{n: checked(n, SPECS[n], value) for n, value in given.items() if value is not None}
        )

    def given(self) -> dict[str, Any]:
        """The options that differ from their defaults."""
        values = ((name, spec.default, getattr(self, name)) for name, spec in SPECS.items())
        # A frame cannot be compared with anything, but only None is ever its default.
        return {
            name: value
            for name, default, value in values
            if (value is not None if default is None else value != default)
        }


SPECS: dict[str, Spec] = {field.name: field.metadata["spec"] for field in fields(Options)}
INPUT_OPTIONS = (
    "basket", "item", "where", "layout", "header", "split", "ignore", "fill_down", "sheet", "separator", "encoding",
    "as_is",
)  # fmt: skip
INDIRECT_OPTIONS = ("alpha", "indirect_norm", "min_indirect_confidence")
LIMITS = ("memory_limit", "threads")
VISIT_OPTIONS = ("log_format", "site", "timeout", "keep_query", "exclude_page", "keep_page")
WEBLOG_OPTIONS = (*VISIT_OPTIONS, "time_zone", "encoding", "as_is", *LIMITS)
#: What says how to read a source that rules are checked on.
CHECK_OPTIONS = (
    *INPUT_OPTIONS, "decimal", "date_format", "fold_case", "bins", "by", "hierarchy", "catalog", *VISIT_OPTIONS,
    "customer", "time", "time_zone", "significance", "engine", *LIMITS,
)  # fmt: skip
