"""Which columns a person wants to see, and how their values read."""

from collections.abc import Sequence

from sqlminer.analyses import VIEWS

# The text columns and the main measures say the same to a reader.
_FOR_PROGRAMS = {
    "rule_id",
    "rule_key",
    "itemset_id",
    "group_id",
    "antecedent_items",
    "consequent_items",
}
_DETAILS_OF_RULES = {
    "antecedent_count",
    "consequent_count",
    "baskets",
    "size",
    "leverage",
    "conviction",
}
_GREATEST_FIRST = ("leverage", "lift", "chi_square", "confidence", "count", "weight")
_LEAST_FIRST = ("antecedent", "consequent", "itemset", "rule_id", "side", "item", "partner")


def best_first(view: str, names: Sequence[str]) -> list[str]:
    """The order that the view declares, or else that of the measures among its columns."""
    if order := VIEWS[view].order:
        return [order]
    keys = (
        *((name, "DESC") for name in _GREATEST_FIRST),
        *((name, "ASC") for name in _LEAST_FIRST),
    )
    real_first = ["verdict NOT IN ('stronger', 'weaker') ASC"] if "verdict" in names else []
    return real_first + [
        f"{name} {direction} NULLS LAST" for name, direction in keys if name in names
    ]


def columns_for_people(view: str | None, names: Sequence[str]) -> list[str]:
    hidden = {name for name in names if f"{name}_label" in names}
    if {"antecedent", "itemset", "partner"} & set(names):
        hidden |= _FOR_PROGRAMS | {"items"}
    if "antecedent" in names:
        hidden |= _DETAILS_OF_RULES
    if view:
        hidden |= set(VIEWS[view].details)
    if "verdict" in names:  # it is about confidence
        hidden |= {name for name in names if name.endswith(("support", "lift", "antecedent_count"))}
    return [name for name in names if name not in hidden]


def cell_text(value: object, column: str = "") -> str:
    if isinstance(value, float):
        if "value" in column and column != "added_value":
            return f"{value:,.2f}"
        return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:#.3g}".rstrip(".")
    if isinstance(value, int) and column.endswith(("count", "baskets")):
        return f"{value:,}"
    return "" if value is None else str(value)
