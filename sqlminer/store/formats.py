"""The formats that releases have stored. This is the one place that knows the earlier ones."""

import json
from collections.abc import Mapping
from dataclasses import replace
from types import SimpleNamespace as Row

from sqlminer.db.steps import ANY, Rows, Topic
from sqlminer.db.values import Alias, Table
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
    if run.format_version == 2:
        return {
            name: STORE.sparse_recounts(rows=objects[name])
            for name in objects.keys() & {"_recounts"}
        }
    key, verdict = Alias(STORE.sides_key(), "rule_key"), Alias(ANY.text(column=None), "verdict")
    return {
        name: STORE.with_column(rows=objects[stored], column=column)
        for name, stored, column in (
            ("run", "run", Alias("", "notes")),
            *((name, name, key) for name in ("rules", "all_rules")),
            ("group_differences", "rule_groups", (key, verdict)),
            ("rule_changes", "rule_changes", verdict),
        )
        if stored in objects
    }


def options_of(run: Row) -> Options:
    """Before format 3 no run was open, and a refresh must not change all its rules overnight."""
    options = Options.parse(json.loads(run.options))
    was_closed = options.is_open and run.format_version < 3
    return replace(options, top=options.top_k) if was_closed else options
