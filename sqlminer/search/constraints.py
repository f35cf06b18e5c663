"""--require, --exclude and --consequent: a smaller search with the same counts."""

from dataclasses import replace

from sqlminer.db.base import Database
from sqlminer.db.steps import ANY, Topic
from sqlminer.db.values import Column, Table
from sqlminer.encode import count_items, flattener
from sqlminer.errors import SHARED_LABEL, SqlminerError, listing, log
from sqlminer.options import Options
from sqlminer.records import Baskets, Measure, Shape
from sqlminer.search.space import Searcher, Space

CONSTRAINTS = Topic("constraints")


def narrow(
    db: Database,
    baskets: Baskets,
    measure: Measure,
    searcher: Searcher,
    options: Options,
    shape: Shape,
) -> Space:
    if both := set(options.exclude) & {*options.require, *options.consequent}:
        raise SqlminerError(
            f"{listing(sorted(map(str, both)))} cannot be both wanted and excluded."
        )
    required, consequents, excluded = (
        _named(db, baskets.items, f"--{option}", getattr(options, option), shape)
        for option in ("require", "consequent", "exclude")
    )
    occurrences, flat, item_counts = baskets.occurrences, baskets.flat, baskets.item_counts
    if shape.constrained:
        wanted = CONSTRAINTS.baskets(
            occurrences=occurrences.table,
            required=required,
            consequents=consequents,
            sliced=occurrences.sliced,
        )
        occurrences = replace(occurrences, table=db.table(wanted))
        flat = flattener(db, occurrences, baskets.baskets, shape)
        item_counts = count_items(
            db, baskets.engine, occurrences, flat, baskets.baskets, baskets.items, baskets.groups, shape
        )  # fmt: skip
    if excluded:
        item_counts = db.table(CONSTRAINTS.without(item_counts=item_counts, named=excluded))
    return Space(
        db=db,
        shape=shape,
        baskets=baskets,
        measure=measure,
        searcher=searcher,
        occurrences=occurrences,
        flat=flat,
        item_counts=item_counts,
        max_size=options.max_size,
        required=required,
        consequents=consequents,
        excluded=excluded,
    )


def _named(
    db: Database, items: Table, option: str, names: tuple[object, ...], shape: Shape
) -> Table | None:
    if not names:
        return None
    named = db.table(CONSTRAINTS.named(shape, items=items, names=tuple(map(str, names))))
    try:
        db.check(
            CONSTRAINTS.unknown(named=named),
            f"{option}: no single item has the value or label {{examples}}.",
        )
    except SqlminerError as error:
        if option != "--exclude":
            raise
        log.warning(str(error))  # an item that is not there needs no excluding
    if option == "--require":
        db.check(CONSTRAINTS.shared_label(named=named), f"{option}: {SHARED_LABEL}")
    return db.table(ANY.distinct(source=named, columns=Column("item_id")))
