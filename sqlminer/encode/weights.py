"""Gives every item its weight or support, and every basket its weight."""

from dataclasses import replace
from functools import partial

from sqlminer.db.base import Database
from sqlminer.db.steps import ANY, Rows, Topic
from sqlminer.db.values import Alias, Column, Table
from sqlminer.options import HEAVIEST, Options
from sqlminer.records import Occurrences

ENCODE, LINES, WEIGHTED = Topic("encode"), Topic("lines"), Topic("weighted")
VALUE = Topic("value")


def of_items(db: Database, listed: Table | None, items: Table, options: Options) -> Table | None:
    if listed is None:
        return None
    numbers = db.gather(
        ENCODE.of_items(items=items, numbers=listed, fallback=options.default_weight)
    )
    problem = "--item-weights has no weight for {examples}. Add them, or give --default-weight."
    db.check(ENCODE.unlisted(numbers=numbers), problem)
    if options.weighting == "itw":
        problem = "--weighting itw needs weights above 0 and at most 1. See {examples}."
        db.check(LINES.out_of_range(numbers=numbers, least=1e-100, most=1.0), problem)
    return numbers


def supports(db: Database, listed: Table | None, items: Table, options: Options) -> Table | None:
    if listed is None:
        return None
    fallback = options.min_support or (0.0 if options.min_count else None)
    numbers = db.gather(ENCODE.of_items(items=items, numbers=listed, fallback=fallback))
    problem = "--item-supports has no support for {examples}. Give --min-support for such items."
    db.check(ENCODE.unlisted(numbers=numbers), problem)
    return numbers


def of_baskets(
    db: Database,
    baskets: Table,
    occurrences: Occurrences,
    item_weights: Table | None,
    options: Options,
) -> Table:
    if options.basket_weight:
        problem = "--basket-weight must be one finite number of at least 0 on all of a basket's rows. See {examples}."
        db.check(WEIGHTED.bad_basket_weights(baskets=baskets, most=HEAVIEST), problem)
        given = Column("basket_id"), Alias(Column("lightest"), "amount")
        amounts: Rows = ANY.project(source=baskets, columns=given)
    else:
        weigh = (
            partial(VALUE.basket_bounds, max_size=options.max_size)
            if options.by_value
            else partial(
                WEIGHTED.derived_weights, item_weights=item_weights, weighting=options.weighting
            )
        )
        amounts = db.union([db.table(weigh(slice=slice)) for _, slice in occurrences.slices()])
    return db.table(WEIGHTED.baskets(baskets=baskets, amounts=amounts))


def beside_items(db: Database, baskets: Table, occurrences: Occurrences) -> Occurrences:
    weighed = db.table(
        WEIGHTED.occurrences(
            occurrences=occurrences.table, baskets=baskets, sliced=occurrences.sliced
        )
    )
    db.drop(occurrences.table)
    return replace(occurrences, table=weighed)
