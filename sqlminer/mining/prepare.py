"""From lines to integers: items, baskets, groups and the count of each item."""

from collections.abc import Iterator
from math import ceil

from sqlminer.db.base import Database
from sqlminer.db.templates import Column, fragment
from sqlminer.errors import log


def prepare(db: Database) -> None:
    log.info("Counting items")
    lines = db.names["lines"]
    db.table("prepare/items", code=fragment("prepare/code", text=Column("text")))
    baskets = db.table("prepare/baskets")
    db.table("prepare/groups")
    db.table("prepare/skipped")
    db.table("model/count_rows", "rows_read", source=lines)
    count = min(db.slices(lines.rows), baskets.rows)
    db.bind(sliced=count > 1, span=63 * ceil(baskets.rows / count / 63) if count > 1 else 1)
    db.table("prepare/occurrences")
    db.drop(lines)
    db.union("slice_counts", [db.table("prepare/slice_counts") for _ in slices(db)])
    db.table("prepare/item_counts")
    db.bind(repeats=db.row("prepare/repeats").repeats)


def slices(db: Database) -> Iterator[int]:
    """Bind `slice` to the occurrences of one range of baskets after another."""
    span = db.names["span"]
    for first in range(0, db.names["baskets"].rows + 1 if db.names["sliced"] else 1, span):
        if db.names["sliced"]:
            db.view("prepare/slice", first=first, last=first + span - 1)
        else:
            db.bind(slice=db.names["occurrences"])
        db.bind(first_basket=first)
        yield first
