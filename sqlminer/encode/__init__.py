"""From Lines to Baskets: whole numbers for items, baskets and groups, and each item's count."""

from math import ceil

from sqlminer.db.base import Database
from sqlminer.db.steps import ANY, Rows, Topic
from sqlminer.db.values import Column, Table
from sqlminer.encode import hierarchy, weights
from sqlminer.errors import log
from sqlminer.options import Options
from sqlminer.records import Baskets, Lines, Occurrences, Shape
from sqlminer.specs import flag

ENCODE, TEMPORAL, WEBLOG = Topic("encode"), Topic("temporal"), Topic("weblog")


def encode(db: Database, lines: Lines, options: Options, shape: Shape) -> Baskets:
    log.info("Counting items")
    clock, facts = lines.clock, lines.facts
    items = db.table(ENCODE.items(shape, lines=lines.table))
    _warn_of_unused_facts(db, lines, items)
    group_names = _name_groups(db, lines) if shape.grouped else None
    baskets = db.table(
        ENCODE.baskets(
            shape,
            lines=lines.table,
            group_names=group_names,
            cut_time=clock.time,
            granule=clock.granule,
        )
    )
    shelf_dates = _shelf_dates(db, facts.availability, items)
    firsts = _slices(db, lines.table, baskets)
    held = db.table(
        ENCODE.occurrences(
            shape,
            lines=lines.table,
            baskets=baskets,
            items=items,
            shelf_dates=shelf_dates,
            sliced=len(firsts) > 1,
        )
    )
    skipped, rows_read = _account(db, lines, items, baskets, held, shape)
    db.drop(lines.table)

    occurrences, tree = Occurrences(held, firsts), None
    if facts.hierarchy:
        items, occurrences, shelf_dates, tree = hierarchy.widen(
            db, facts.hierarchy, items, occurrences, shelf_dates, shape
        )
    item_weights = weights.of_items(db, facts.item_weights, items, options)
    item_supports = weights.supports(db, facts.item_supports, items, options)
    if shape.carried:
        baskets, occurrences = weights.of_baskets(db, baskets, occurrences, item_weights, options)
    sums = options.weighting == "sum"
    groups = db.table(
        ENCODE.groups(shape, baskets=baskets, group_names=group_names, sums_item_weights=sums)
    )
    item_counts = count_items(db, occurrences, items, groups, shape)
    repeats = not db.live or db.row(ENCODE.repeats(item_counts=item_counts)).repeats
    return Baskets(
        items, baskets, occurrences, groups, item_counts, repeats, skipped, rows_read,
        group_names, tree, shelf_dates, item_weights, item_supports,
    )  # fmt: skip


def count_items(
    db: Database, occurrences: Occurrences, items: Table, groups: Table, shape: Shape
) -> Table:
    parts = [db.table(ENCODE.slice_counts(shape, slice=slice)) for _, slice in occurrences.slices()]
    return db.table(
        ENCODE.item_counts(shape, slice_counts=db.union(parts), items=items, groups=groups)
    )


def _name_groups(db: Database, lines: Lines) -> Table:
    values = {name: Column(f"by{at}", "group_key") for at, name in enumerate(lines.by, 1)}
    texts = (
        ENCODE.group_text(prefix="", column=value, missing="\x1e") for value in values.values()
    )
    titles = (
        ENCODE.group_text(prefix=f"{name} ", column=value, missing="NULL")
        for name, value in values.items()
    )
    return db.table(ENCODE.group_names(lines=lines.table, texts=tuple(texts), titles=tuple(titles)))


def _shelf_dates(db: Database, availability: Rows | None, items: Table) -> Table | None:
    if availability is None:
        return None
    shelf_dates = db.table(TEMPORAL.shelf_dates(availability=availability, items=items))
    problem = "--availability needs one interval per item, which does not end before it starts. See {examples}."
    db.check(TEMPORAL.bad_shelf_dates(shelf_dates=shelf_dates), problem)
    return shelf_dates


def _slices(db: Database, lines: Table, baskets: Table) -> range:
    if db.distributed or (count := db.slices(lines.rows)) < 2:
        return range(1)
    return range(0, baskets.rows + 1, 63 * ceil((baskets.rows + 1) / count / 63))


def _account(
    db: Database, lines: Lines, items: Table, baskets: Table, occurrences: Table, shape: Shape
) -> tuple[Table, object]:
    """The rows that could not be used, and the number that were read."""
    if lines.tally:
        skipped = WEBLOG.fates(tally=lines.tally, lines=lines.table)
        rows_read: object = WEBLOG.lines_read(tally=lines.tally)
    else:
        skipped = ENCODE.skipped(lines=lines.table, baskets=baskets, items=items)
        rows_read = (
            lines.table.rows
            if db.live
            else ANY.everything(source=db.table(ANY.count_rows(source=lines.table)))
        )
    if shape.lifespan:
        skipped = TEMPORAL.skipped(
            shape,
            skipped=skipped,
            lines=lines.table,
            baskets=baskets,
            items=items,
            occurrences=occurrences,
        )
    return db.table(skipped), rows_read


def _warn_of_unused_facts(db: Database, lines: Lines, items: Table) -> None:
    """Not an error: a table may list only a new product that has not sold yet."""
    for option in ("item_weights", "item_supports", "availability"):
        listed = getattr(lines.facts, option)
        if db.live and listed and not db.row(ENCODE.listed_items(listed=listed, items=items)).items:
            log.warning(f"{flag(option)} has none of the data's items in its first column.")
