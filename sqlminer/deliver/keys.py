"""The primary key of an exported table, from its columns."""

from collections.abc import Collection

from sqlminer.db.duck import DuckDB
from sqlminer.db.foreign import FOREIGN
from sqlminer.db.values import Column, Table

Key = tuple[str, ...]
#: What a row can be about. The first that a table has all the columns of is its subject.
_SUBJECTS = (
    ("rule_id", "item_id"),
    ("rule_id", "period"),
    ("rule_id",),
    ("itemset_id",),
    ("item_id",),
    ("family_id",),
    ("item", "via", "partner"),
    ("item", "partner"),
    ("sequence",),
)
#: These ids differ from group to group already.
_WITH_THEIR_GROUP = {"rule_id", "itemset_id"}
#: An entry of PostgreSQL's index holds about 2,700.
_MOST_BYTES = 2_000


def key_of(db: DuckDB, rows: Table, columns: Collection[str], present: Key) -> Key:
    """The table's present key while that fits the rows, or else its subject. Empty if neither does."""
    subject: Key = next((s for s in _SUBJECTS if set(s) <= set(columns)), ())
    if "group_id" in columns and _WITH_THEIR_GROUP.isdisjoint(subject):
        subject = ("group_id", *subject)
    for key in dict.fromkeys((present, subject or ("run_id",))):
        if key and set(key) <= set(columns):
            parts = tuple(map(Column, key))
            missing = tuple(FOREIGN.is_missing(column=part) for part in parts)
            if not db.rows(
                FOREIGN.misfit(source=rows, key=parts, missing=missing, most=_MOST_BYTES)
            ):
                return key
    return ()
