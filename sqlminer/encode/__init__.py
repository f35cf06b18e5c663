"""From Lines to Baskets: whole numbers for items, baskets and groups, and each item's count."""

from dataclasses import replace
from functools import cache
from math import ceil
from typing import Any

from sqlminer.db.base import Database
from sqlminer.db.steps import ANY, Rows, Topic
from sqlminer.db.values import Column, Table
from sqlminer.encode import choice, hierarchy, weights
from sqlminer.errors import counted, log
from sqlminer.options import Options
from sqlminer.records import Baskets, Engine, LazyFlat, Lines, Occurrences, Shape
from sqlminer.specs import flag

ENCODE, TEMPORAL, WEBLOG = Topic("encode"), Topic("temporal"), Topic("weblog")
FPGROWTH, FUZZY = Topic("fpgrowth"), Topic("fuzzy")
_NARROW_KEYS = ("TINYINT", "SMALLINT", "UTINYINT", "USMALLINT", "UINTEGER")


def encode(db: Database, lines: Lines, engine: Engine, options: Options, shape: Shape) -> Baskets:
    log.info("Counting items")
    with db.snapshot():
        items = db.gather(ENCODE.items(shape, lines=lines.table))
        _warn_of_unused_facts(db, lines, items)
        if db.distributed:
            engine = choice.on_cluster(db, engine, lines, shape)
        elif engine.name == "auto":
            engine = choice.choose(db, lines.table, items, shape)
        keyed = engine.is_kernel and _needs_only_items(db, lines, options, shape)
        baskets = (_as_keyed if keyed else _as_numbered)(db, lines, items, engine, options, shape)
    if not (listed := lines.facts.catalog):
        return baskets
    catalog = db.gather(ENCODE.catalog(items=baskets.items, catalog=listed))
    lacking = ENCODE.uncategorised(items=items, catalog=catalog)
    row = db.peek(lacking) if options.across else None
    # Where the catalog names no families, they are found in the baskets.
    if row and row.items and not (options.across_families and row.items == items.rows):
        log.warning(
            f"--across finds nothing for {counted(row.items, 'item')} whose {options.across!r} "
            f"--catalog does not give, such as {row.example!r}."
        )
    return replace(baskets, catalog=catalog)


def _needs_only_items(db: Database, lines: Lines, options: Options, shape: Shape) -> bool:
    """Whether the kernel can tell the baskets apart by their keys, and no step asks about them."""
    facts = (
        shape.grouped or shape.timed or shape.valued or shape.sums_weights or shape.has_customers
    )
    if facts or shape.fuzzy or options.negative or options.bundles or lines.facts.hierarchy:
        return False
    if (type := db.columns(lines.table)["basket"]) == "VARCHAR":
        return not any(row.is_loose for row in db.rows(FPGROWTH.collation(lines=lines.table)))
    return type in ("INTEGER", "BIGINT", *_NARROW_KEYS)


def _as_keyed(
    db: Database, lines: Lines, items: Table, engine: Engine, options: Options, shape: Shape
) -> Baskets:
    widened = db.columns(lines.table)["basket"] in _NARROW_KEYS
    keyed = db.view(FPGROWTH.keyed(lines=lines.table, items=items, widened=widened))
    occurrences = Occurrences(replace(keyed, size=lines.table.rows))
    flat = flattener(db, occurrences, None, shape)
    groups = db.table(FPGROWTH.one_group(baskets=flat().baskets, line_count=flat().rows))
    skipped, rows_read = _account(db, lines, items, groups, keyed, shape)
    return Baskets(
        engine=engine,
        items=items,
        baskets=None,
        occurrences=occurrences,
        flat=flat,
        groups=groups,
        item_counts=count_items(db, engine, occurrences, flat, None, items, groups, shape),
        repeats=True,
        skipped=skipped,
        rows_read=rows_read,
        item_weights=weights.of_items(db, lines.facts.item_weights, items, options),
        item_supports=weights.supports(db, lines.facts.item_supports, items, options),
    )


