"""From lines to integers: items, baskets, groups and the count of each item."""

from collections.abc import Iterator
from math import ceil

from sqlminer.db.base import Database
from sqlminer.db.templates import Column, fragment
from sqlminer.errors import log
from sqlminer.options import Options


def prepare(db: Database, options: Options) -> None:
    log.info("Counting items")
    lines = db.names["lines"]
    text = Column("text")
    db.bind(
        code=fragment("prepare/code", text=text),
        text_of_item=fragment("sources/item_text", item=text),
    )
    db.table("prepare/items")
    baskets = db.table("prepare/baskets")
    db.table("prepare/groups")
    db.table("prepare/skipped")
    db.table("model/count_rows", "rows_read", source=lines)
    count = min(db.slices(lines.rows), baskets.rows)
    db.bind(sliced=count > 1, span=63 * ceil(baskets.rows / count / 63) if count > 1 else 1)
    if options.availability is not None:
        db.table("temporal/shelf_dates")
        db.check(
            "temporal/bad_shelf_dates",
            "--availability needs one interval per item, which does not end before it starts. "
            "See {examples}.",
        )
    db.table("prepare/occurrences")
    if options.lifespan:
        db.table("temporal/skipped")
    db.drop(lines)
    db.union("slice_counts", [db.table("prepare/slice_counts") for _ in slices(db)])
    db.table("prepare/item_counts")
    db.bind(repeats=db.row("prepare/repeats").repeats)
    if options.lifespan:
        granules, share = options.duration
        least = fragment("measures/least_count", share=share, total=Column("span", "d"))
        db.table("temporal/granules")
        db.table("temporal/lifespans", min_granules=granules, granules_of_share=least)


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
