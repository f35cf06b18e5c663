"""From lines to integers: items, baskets, groups and the count of each item."""

from sqlminer.db.base import Database
from sqlminer.db.templates import Column, fragment
from sqlminer.errors import log


def prepare(db: Database) -> None:
    log.info("Counting items")
    db.table("prepare/items", code=fragment("prepare/code", text=Column("text")))
    db.table("prepare/baskets")
    db.table("prepare/groups")
    db.table("prepare/skipped")
    db.table("model/count_rows", "rows_read", source=db.names["lines"])
    db.table("prepare/occurrences")
    db.drop(db.names["lines"])
    db.table("prepare/item_counts")
    db.bind(repeats=db.row("prepare/repeats").repeats)