def _as_numbered(
    db: Database, lines: Lines, items: Table, engine: Engine, options: Options, shape: Shape
) -> Baskets:
    clock, facts, in_sql = lines.clock, lines.facts, not engine.is_kernel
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
    derived = shape.sums_weights and not shape.basket_weighted
    firsts = _slices(db, lines.table, baskets) if in_sql or derived else range(1)
    held = db.table(
        ENCODE.occurrences(
            shape,
            lines=lines.table,
            baskets=baskets,
            items=items,
            shelf_dates=shelf_dates,
            line_time=clock.line_time,
            sliced=len(firsts) > 1,
        )
    )
    skipped, rows_read = _account(db, lines, items, baskets, held, shape)
    occurrences, ancestors = Occurrences(held, firsts), None
    clashes = db.table(FUZZY.clashes(items=items)) if shape.fuzzy else None
    if shape.valued and (engine.on_trial or engine.is_kernel):
        scale = db.row(FPGROWTH.value_scale(lines=lines.table)).scale
        occurrences = replace(occurrences, scale=scale)
    if options.engine != "auto":  # otherwise the other engine may need them
        db.drop(lines.table)

    if facts.hierarchy:
        items, occurrences, shelf_dates, ancestors, clashes = hierarchy.widen(
            db, facts.hierarchy, items, occurrences, shelf_dates, shape
        )
    item_weights = weights.of_items(db, facts.item_weights, items, options)
    item_supports = weights.supports(db, facts.item_supports, items, options)
    if shape.sums_weights:
        baskets = weights.of_baskets(db, baskets, occurrences, item_weights, options)
        if in_sql:
            occurrences = weights.beside_items(db, baskets, occurrences)
    flat = flattener(db, occurrences, baskets, shape)
    weighing = "value" if shape.by_value else options.weighting or ""
    groups = db.gather(
        ENCODE.groups(shape, baskets=baskets, group_names=group_names, weighing=weighing)
    )
    item_counts = count_items(db, engine, occurrences, flat, baskets, items, groups, shape)
    # The kernel counts no repeats, so it cannot say that there are none.
    seen = db.peek(ENCODE.repeats(item_counts=item_counts)) if in_sql else None
    return Baskets(
        engine=engine,
        items=items,
        baskets=baskets,
        occurrences=occurrences,
        flat=flat,
        groups=groups,
        item_counts=item_counts,
        repeats=seen.repeats if seen else True,
        skipped=skipped,
        rows_read=rows_read,
        group_names=group_names,
        ancestors=ancestors,
        clashes=clashes,
        shelf_dates=shelf_dates,
        item_weights=item_weights,
        item_supports=item_supports,
    )


def flattener(db: Database, held: Occurrences, baskets: Table | None, shape: Shape) -> LazyFlat:
    def flatten() -> Any:
        from sqlminer.encode import flat
        from sqlminer.kernel.flat import by_unit

        return flat.add(db, held, baskets, shape, by_unit)

    return cache(flatten)


def count_items(
    db: Database,
    engine: Engine,
    occurrences: Occurrences,
    flat: LazyFlat,
    baskets: Table | None,
    items: Table,
    groups: Table,
    shape: Shape,
) -> Table:
    if engine.is_kernel:
        from sqlminer.encode.flat import slice_counts

        parts = list(slice_counts(db, flat(), baskets, shape))
    else:
        parts = [db.gather(ENCODE.slice_counts(shape, slice=s)) for _, s in occurrences.slices()]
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
    return db.gather(
        ENCODE.group_names(lines=lines.table, texts=tuple(texts), titles=tuple(titles))
    )


def _shelf_dates(db: Database, availability: Rows | None, items: Table) -> Table | None:
    if availability is None:
        return None
    shelf_dates = db.gather(TEMPORAL.shelf_dates(availability=availability, items=items))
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
        count = ANY.count_rows(source=lines.table)
        rows_read = lines.table.rows if db.live else ANY.everything(source=db.table(count))
    if shape.lifespan:
        skipped = TEMPORAL.skipped(
            shape,
            skipped=skipped,
            lines=lines.table,
            baskets=baskets,
            items=items,
            occurrences=occurrences,
        )
    return db.gather(skipped), rows_read


def _warn_of_unused_facts(db: Database, lines: Lines, items: Table) -> None:
    """Not an error: a table may list only a new product that has not sold yet."""
    for option in ("item_weights", "item_supports", "availability", "catalog"):
        listed = getattr(lines.facts, option)
        row = listed and db.peek(ENCODE.listed_items(listed=listed, items=items))
        if row and not row.items:
            log.warning(f"{flag(option)} has none of the data's items in its first column.")
