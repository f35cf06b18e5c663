"""From lines to integers: items, baskets, groups and the count of each item."""

from collections.abc import Iterator
from functools import partial
from math import ceil

from sqlminer.db.base import Database
from sqlminer.db.templates import Column, fragment
from sqlminer.errors import counted, log
from sqlminer.options import HEAVIEST, Options
from sqlminer.specs import flag

_TABLES_OF_ITEMS = {
    "item_weights": "listed_item_weights",
    "item_supports": "listed_item_supports",
    "availability": "availability",
}


def prepare(db: Database, options: Options) -> None:
    log.info("Counting items")
    _encode(db, options)
    _warn_of_unused_tables(db, options)
    if options.hierarchy is not None:
        _add_ancestors(db)
    if options.item_weights is not None:
        _weigh_items(db, options)
    if db.names["carried"]:
        _weigh_baskets(db, options)
    db.table("prepare/groups")
    count_items(db)
    db.bind(repeats=not db.live or db.row("prepare/repeats").repeats)


def count_items(db: Database) -> None:
    db.union("slice_counts", [db.table("prepare/slice_counts") for _ in slices(db)])
    db.table("prepare/item_counts")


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


def _encode(db: Database, options: Options) -> None:
    lines, text = db.names["lines"], Column("text")
    db.bind(
        code=fragment("prepare/code", text=text),
        text_of_item=fragment("sources/item_text", item=text, fold_case=options.fold_case),
    )
    db.table("prepare/items")
    if db.names["grouped"]:
        _name_groups(db)
    baskets = db.table("prepare/baskets")
    if options.layout == "weblog":
        db.table("weblog/skipped")
        db.table("weblog/lines_read", "rows_read")
    else:
        db.table("prepare/skipped")
        db.table("model/count_rows", "rows_read", source=lines)
    count = db.slices(lines)
    db.bind(sliced=count > 1, span=63 * ceil((baskets.rows + 1) / count / 63) if count > 1 else 1)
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


def _name_groups(db: Database) -> None:
    values = {
        name: Column(f"by{at}", "group_key") for at, name in enumerate(db.names["by_names"], 1)
    }
    text = partial(fragment, "prepare/group_text")
    db.table(
        "prepare/group_names",
        texts=tuple(text(prefix="", column=value, missing="\x1e") for value in values.values()),
        titles=tuple(
            text(prefix=f"{name} ", column=value, missing="NULL") for name, value in values.items()
        ),
    )


def _warn_of_unused_tables(db: Database, options: Options) -> None:
    """Not an error: a table may list only a new product that has not sold yet."""
    for option, table in _TABLES_OF_ITEMS.items():
        if db.live and getattr(options, option) is not None:
            listed = db.row("prepare/listed_items", listed=db.names[table])
            if not listed.items:
                log.warning(f"{flag(option)} has none of the data's items in its first column.")


def _add_ancestors(db: Database) -> None:
    problem = "--hierarchy needs the items in its first column, but has them later: {examples}."
    db.check("hierarchy/misplaced", problem)
    db.table("hierarchy/ancestry")
    if (orphans := db.row("hierarchy/orphans")).items:
        log.warning(
            f"--hierarchy gives no ancestor for {counted(orphans.items, 'item')}, "
            f"such as {orphans.example!r}."
        )
    db.table("hierarchy/items")
    db.table("hierarchy/kin")
    leaves = db.names["occurrences"]
    db.table("hierarchy/occurrences")
    db.drop(leaves)
    if "shelf_dates" in db.names:
        db.table("hierarchy/shelf_dates")


def _weigh_items(db: Database, options: Options) -> None:
    listed, fallback = db.names["listed_item_weights"], options.default_weight
    numbers = db.table("weighted/of_items", "item_weights", numbers=listed, fallback=fallback)
    problem = "--item-weights has no weight for {examples}. Add them, or give --default-weight."
    db.check("weighted/unlisted", problem, numbers=numbers)
    if options.weighting == "itw":
        problem = "--weighting itw needs weights above 0 and at most 1. See {examples}."
        db.check("weighted/out_of_range", problem, numbers=numbers, least=1e-100, most=1.0)


def _weigh_baskets(db: Database, options: Options) -> None:
    if options.basket_weight:
        db.check(
            "weighted/bad_basket_weights",
            "--basket-weight must be one finite number of at least 0 on all of a basket's rows. "
            "See {examples}.",
            most=HEAVIEST,
        )
        db.view("weighted/given_weights", "amounts")
    else:
        db.union("amounts", [db.table("weighted/derived_weights") for _ in slices(db)])
    unweighted = db.names["occurrences"]
    db.table("weighted/baskets")
    db.table("weighted/occurrences")
    db.drop(unweighted)
