"""Counts the antecedents, consequents and sub-rules that the search had no reason to count."""

from itertools import count

from sqlminer.counts.counter import WAYS_OUT, counter_for
from sqlminer.counts.in_sql import ITEMSET
from sqlminer.db.base import Database
from sqlminer.db.steps import ANY, Call, Rows, Topic
from sqlminer.db.values import Table
from sqlminer.errors import SqlminerError, log
from sqlminer.options import Options
from sqlminer.records import Baskets, Found, Shape

SIDES, CLASSES, TABLES = Topic("sides"), Topic("classes"), Topic("model/tables")


def widen(db: Database, baskets: Baskets, found: Found, options: Options, shape: Shape) -> Table:
    """The frequent itemsets, with their subsets that would be frequent if nothing were required."""
    family = with_subsets(db, baskets, found.frequent, options)
    tallies = counter_for(db, baskets, family, shape).tally()
    scored = found.measure.score(found=SIDES.as_found(shape, wanted=family, tallies=tallies))
    return db.gather(CLASSES.frequent(shape, scored=scored, thresholds=found.thresholds))


def with_subsets(db: Database, baskets: Baskets, itemsets: Rows, options: Options) -> Rows:
    parts: list[Rows] = [ANY.project(source=itemsets, columns=ITEMSET)]
    total = 0
    for _ in range(options.max_size - 1) if options.max_size else count():
        step = SIDES.smaller(larger=parts[-1], known=db.union(parts), items=baskets.items)
        parts.append(smaller := db.table(step))
        if not db.may_exceed(smaller, 0):
            break
        if (total := total + smaller.rows) > options.max_itemsets:
            raise SqlminerError(
                f"These itemsets have over {options.max_itemsets:,} subsets, which are needed too. "
                "Raise the support, lower --max-size, or raise --max-itemsets."
            )
    return db.union(parts)


def count_sides(
    db: Database, baskets: Baskets, found: Found, known: Rows, options: Options, shape: Shape
) -> Table:
    log.info("Counting the rules' sides")
    problem = f"The itemsets split into some {{examples}} rules, with too many sides to count. Use --max-consequent 0 for itemsets only. Or: {WAYS_OUT.lower()}"
    sizes = SIDES.sizes(frequent=known)
    most = 5.0 * max(options.max_itemsets, Options.max_itemsets)
    db.check(SIDES.volume(sizes=sizes, max_consequent=options.max_consequent, most=most), problem)
    of = {"frequent": known, "items": baskets.items, "groups": baskets.groups}
    sides = SIDES.narrow_sides(shape, **of)
    if shape.wide_consequents:
        sides = SIDES.sides(
            shape,
            masks=db.table(masks(sizes, options)),
            **of,
        )
    known_sides = db.table(SIDES.known(shape, sides=sides, known=known))
    counter = counter_for(db, baskets, SIDES.unknown(known_sides=known_sides), shape)
    granules = found.measure.granules
    tallies = counter.tally_in_windows(granules) if shape.lifespan else counter.tally()
    all_sides = db.gather(SIDES.with_counts(shape, known_sides=known_sides, tallies=tallies))
    return db.gather(found.measure.score(found=all_sides)) if shape.weighted else all_sides


def masks(sizes: Rows, options: Options) -> Call:
    return TABLES.masks(_itemsets=sizes, max_consequent=options.max_consequent)
