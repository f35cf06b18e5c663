"""The formats that releases have stored. This is the one place that knows the earlier ones."""

import json
from collections.abc import Mapping
from dataclasses import replace
from types import SimpleNamespace as Row

from sqlminer.db.steps import ANY, Rows, Topic
from sqlminer.db.values import Alias, Column, Table
from sqlminer.errors import SqlminerError
from sqlminer.options import Options

STORE = Topic("model/store")
FORMAT_VERSION = 3
#: What only earlier formats have, and a new run must still replace.
RETIRED = ("_item_words", "_shared_rules", "_expected")


def adapted(run: Row, objects: Mapping[str, Table]) -> dict[str, Rows]:
    """The views that lack columns which today's code reads, with those added."""
    if run.format_version > FORMAT_VERSION:
        raise SqlminerError(
            f"This model was stored by sqlminer {run.sqlminer_version}, in a newer format. "
            "Upgrade sqlminer, or query its views directly."
        )
    if run.format_version == FORMAT_VERSION:
        return {}
    views: dict[str, Rows] = {
        name: STORE.with_column(rows=objects[stored], column=columns)
        for name, (stored, columns) in _lacking(run.format_version).items()
        if stored in objects
    }
    if "_recounts" in objects:
        views["_recounts"] = STORE.sparse_recounts(rows=objects["_recounts"])
    return views


def _lacking(version: int) -> dict[str, tuple[str, tuple[Alias, ...]]]:
    """By today's name: the object that stands for it, and the columns to add."""

    def empty(*names: str) -> tuple[Alias, ...]:
        return tuple(Alias(STORE.no_number(), name) for name in names)

    span = tuple(Alias(ANY.text(column=None), name) for name in ("first_time", "last_time"))
    sides = empty(
        "antecedent_count", "previous_antecedent_count", "previous_count_at_most", "previous_confidence_at_most"
    )  # fmt: skip
    if version == 2:
        return {
            "run": ("run", span),
            "findings": ("findings", empty("excess_value")),
            "rule_changes": ("rule_changes", sides),
        }
    key, verdict = Alias(STORE.sides_key(), "rule_key"), Alias(ANY.text(column=None), "verdict")
    return {
        "run": ("run", (Alias("", "notes"), *span)),
        **{name: (name, (key,)) for name in ("rules", "all_rules")},
        "itemsets": ("itemsets", (Alias(STORE.no_number(), "value"),)),
        "group_differences": ("rule_groups", (key, verdict)),
        "rule_changes": ("rule_changes", (verdict, *sides)),
        **{
            name: (name, (Alias(Column("period"), "cell"),))
            for name in ("_periods", "_period_counts")
        },
    }


def options_of(run: Row) -> Options:
    """Before format 3 no run was open, and a refresh must not change all its rules overnight."""
    options = Options.parse(json.loads(run.options))
    was_closed = options.is_open and run.format_version < 3
    return replace(options, top=options.top_k) if was_closed else options
