"""The formats that releases have stored. This is the one place that knows the earlier ones."""

from collections.abc import Mapping
from types import SimpleNamespace as Row

from sqlminer.db.steps import Rows, Topic
from sqlminer.db.values import Table
from sqlminer.errors import SqlminerError

STORE = Topic("model/store")
FORMAT_VERSION = 3
#: What only earlier formats have, and a new run must still replace.
RETIRED = ("_item_words", "_shared_rules")


def adapted(run: Row, objects: Mapping[str, Table]) -> dict[str, Rows]:
    """The views that lack columns which today's code reads, with those added."""
    if run.format_version > FORMAT_VERSION:
        raise SqlminerError(
            f"This model was stored by sqlminer {run.sqlminer_version}, in a newer format. "
            "Upgrade sqlminer, or query its views directly."
        )
    if run.format_version > 1:
        return {}
    views: dict[str, Rows] = {"run": STORE.with_notes(rows=objects["run"])}
    for name in objects.keys() & {"rules", "all_rules", "rule_groups"}:
        views[name] = STORE.with_key(rows=objects[name])
    if "rule_groups" in views:
        views["group_differences"] = STORE.with_verdict(rows=views["rule_groups"])
    if "rule_changes" in objects:
        views["rule_changes"] = STORE.with_verdict(rows=objects["rule_changes"])
    return views
