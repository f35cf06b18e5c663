"""Each measure as an order, a bound and a score."""

from functools import partial

from sqlminer.counts.counter import counter_for, refuse_too_many_lines
from sqlminer.counts.in_sql import matched_items
from sqlminer.db.base import Database
from sqlminer.db.steps import ANY, Call, Rows, Topic
from sqlminer.options import Options
from sqlminer.records import Baskets, Clock, Measure, Shape

CLASSES, TEMPORAL = Topic("classes"), Topic("temporal")
WEIGHTED, ITEM_SUPPORTS = Topic("weighted"), Topic("item_supports")
VALUE, FUZZY = Topic("value"), Topic("fuzzy")


def choose(db: Database, baskets: Baskets, clock: Clock, options: Options, shape: Shape) -> Measure:
    if shape.lifespan:
        return _lifespans(db, baskets, clock, options)
    if shape.per_item:
        return _per_item(db, baskets, options)
    if shape.by_value:
        score = partial(_value_score, db, baskets, options, shape)
        return Measure(VALUE.order, score, options.min_value or 0.0, options.min_support or 0.0)
    if shape.fuzzy:
        order, score = (
            partial(CLASSES.support_order, chosen=None),
            partial(_fuzzy_score, db, baskets, options, shape),
        )
        return Measure(
            order, score, options.min_weighted_support or 0.0, options.min_support or 0.0
        )
    if shape.weighted:
        return _weighted(baskets, options, shape)
    return Measure(
        order=partial(CLASSES.support_order, chosen=None),
        score=partial(CLASSES.support_score, groups=baskets.groups),
        cut=options.min_support or 0.0,
    )


def _value_score(
    db: Database, baskets: Baskets, options: Options, shape: Shape, found: Rows
) -> Call:
    found = db.table(ANY.everything(source=found))
    refuse_too_many_lines(db, found, "--value", options)
    return VALUE.score(found=found, values=counter_for(db, baskets, found, shape).values())


def _fuzzy_score(
    db: Database, baskets: Baskets, options: Options, shape: Shape, found: Rows
) -> Call:
    found = db.table(ANY.everything(source=found))
    refuse_too_many_lines(db, found, "--fuzzy", options)
    return FUZZY.score(
        found=found,
        matched_items=matched_items(db, baskets, found, shape),
        occurrences=baskets.occurrences.table,
        groups=baskets.groups,
    )


def _lifespans(db: Database, baskets: Baskets, clock: Clock, options: Options) -> Measure:
    min_granules, min_share = options.duration
    granules = db.table(TEMPORAL.granules(baskets=baskets.baskets))
    lifespans = db.table(
        TEMPORAL.lifespans(
            occurrences=baskets.occurrences.table,
            baskets=baskets.baskets,
            granules=granules,
            shelf_dates=baskets.shelf_dates,
            obsolete_before=clock.obsolete_before,
            min_granules=min_granules,
            min_share=min_share,
        )
    )
    return Measure(
        order=partial(TEMPORAL.order, lifespans=lifespans),
        anchors=lambda pairs, _: TEMPORAL.anchors(level=pairs, lifespans=lifespans),
        score=partial(TEMPORAL.score, lifespans=lifespans),
        cut=options.min_support or 0.0,
        lifespans=lifespans,
        granules=granules,
    )


def _per_item(db: Database, baskets: Baskets, options: Options) -> Measure:
    if baskets.item_supports:
        counts = ITEM_SUPPORTS.listed_needs(
            item_counts=baskets.item_counts, item_supports=baskets.item_supports
        )
    else:
        counts = ITEM_SUPPORTS.relative_needs(
            item_counts=baskets.item_counts,
            share=options.relative_support,
            min_support=options.min_support or 0.0,
        )
    needs = db.table(counts)
    return Measure(
        partial(ITEM_SUPPORTS.order, item_needs=needs),
        partial(ITEM_SUPPORTS.score, item_needs=needs),
        cut=1.0,
    )


def _weighted(baskets: Baskets, options: Options, shape: Shape) -> Measure:
    cut, min_support = options.min_weighted_support or 0.0, options.min_support or 0.0
    if shape.downward_closed:
        return Measure(
            WEIGHTED.basket_order,
            partial(WEIGHTED.basket_score, groups=baskets.groups),
            cut,
            min_support,
        )
    weighting, longest = options.weighting or "mean", float(options.max_size or 2**31)
    return Measure(
        order=partial(
            WEIGHTED.item_order,
            item_weights=baskets.item_weights,
            weighting=weighting,
            longest=longest,
        ),
        anchors=lambda pairs, ranked: WEIGHTED.anchors(
            level=pairs, ranked=ranked, weighting=weighting, longest=longest
        ),
        score=partial(
            WEIGHTED.item_score,
            item_weights=baskets.item_weights,
            groups=baskets.groups,
            weighting=weighting,
        ),
        cut=cut,
        min_support=min_support,
    )
