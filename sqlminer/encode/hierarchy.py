"""Adds each item's ancestors to its baskets."""

from dataclasses import replace

from sqlminer.db.base import Database
from sqlminer.db.steps import Rows, Topic
from sqlminer.db.values import Table
from sqlminer.errors import counted, log
from sqlminer.records import Occurrences, Shape

HIERARCHY = Topic("hierarchy")


def widen(
    db: Database,
    paths: Table,
    leaves: Table,
    occurrences: Occurrences,
    shelf_dates: Table | None,
    shape: Shape,
) -> tuple[Table, Occurrences, Table | None, Rows, Table]:
    """The items, occurrences and shelf dates anew, each item's ancestors, and the pairs that clash."""
    problem = "--hierarchy needs the items in its first column, but has them later: {examples}."
    db.check(HIERARCHY.misplaced(shape, paths=paths, items=leaves), problem)
    ancestry = db.gather(HIERARCHY.ancestry(items=leaves, paths=paths))
    if (orphans := db.row(HIERARCHY.orphans(ancestry=ancestry))).items:
        log.warning(
            f"--hierarchy gives no ancestor for {counted(orphans.items, 'item')}, such as {orphans.example!r}."
        )
    items = db.table(HIERARCHY.items(shape, ancestry=ancestry))
    clashes = db.gather(HIERARCHY.clashes(ancestry=ancestry, paths=paths, items=items))
    wider = db.table(
        HIERARCHY.occurrences(
            shape,
            occurrences=occurrences.table,
            ancestry=ancestry,
            items=items,
            sliced=occurrences.sliced,
        )
    )
    db.drop(occurrences.table)
    if shelf_dates:
        shelf_dates = db.table(HIERARCHY.shelf_dates(shelf_dates=shelf_dates, items=items))
    ancestors = HIERARCHY.ancestors(ancestry=ancestry, items=items)
    return items, replace(occurrences, table=wider), shelf_dates, ancestors, clashes
