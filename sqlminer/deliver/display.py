"""Which columns a person wants to see, and how their values read."""

from collections.abc import Sequence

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


def best_first(names: Sequence[str]) -> list[str]:
    """The order of a view with these columns."""
    if "missed_baskets" in names:
        return ["rank ASC", "score DESC", "rule_id ASC"]
    if "occasions" in names:
        return ["count - expected DESC", "item ASC", "partner ASC"]
    keys = (
        *((name, "DESC") for name in _GREATEST_FIRST),
        *((name, "ASC") for name in _LEAST_FIRST),
    )
    real_first = ["verdict NOT IN ('stronger', 'weaker') ASC"] * ("verdict" in names)
    return real_first + [
        f"{name} {direction} NULLS LAST" for name, direction in keys if name in names
    ]


def columns_for_people(names: Sequence[str]) -> list[str]:
    hidden = {name for name in names if f"{name}_label" in names}
    if {"antecedent", "itemset", "partner"} & set(names):
        hidden |= _FOR_PROGRAMS | {"items"}
    if "antecedent" in names:
        hidden |= _DETAILS_OF_RULES
    if "missed_baskets" in names:
        hidden |= {"score"}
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
