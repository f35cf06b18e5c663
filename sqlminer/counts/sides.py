"""Counts the antecedents, consequents and sub-rules that the search had no reason to count."""

from itertools import count

from sqlminer.counts.counter import WAYS_OUT, counter_for
from sqlminer.db.base import Database
from sqlminer.db.steps import Rows, Topic
from sqlminer.db.values import Table
from sqlminer.errors import SqlminerError, log
from sqlminer.options import Options
from sqlminer.records import Baskets, Found, Shape

SIDES, CLASSES, TABLES = Topic("sides"), Topic("classes"), Topic("model/tables")


def widen(db: Database, baskets: Baskets, found: Found, options: Options, shape: Shape) -> Table:
    """The frequent itemsets, with their subsets that would be frequent if nothing were required."""
    parts: list[Rows] = [SIDES.bare(itemsets=found.frequent)]
    total = 0
    for _ in count() if db.live else range((options.max_size or 1) - 1):
        parts.append(
            smaller := db.table(
                SIDES.smaller(larger=parts[-1], known=db.union(parts), items=baskets.items)
            )
        )
        if db.live and not smaller.rows:
            break
        if (total := total + smaller.rows) > options.max_itemsets:
            raise SqlminerError(
                f"These itemsets have over {options.max_itemsets:,} subsets to compare their rules "
                "with. Raise the support, lower --max-size, or raise --max-itemsets."
            )
    family = db.union(parts)
    tallies = counter_for(db, baskets, family, shape).tally()
    counted = SIDES.counted(shape, wanted=family, tallies=tallies)
    return db.table(
        CLASSES.frequent(
            shape, scored=found.measure.score(found=counted), thresholds=found.thresholds
        )
    )


def count_sides(
    db: Database, baskets: Baskets, found: Found, known: Rows, options: Options, shape: Shape
) -> Table:
    log.info("Counting the rules' sides")
    problem = f"The itemsets split into some {{examples}} rules, with too many sides to count. Use --max-consequent 0 for itemsets only. Or: {WAYS_OUT.lower()}"
    sizes = SIDES.sizes(frequent=known)
    db.check(
        SIDES.volume(
            sizes=sizes,
            max_consequent=options.max_consequent,
            most=5.0 * max(options.max_itemsets, Options.max_itemsets),
        ),
        problem,
    )
    of = {"frequent": known, "items": baskets.items, "groups": baskets.groups}
    sides = SIDES.narrow_sides(shape, **of)
    if shape.wide_consequents:
        masks = TABLES.masks_of_every_subset if shape.distributed else TABLES.masks
        sides = SIDES.sides(
            shape,
            masks=db.table(masks(_itemsets=sizes, max_consequent=options.max_consequent)),
            **of,
        )
    known_sides = db.table(SIDES.known(shape, sides=sides, known=known))
    counter = counter_for(db, baskets, SIDES.unknown(known_sides=known_sides), shape)
    granules = found.measure.granules
    tallies = counter.tally_in_windows(granules) if shape.lifespan else counter.tally()
    counted = db.table(SIDES.counted_sides(shape, known_sides=known_sides, tallies=tallies))
    return db.table(found.measure.score(found=counted)) if shape.weighted else counted
